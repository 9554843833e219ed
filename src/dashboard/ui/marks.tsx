// Marks what a search found, in the page that it found.
import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useContext, useEffect, useMemo, useRef } from 'preact/hooks';

const MAX_WORDS = 50;
const LEAD_CHARS = 2000;
/** A letter of a script that puts spaces between its words. */
const SPACED = '[\\p{sc=Latin}\\p{sc=Greek}\\p{sc=Cyrillic}\\d]';
const STARTS_SPACED = new RegExp(`^${SPACED}`, 'u');
const ENDS_SPACED = new RegExp(`${SPACED}$`, 'u');

const Pattern = createContext<RegExp | null>(null);

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
const whole = (source: string): string =>
  `${STARTS_SPACED.test(source) ? `(?<!${SPACED})` : ''}${source}${ENDS_SPACED.test(source) ? `(?!${SPACED})` : ''}`;

/** Word by word, since a phrase may run through a link or emphasis. */
function patternOf(find: string): RegExp | null {
  const words = [...new Set(wordsOf(find))].slice(0, MAX_WORDS).sort((a, b) => b.length - a.length);
  return words.length > 0 ? new RegExp(`(${words.map(whole).join('|')})`, 'iu') : null;
}

/** `find` has a word or a phrase on each line. */
const phrasesOf = (find: string): RegExp[] =>
  find
    .split('\n', MAX_WORDS)
    .map((line) => wordsOf(line).slice(0, MAX_WORDS))
    .filter((words) => words.length > 0)
    .map((words) => new RegExp(whole(words.join('[^\\p{L}\\p{M}\\p{N}]{0,9}')), 'iu'));

/** At most `length` characters of the text: from its start, unless a match would then be left out. */
export function stretchOf(text: string, length: number, find = ''): string {
  const last = text.length > length ? Math.max(0, ...phrasesOf(find).map((phrase) => text.search(phrase))) : 0;
  const lead = last - LEAD_CHARS;
  const start = lead < length - 2 * LEAD_CHARS ? 0 : lead + Math.max(0, text.slice(lead, last).indexOf('\n\n'));
  return text.slice(start, start + length);
}

export function Marked({ text }: { text: string }): VNode {
  const pattern = useContext(Pattern);
  const pieces = pattern ? text.split(pattern) : [text];
  return <>{pieces.map((piece, place) => (place % 2 === 1 ? <mark key={place}>{piece}</mark> : piece))}</>;
}

/** The first mark of the block that holds the most of what was found. */
function bestMark(within: Element, find: string): Element | undefined {
  const phrases = phrasesOf(find);
  const seen = new Set<Element | null>();
  let best: { mark?: Element; score: number } = { score: -1 };
  for (const mark of within.querySelectorAll('mark')) {
    const block = mark.closest('p, li, tr, pre, h3, h4, h5, h6');
    if (seen.has(block)) continue;
    seen.add(block);
    const text = block?.textContent ?? '';
    const score = phrases.filter((phrase) => phrase.test(text)).length;
    if (score > best.score) best = { mark, score };
  }
  return best.mark;
}

/** Marks the words in each `Marked` inside, and brings the best place into view. */
export function Finding({ find = '', children }: { find?: string; children: ComponentChildren }): VNode {
  const box = useRef<HTMLDivElement>(null);
  const pattern = useMemo(() => patternOf(find), [find]);
  useEffect(() => {
    if (box.current) bestMark(box.current, find)?.scrollIntoView({ block: 'center' });
  }, [find]);
  return (
    <div ref={box}>
      <Pattern.Provider value={pattern}>{children}</Pattern.Provider>
    </div>
  );
}
