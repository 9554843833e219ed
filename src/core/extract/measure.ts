import { BLOCKS, type Element, HEADINGS, isBlank, isElement } from './tree.ts';

/** A block with less unlinked text than this is a label, a date or a button. */
const MIN_PROSE_SIZE = 40;
const FIRST_WIDE_CHARACTER = 0x2e80;
/** The words of a time such as "9 minutes ago" change from visit to visit, and must not tip any rule. */
const PERIOD =
  /\b(?:(?:about|over|almost|less than) )?(?:\d+|an?|a few) (?:second|minute|hour|day|week|month|year)s?(?: ago)?\b|\b(?:just now|yesterday)\b/gi;
const MAYBE_PERIOD = / (?:second|minute|hour|day|week|month|year|now)|esterday/;
/** A longer text is prose with or without its time. */
const MAX_DATED_CHARS = 120;
const TIME = 'a set length';

/** The amount of text, without white space. A Chinese, Japanese or Korean character says more than a letter. */
export function sizeOf(source: string): number {
  const text =
    source.length > 4 &&
    (source.length < MAX_DATED_CHARS || source.trim().length < MAX_DATED_CHARS) &&
    MAYBE_PERIOD.test(source)
      ? source.replace(PERIOD, TIME)
      : source;
  let size = 0;
  for (let i = 0; i < text.length; i++) {
    const c = text.charCodeAt(i);
    if (c > 0x20 && c !== 0xa0) size += c >= FIRST_WIDE_CHARACTER ? 2 : 1;
  }
  return size;
}

/** The text of the block being measured, apart from the blocks inside it. */
interface Tally {
  plain: number;
  linked: number;
}

/** Sets `size`, `linkSize` and `prose` on an element and all below it. With `changed`, any other block keeps what it has. */
export function measure(element: Element, inLink = false, outer: Tally | null = null, changed?: Set<Element>): void {
  const { tag } = element;
  const isLink = inLink || (tag === 'a' && element.attributes.href !== undefined);
  const tally = outer && !BLOCKS.has(tag) ? outer : { plain: 0, linked: 0 };
  element.size = element.linkSize = element.prose = 0;
  for (const child of element.children) {
    if (isElement(child)) {
      if (!changed || changed.has(child) || !BLOCKS.has(child.tag)) measure(child, isLink, tally, changed);
      element.size += child.size;
      element.linkSize += child.linkSize;
      element.prose += child.prose;
    } else {
      const size = sizeOf(tag === 'time' && !isBlank(child) ? TIME : child);
      element.size += size;
      if (isLink) element.linkSize += size;
      tally[isLink ? 'linked' : 'plain'] += size;
    }
  }
  if (tally !== outer && isProse(tag, tally)) element.prose += tally.plain + tally.linked;
}

function isProse(tag: string, { plain, linked }: Tally): boolean {
  if (tag === 'pre') return true;
  return !HEADINGS.has(tag) && plain >= MIN_PROSE_SIZE && 2 * plain > linked;
}

export const linkShare = ({ size, linkSize }: Element): number => (size === 0 ? 0 : linkSize / size);
