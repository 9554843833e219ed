import { decodeText } from '../body/charset.ts';
import { isHtml, isText } from '../body/media-type.ts';
import { noteAnchors } from './anchors.ts';
import { compose } from './compose.ts';
import { parse } from './parse.ts';
import { type HeadingListener, Renderer } from './render.ts';
import { applyRule, type ContentRule, parseRuled, takeWhole } from './rule.ts';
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
  /** The crawl's `content` option. */
  rule?: ContentRule | null;
  /** All of it is content. */
  isWhole?: boolean;
}

/** The default `maxBytes`, so that a page is cut here only if its crawl asked for longer ones. */
export const MAX_HTML_BYTES = 5 * 1024 * 1024;
export const CUT_NOTICE = '(The rest of this page is left out: it is too large.)';

export const sourceOf = ({ body, type, typeHeader }: StoredPage): string =>
  decodeText(body.subarray(0, MAX_HTML_BYTES), typeHeader || type).text;

/** Null for a body that has no text, such as an image or a PDF. Never throws. */
export function mainContent(page: StoredPage, form: ReadingForm, onHeading?: HeadingListener): string | null {
  if (!isText(page.type) || page.type.startsWith('image/')) return null;
  const typeHeader = page.typeHeader || page.type;
  if (!isHtml(page.type)) return decodeText(page.body, typeHeader).text;

  const rule = page.rule?.only?.length || page.rule?.without?.length ? page.rule : null;
  const document = rule ? parseRuled(sourceOf(page), rule) : parse(sourceOf(page));
  compose(document);
  if (onHeading) noteAnchors(document.root);
  const parts =
    (page.isWhole ? takeWhole(document) : rule && applyRule(document)) ?? selectContent(document, form === 'text');
  const renderer = new Renderer(form, new UrlResolver(page.url, document.baseHref), onHeading);

  for (const part of parts) renderer.write(part);
  const isCut = document.isCut || page.body.length > MAX_HTML_BYTES || renderer.output.room <= 0;
  return isCut ? `${renderer.output}\n\n${CUT_NOTICE}` : renderer.output.toString();
}
