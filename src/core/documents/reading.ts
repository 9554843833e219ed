// What every reader of documents answers, and the limits that all keep.
import type { NoText } from '../crawl/states.ts';

/** Of the HTML that is made of one document. It is under what the reader of pages takes. */
export const MAX_HTML_CHARS = 4_000_000;

export type DocumentReading =
  | {
      /** A whole page, with a `<title>` if the document has one. The same words always give the same HTML. */
      html: string;
      /** Sentences that say what was left out, and why. */
      cut?: string;
    }
  | { noText: NoText; detail: string };
