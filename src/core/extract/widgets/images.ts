// A lazy image has a placeholder for its `src`, and its real address somewhere near.
import { type Element, find, isElement, type Node, shortTextOf } from '../tree.ts';

const PLACEHOLDER =
  /^\s*(?:data:|about:|#|$)|(?:^|[/_-])(?:blank|spacer|placeholder|transparent|loading|lazy|1x1)\.\w+$/i;
const AVATAR_CLASS = /(?:^|[\s_-])(?:gr)?avatar(?:\s|$)/i;
const MAX_SRCSET_CHARS = 8000;
const MAX_PICTURE_NODES = 30;
/** An address may hold commas, so a candidate ends only at one after its size or before a space. */
const NEXT_CANDIDATE = /,\s|(?<=\s[\d.]{1,8}[wx]),/;

const real = (src: string | undefined): string | undefined => (src && !PLACEHOLDER.test(src) ? src : undefined);

function largestOf({ attributes }: Element): string | undefined {
  const srcset = attributes['data-srcset'] ?? attributes.srcset;
  if (!srcset || srcset.length > MAX_SRCSET_CHARS) return undefined;
  const candidates = srcset.split(NEXT_CANDIDATE).map((candidate) => candidate.trim().split(/\s+/));
  const sizeOf = ([, size = '1']: string[]): number => Number.parseFloat(size) || 1;
  return real(candidates.sort((a, b) => sizeOf(b) - sizeOf(a))[0]?.[0]);
}

export function addressOf(image: Element): string | undefined {
  const { attributes, parent } = image;
  const own = real(attributes['data-src']) ?? real(attributes.src) ?? largestOf(image);
  if (own || parent?.tag !== 'picture' || parent.children.length > MAX_PICTURE_NODES) return own ?? attributes.src;
  const source = parent.children.find(isElement);
  return (source && largestOf(source)) ?? attributes.src;
}

export const isPixel = ({ attributes }: Element): boolean => attributes.width === '1' || attributes.width === '0';

export const isAvatar = ({ attributes, parent }: Element): boolean =>
  AVATAR_CLASS.test(attributes.class ?? '') || parent?.attributes.class === 'avatar';

const isImage = ({ tag }: Element): boolean => tag === 'img';

function imageIn(box: Element | undefined): Element | null {
  if (!box || box.tag === 'noscript' || shortTextOf(box)?.trim() !== '') return null;
  return isImage(box) ? box : find(box, isImage);
}

/** What stands for a `noscript` that holds only an image, given the elements beside it; null for any other. */
export function asFallbackImage(noscript: Element, before?: Element, after?: Element): Node | null {
  const image = shortTextOf(noscript)?.trim() === '' ? find(noscript, isImage) : null;
  if (!image || isPixel(image)) return null;
  const isSame = (other: Element | null): boolean =>
    other !== null &&
    (!real(other.attributes.src) || !!other.attributes['data-src'] || other.attributes.alt === image.attributes.alt);
  const lazy = [imageIn(before), imageIn(after)].find(isSame);
  if (lazy) {
    if (!real(addressOf(lazy))) lazy.attributes = { ...image.attributes, ...lazy.attributes, src: addressOf(image) };
    return '';
  }
  // One with no description is a tracker.
  if (!image.attributes.alt) return '';
  image.parent = noscript.parent;
  return image;
}
