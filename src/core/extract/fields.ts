import { isHtml } from '../body/media-type.ts';
import { clip, tidy } from '../html/strings.ts';
import { type StoredPage, sourceOf } from './main-content.ts';
import { attributeOf, type Field, type Fields, Finder, OutOfSteps } from './selectors.ts';
import { BLOCKS, type Element, isElement, setOf } from './tree.ts';
import { UrlResolver } from './urls.ts';
import { parseWhole } from './whole-page.ts';

const MAX_VALUE_CHARS = 100_000;
const MAX_MATCHES = 10_000;
export const MAX_FIELDS_CHARS = 1_000_000;
/** What a value costs in JSON, beyond its text and its name. */
const VALUE_OVERHEAD_CHARS = 8;
const ADDRESSES = setOf('href src');
/** Their text counts only when they are what was asked for. */
const NOT_TEXT = setOf('script style template noscript iframe noembed noframes');
const PARTS_WORDS = setOf('br option title');

/** The values of `fields` on a page. The page's `rule` has no say in them. */
export function fieldsOf(page: StoredPage, fields: Fields): Record<string, unknown> {
  if (!isHtml(page.type)) return mapFields(fields, () => null);
  if (Object.keys(fields).length === 0) return {};
  const { html, baseHref } = parseWhole(sourceOf(page));
  const reader = new FieldReader(new UrlResolver(page.url, baseHref));
  return mapFields(fields, (field) => reader.top(field, html.parent as Element));
}

/** `fromEntries` defines its keys, so `__proto__` is a name like any other. */
function mapFields(fields: Fields, read: (field: Field, name: string) => unknown): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(fields).map(([name, field]) => [
      name,
      read(typeof field === 'string' ? { css: field } : field, name),
    ]),
  );
}

class FieldReader {
  readonly #finder = new Finder();
  readonly #urls: UrlResolver;
  #room = MAX_FIELDS_CHARS;

  constructor(urls: UrlResolver) {
    this.#urls = urls;
  }

  /** A field gets half of the steps that are left, so a costly one does not take the others with it. */
  top(field: Field, document: Element): unknown {
    const finder = this.#finder;
    const room = this.#room;
    const spared = Math.floor(finder.steps / 2);
    finder.steps -= spared;
    try {
      return this.#field(field, document);
    } catch (error) {
      if (!(error instanceof OutOfSteps)) throw error;
      this.#room = room;
      return null;
    } finally {
      finder.steps = Math.max(finder.steps, 0) + spared;
    }
  }

  #field(field: Field, scope: Element): unknown {
    if (this.#room <= 0) return null;
    const values: unknown[] = [];
    for (const element of this.#finder.select(field.css, scope, field.all ? MAX_MATCHES : 1)) {
      if (this.#room <= 0) break;
      this.#room -= VALUE_OVERHEAD_CHARS;
      values.push(this.#value(field, element));
    }
    return field.all ? values : (values[0] ?? null);
  }

  #value({ attribute, fields }: Field, element: Element): unknown {
    if (fields) {
      return mapFields(fields, (field, name) => {
        this.#room -= name.length + VALUE_OVERHEAD_CHARS;
        return this.#field(field, element);
      });
    }
    const text = attribute ? this.#attribute(element, attribute.toLowerCase()) : this.#text(element);
    if (text === null) return null;
    const value = clip(text, Math.min(MAX_VALUE_CHARS, Math.max(this.#room, 0)));
    this.#room -= Math.min(text.length, MAX_VALUE_CHARS);
    return value;
  }

  #attribute(element: Element, name: string): string | null {
    const value = attributeOf(element, name);
    if (value === undefined) return null;
    this.#finder.spend(value.length >> 4);
    return ADDRESSES.has(name) ? (this.#urls.any(value) ?? null) : value.trim();
  }

  #text(element: Element): string {
    let text = '';
    const collect = ({ children }: Element): void => {
      for (const child of children) {
        // Twice the limit leaves room for white space that will collapse.
        if (text.length > 2 * MAX_VALUE_CHARS) return;
        this.#finder.spend(4);
        if (!isElement(child)) text += child.slice(0, 2 * MAX_VALUE_CHARS);
        else if (!NOT_TEXT.has(child.tag)) {
          const gap = BLOCKS.has(child.tag) || PARTS_WORDS.has(child.tag) ? ' ' : '';
          text += gap;
          collect(child);
          text += gap;
        }
      }
    };
    collect(element);
    this.#finder.spend(text.length);
    return tidy(text, MAX_VALUE_CHARS) ?? '';
  }
}
