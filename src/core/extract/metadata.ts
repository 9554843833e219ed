import { decodeHTML } from 'entities/decode';
import { isHtml } from '../body/media-type.ts';
import { MAX_FACT_CHARS, tidy } from '../html/strings.ts';
import { type StoredPage, sourceOf } from './main-content.ts';
import { type Element, outermost, textOf } from './tree.ts';
import { parseWhole } from './whole-page.ts';

interface Metadata {
  meta: Record<string, string>;
  jsonLd: Record<string, unknown>[];
}

const MAX_META_NAMES = 1000;
const MAX_NAME_CHARS = 200;
const MAX_META_CHARS = 500_000;
/** Parsed JSON can take twenty times the memory of its text. */
const MAX_JSON_CHARS = 1_000_000;
const MAX_JSON_DEPTH = 32;
const MAX_JSON_BLOCKS = 1000;
const JSON_LD = /^\s*application\/ld\+json\s*(?:;|$)/i;
const ESCAPES = /["\\/bfnrtu]/;

export function metadataOf(page: StoredPage): Metadata {
  if (!isHtml(page.type)) return { meta: {}, jsonLd: [] };
  const { html } = parseWhole(sourceOf(page));
  const isJsonLd = ({ tag, attributes }: Element): boolean => tag === 'script' && JSON_LD.test(attributes.type ?? '');
  return { meta: metaOf(outermost(html, ({ tag }) => tag === 'meta')), jsonLd: jsonLdOf(outermost(html, isJsonLd)) };
}

function metaOf(elements: Element[]): Metadata['meta'] {
  const meta = new Map<string, string>();
  let room = MAX_META_CHARS;
  for (const { attributes } of elements) {
    if (attributes.content === undefined) continue;
    // HTML compares names without case. The other two are terms of a vocabulary, such as `datePublished`.
    for (const given of [attributes.name?.toLowerCase(), attributes.property, attributes.itemprop]) {
      const name = given?.trim();
      if (!name || name.length > MAX_NAME_CHARS || meta.has(name)) continue;
      if (meta.size >= MAX_META_NAMES || room <= 0) break;
      const value = tidy(attributes.content.slice(0, 2 * MAX_FACT_CHARS), MAX_FACT_CHARS) ?? '';
      meta.set(name, value);
      room -= name.length + value.length;
    }
  }
  return Object.fromEntries(meta);
}

function jsonLdOf(scripts: Element[]): Metadata['jsonLd'] {
  let room = MAX_JSON_CHARS;
  return scripts.slice(0, MAX_JSON_BLOCKS).flatMap((script) => {
    const text = textOf(script);
    if (text.length > room) return [];
    room -= text.length;
    // Some templates escape the whole block as if it were HTML.
    const values = valuesIn(/^[\s[{]*&(?:quot|#34);/.test(text) ? decodeHTML(text) : text);
    return values.flat(MAX_JSON_DEPTH).filter(isObject);
  });
}

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/**
 * Forgives what sites get wrong: CDATA and comments, several values in a row, a comma before a bracket,
 * and line breaks or stray backslashes in strings. A block that is still not JSON gives nothing.
 */
function valuesIn(block: string): unknown[] {
  const text = block.replace(/^[\s/*]*(?:<!--[\s/*]*)?<!\[CDATA\[/, '');
  const values: unknown[] = [];
  let parts: string[] = [];
  let from = 0;
  let depth = 0;
  let inString = false;
  let comma = -1;
  const replace = (start: number, end: number, by: string): void => {
    parts.push(text.slice(from, start), by);
    from = end;
  };
  for (let i = 0; i < text.length; i++) {
    const c = text[i] as string;
    if (inString) {
      if (c === '"') inString = false;
      else if (c < ' ') replace(i, i + 1, JSON.stringify(c).slice(1, -1));
      else if (c === '\\' && ESCAPES.test(text[i + 1] ?? '')) i++;
      else if (c === '\\') replace(i, i + 1, text[i + 1] === "'" ? '' : '\\\\');
    } else if (c === '/' && depth > 0 && (text[i + 1] === '/' || text[i + 1] === '*')) {
      const end = text.indexOf(text[i + 1] === '/' ? '\n' : '*/', i + 2);
      if (end < 0) return [];
      const next = end + (text[i + 1] === '/' ? 1 : 2);
      replace(i, next, ' ');
      i = next - 1;
    } else if (c === '{' || c === '[') {
      if (depth === 0) from = i;
      if (++depth > MAX_JSON_DEPTH) return [];
      comma = -1;
    } else if (depth > 0 && (c === '}' || c === ']')) {
      if (comma >= 0) parts[comma] = '';
      comma = -1;
      if (--depth > 0) continue;
      replace(i + 1, i + 1, '');
      try {
        values.push(JSON.parse(parts.join('')));
      } catch {
        return [];
      }
      parts = [];
    } else if (depth > 0 && c === ',') {
      replace(i, i + 1, ',');
      comma = parts.length - 1;
    } else if (depth > 0 && c > ' ') {
      inString = c === '"';
      comma = -1;
    }
  }
  return values;
}
