import type { Page } from '../crawl/resources.ts';

const CHARS_A_PIECE = 256 * 1024;

export const jsonLine = (page: Page): string => `${JSON.stringify(page)}\n`;

/** A page's line with one more field, in pieces, so that a long text is never held a second time. */
export function* jsonLineWith(page: Page, field: string, text: string | null): Generator<string> {
  if (text === null || text.length <= CHARS_A_PIECE) {
    yield jsonLine({ ...page, [field]: text });
    return;
  }
  yield `${JSON.stringify(page).slice(0, -1)},${JSON.stringify(field)}:"`;
  // A surrogate pair that is split becomes two escapes, which every JSON parser joins again.
  for (let start = 0; start < text.length; start += CHARS_A_PIECE)
    yield JSON.stringify(text.slice(start, start + CHARS_A_PIECE)).slice(1, -1);
  yield '"}\n';
}
