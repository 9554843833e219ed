// Whether two bodies say the same, by the reading that gives the Markdown.

import { hash } from 'node:crypto';
import { isHtml } from '../body/media-type.ts';
import { mainContent, type StoredPage } from '../extract/main-content.ts';
import { canonicalJson } from './json.ts';
import { withoutNoise } from './noise.ts';

/** Copies lie at different addresses, so all are read as if at this one. */
const NOWHERE = 'https://copy.invalid/1/2/3/4/5/6/7/8/';
const FOLDERS = /(?<=\]\()https?:\/\/[^\s?#()]{0,4096}\/(?=[^\s/?#()])|https:\/\/copy\.invalid\/[\d/]*/g;
/** Below this, the title is much of what a page says. */
const SHORT_CHARS = 100;

interface Digest {
  digest: string;
  /** It is of a kind that has text, and has none; or it has no bytes. */
  isBlank: boolean;
}

const shortHash = (data: string | Uint8Array): string => hash('sha256', data, 'base64url').slice(0, 16);

/** Less its noise. Null for a file with no text. */
export function markdownOf(page: StoredPage, ignoreParams: string[]): string | null {
  const markdown = mainContent(page, 'markdown');
  if (markdown === null) return null;
  return withoutNoise(
    /[/+]json$/.test(page.type) ? canonicalJson(markdown) : markdown,
    isHtml(page.type) || page.type === 'text/markdown',
    ignoreParams,
  ).trim();
}

/** Equal for two versions of a page unless the title or the Markdown differs, noise aside. With no text, the bytes count. */
export function digestOf(page: StoredPage, title: string, ignoreParams: string[]): Digest {
  return digestFrom(markdownOf(page, ignoreParams), page.body, title);
}

export const titleHashOf = (title = ''): string => shortHash(title).slice(0, 8);

export function digestFrom(markdown: string | null, body: Uint8Array, title: string): Digest {
  if (markdown === null) return { digest: shortHash(body), isBlank: body.length === 0 };
  return { digest: shortHash(`${withoutNoise(title, false)}\n${markdown}`), isBlank: markdown === '' };
}

/** Equal for pages that are copies of each other. Of a link's target only the end counts, since a copy may lie in another folder. */
export function copyPrintOf(page: StoredPage, title: string, ignoreParams: string[]): string {
  const markdown = markdownOf({ ...page, url: NOWHERE }, ignoreParams)?.replace(FOLDERS, '');
  if (!markdown) return shortHash(page.body);
  return shortHash(markdown.length < SHORT_CHARS ? `${title}\n${markdown}` : markdown);
}
