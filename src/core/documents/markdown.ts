import { decodeHTML } from 'entities/decode';
import { escapeText } from 'entities/escape';
import type { Token } from 'markdown-it';
import { decodeText } from '../body/charset.ts';
import { clip, tidy } from '../html/strings.ts';
import { htmlOf, tokensWithin } from './markdown-tokens.ts';
import { type DocumentReading, MAX_HTML_CHARS } from './reading.ts';

const MAX_SOURCE_CHARS = 1_000_000;
const FRONT_MATTER = /^(?:---|\+\+\+)[ \t]*\n([\s\S]{0,10000}?)\n(?:---|\+\+\+|\.\.\.)[ \t]*(?:\n|$)/;
/** With the indented lines on which YAML lets a value go on. */
const TITLE_FIELD = /^title[ \t]*[:=](.*(?:\n[ \t]+\S.*)*)/m;
const TRIPLE_QUOTED = /^("""|''')(.*)\1/s;
const QUOTED = /^"((?:[^"\\]|\\.)*)"|^'((?:[^']|'')*)'/s;
const HEADING_TAG = /<\/?h[1-6](?:\s[^<>]*)?>/i;
const COMMENT = /<!--.*?(?:-->|$)/gs;
const STATED_ID = /\{ ?#([^\s{}]{1,200}) ?\}$/;

const MAX_TITLE_CHARS = 300;
const MAX_HEADING_BLOCK_CHARS = 5000;
/** Of the tags around a token's content. */
const MARKUP_CHARS = 10;

/** Drops the tokens that do not fit, and gives the room that is left. One long address may be referred to without end. */
function keepWithin(tokens: Token[], room: number): number {
  let left = room;
  for (const [at, { children, attrs, content }] of tokens.entries()) {
    left -= MARKUP_CHARS + (attrs ?? []).reduce((sum, [, value]) => sum + String(value).length, 0);
    left = children ? keepWithin(children, left) : left - content.length;
    if (left >= 0) continue;
    tokens.length = children ? at + 1 : at;
    break;
  }
  return left;
}

/** Makes the `{#id}` at the end of a heading its anchor. */
function takeStatedIds(tokens: Token[]): void {
  for (const [at, token] of tokens.entries()) {
    const last = token.type === 'heading_open' ? tokens[at + 1]?.children?.at(-1) : undefined;
    const [stated, id] = (last?.type === 'text' && STATED_ID.exec(last.content)) || [];
    if (!last || !stated || !id) continue;
    token.attrSet('id', id);
    last.content = last.content.slice(0, -stated.length).trimEnd();
  }
}

function titleIn(fields: string): string {
  const value = TITLE_FIELD.exec(fields)?.[1]?.trim() ?? '';
  if (/^[>|]/.test(value)) return value.replace(/.*/, '');
  const triple = TRIPLE_QUOTED.exec(value)?.[2];
  if (triple) return triple;
  const [, double, single] = QUOTED.exec(value) ?? [];
  return double?.replace(/\\(["\\])/g, '$1') ?? single?.replaceAll("''", "'") ?? value.replace(/(?:^|\s)#.*/, '');
}

/** A README often centres its name, which takes HTML. */
function htmlHeadingOf({ type, content }: Token): string {
  if (type !== 'html_block') return '';
  const [, inner = ''] = content.slice(0, MAX_HEADING_BLOCK_CHARS).replace(COMMENT, '').split(HEADING_TAG, 2);
  return decodeHTML(inner.replace(/<br[\s/]*>/gi, ' ').replace(/<[^<>]*>/g, '')).trim();
}

function headingOf(tokens: Token[]): string | undefined {
  const first = tokens.find((token, at) => tokens[at - 1]?.type === 'heading_open' || htmlHeadingOf(token));
  if (first?.type === 'html_block') return htmlHeadingOf(first);
  return first?.children
    ?.map(({ type, content }) =>
      type === 'text' || type === 'code_inline' ? content : type === 'softbreak' ? ' ' : '',
    )
    .join('');
}

export function readMarkdown(bytes: Uint8Array, typeHeader: string | undefined): DocumentReading {
  const { text: whole } = decodeText(bytes, typeHeader ?? 'text/markdown');
  const text = clip(whole, MAX_SOURCE_CHARS).replace(/\r\n?/g, '\n');
  const [matter = '', fields = ''] = FRONT_MATTER.exec(text) ?? [];
  // A file may also begin with a rule.
  const start = /^[\w-]+[ \t]*[:=]/m.test(fields) ? matter.length : 0;
  const { tokens, chars } = tokensWithin(text.slice(start));
  const read = start + chars < text.length ? start + chars : MAX_SOURCE_CHARS;
  takeStatedIds(tokens);
  const title = tidy((start > 0 && titleIn(fields)) || (headingOf(tokens) ?? null), MAX_TITLE_CHARS);
  const fits = keepWithin(tokens, MAX_HTML_CHARS) >= 0;
  const head = title ? `<title>${escapeText(title)}</title>` : '';
  const html = `<!doctype html>${head}<body>${htmlOf(tokens)}`;
  if (!fits || html.length > MAX_HTML_CHARS)
    return { html: clip(html, MAX_HTML_CHARS), cut: `Only its first ${MAX_HTML_CHARS} characters of HTML were read.` };
  return {
    html,
    cut: whole.length > read ? `Only its first ${read} characters were read.` : undefined,
  };
}
