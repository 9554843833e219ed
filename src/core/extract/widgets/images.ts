// A lazy image has a placeholder for its `src`, and its real address somewhere near.
import { type Element, find, isElement, type Node, shortTextOf } from '../tree.ts';

const PLACEHOLDER =
  /^\s*(?:data:|about:|#|$)|(?:^|[/_-])(?:blank|spacer|placeholder|transparent|loading|lazy|1x1)\.\w+$/i;
const MAX_SRCSET_CHARS = 8000;
/** An address may hold commas, but does not end with one. */
const CANDIDATE = /([^\s,]\S*?)(?:,+(?:\s|$)|\s+(?:([\d.]+)[wx])?[^,]*,?|$)/g;

const real = (src: string | undefined): string | undefined => (src && !PLACEHOLDER.test(src) ? src : undefined);

function largestOf({ attributes }: Element): string | undefined {
  const srcset = attributes['data-srcset'] ?? attributes.srcset;
  if (!srcset || srcset.length > MAX_SRCSET_CHARS) return undefined;
  const candidates = [...srcset.matchAll(CANDIDATE)].sort((a, b) => Number(b[2] ?? 1) - Number(a[2] ?? 1));
  return real(candidates[0]?.[1]);
}

export function addressOf(image: Element): string | undefined {
  const { attributes, parent } = image;
  const own = real(attributes['data-src']) ?? real(attributes.src) ?? largestOf(image);
  if (own || parent?.tag !== 'picture') return own ?? attributes.src;
  const source = parent.children.slice(0, 2).find(isElement);
  return (source && largestOf(source)) ?? attributes.src;
}

export const isPixel = ({ attributes }: Element): boolean => attributes.width === '1' || attributes.width === '0';

/** What stands for a `noscript` that holds only an image, given the element before it; null for any other. */
export function asFallbackImage(noscript: Element, before: Element | undefined): Node | null {
  const isImage = ({ tag }: Element): boolean => tag === 'img';
  const image = shortTextOf(noscript)?.trim() === '' ? find(noscript, isImage) : null;
  if (!image || isPixel(image)) return null;
  const lazy = before && (isImage(before) ? before : shortTextOf(before)?.trim() === '' && find(before, isImage));
  if (lazy) {
    if (!real(addressOf(lazy))) lazy.attributes = { ...image.attributes, ...lazy.attributes, src: addressOf(image) };
    return '';
  }
  // One with no description is a tracker.
  if (!image.attributes.alt) return '';
  image.parent = noscript.parent;
  return image;
}
