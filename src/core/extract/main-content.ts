import { decodeText } from '../body/charset.ts';
import { isHtml, isText } from '../body/media-type.ts';
import { parse } from './parse.ts';
import { Renderer } from './render.ts';
import { selectContent } from './select.ts';
import { UrlResolver } from './urls.ts';

export type ContentForm = 'text' | 'markdown';
/** 'index' is all that the Markdown holds, as plain text, with the descriptions of its images. */
export type ReadingForm = ContentForm | 'index';

export interface StoredPage {
  url: string;
  body: Uint8Array;
  type: string;
  typeHeader?: string;
}

/** The default `maxBytes`, so that a page is cut here only if its crawl asked for longer ones. */
export const MAX_HTML_BYTES = 5 * 1024 * 1024;
export const CUT_NOTICE = '(The rest of this page is left out: it is too large.)';

/** Null for a body that has no text, such as an image or a PDF. Never throws. */
export function mainContent(page: StoredPage, form: ReadingForm): string | null {
  if (!isText(page.type) || page.type.startsWith('image/')) return null;
  const typeHeader = page.typeHeader || page.type;
  if (!isHtml(page.type)) return decodeText(page.body, typeHeader).text;

  const document = parse(decodeText(page.body.subarray(0, MAX_HTML_BYTES), typeHeader).text);
  const parts = selectContent(document, form === 'text');
  const renderer = new Renderer(form, new UrlResolver(page.url, document.baseHref));

  for (const part of parts) renderer.write(part);
  const isCut = document.isCut || page.body.length > MAX_HTML_BYTES || renderer.output.room <= 0;
  return isCut ? `${renderer.output}\n\n${CUT_NOTICE}` : renderer.output.toString();
}
