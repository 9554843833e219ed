import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2';
import { detach } from '../html/strings.ts';
import { GUTTER_CLASS } from './roles.ts';
import { inSlices } from './slices.ts';
import { type Attributes, type Document, NO_ATTRIBUTES, setOf } from './tree.ts';
import { TreeBuilder } from './tree-builder.ts';

/** Bounds the tree's memory. The largest page of the Python manual has half as many. */
export const MAX_ELEMENTS = 100_000;

const KEPT_ATTRIBUTES = setOf(`id class role hidden aria-hidden style itemprop itemtype href src alt data-src start
  width colspan rowspan data-lang data-language property name content type alttext`);
/** The tokenizer gives their content as text. */
const UNSHOWN_TEXT = setOf('script style title textarea iframe noembed noframes');
const IGNORED = setOf('html head body link');
const PREFORMATTED = setOf('xmp plaintext listing');
const ARTICLE_TYPE = /^(?:\w*Article|BlogPosting)$/;
const THREAD_TYPE = /^(?:DiscussionForumPosting|QAPage)$/;
const JSON_TYPE = /"@type"\s*:\s*(?:\[\s*)?"(\w+)"/g;

function decoded(text: string, decode: (text: string) => string): string {
  return text.includes('&') ? inSlices(text, (slice) => detach(decode(slice))) : text;
}

export function parse(html: string): Document {
  return new Reader(html).read();
}

/** htmlparser2's own parser takes quadratic time over deep nesting, so only its tokenizer is used. */
class Reader implements TokenizerCallbacks {
  readonly #html: string;
  readonly #isXhtml: boolean;
  readonly #tree = new TreeBuilder();
  readonly #tokenizer: Tokenizer;
  readonly #document: Document = {
    root: this.#tree.root,
    title: '',
    baseHref: null,
    saysArticle: false,
    saysThread: false,
    isCut: false,
  };
  #tag = '';
  #attributes: Record<string, string> | null = null;
  #name = '';
  #value = '';
  /** The open element whose text is not content. */
  #unshown: string | null = null;

  constructor(html: string) {
    this.#html = html;
    this.#isXhtml = html.startsWith('<?xml');
    this.#tokenizer = new Tokenizer({ decodeEntities: false, recognizeSelfClosing: this.#isXhtml }, this);
  }

  read(): Document {
    this.#tokenizer.write(this.#html);
    if (!this.#document.isCut) this.#tokenizer.end();
    return this.#document;
  }

  ontext(start: number, end: number): void {
    if (start < 0) return;
    const text = this.#html.slice(start, end);
    if (this.#unshown === null) this.#tree.text(decoded(text, decodeHTML));
    else if (this.#unshown === 'title') this.#document.title ||= decoded(text, decodeHTML);
    else if (this.#attributes?.type === 'application/ld+json') {
      for (const [, type] of text.matchAll(JSON_TYPE)) this.#noteType(type as string);
    }
    this.#checkSize();
  }

  onopentagname(start: number, end: number): void {
    this.#tag = this.#tagAt(start, end);
    this.#attributes = null;
  }

  onattribname(start: number, end: number): void {
    this.#name = this.#html.slice(start, end).toLowerCase();
    this.#value = '';
  }

  onattribdata(start: number, end: number): void {
    this.#value += this.#html.slice(start, end);
  }

  onattribend(): void {
    if (!KEPT_ATTRIBUTES.has(this.#name)) return;
    this.#attributes ??= {};
    this.#attributes[this.#name] ??= decoded(this.#value, decodeHTMLAttribute);
  }

  onopentagend(): void {
    const tag = this.#tag;
    const attributes = this.#attributes ?? NO_ATTRIBUTES;
    if (attributes.itemtype) this.#noteType(attributes.itemtype);
    if (tag === 'meta') this.#noteMeta(attributes);
    else if (tag === 'base') this.#document.baseHref ??= attributes.href ?? null;
    else if (UNSHOWN_TEXT.has(tag) && !this.#tree.inForeignContent) this.#unshown = tag;
    else if (!IGNORED.has(tag) && !this.#isHighlighting(tag, attributes)) this.#tree.open(tag, attributes);
    this.#checkSize();
  }

  onselfclosingtag(): void {
    const closes = this.#isXhtml || this.#tree.inForeignContent || this.#tag === 'svg' || this.#tag === 'math';
    this.onopentagend();
    if (!closes) return;
    this.#unshown = null;
    if (this.#tree.isOpen(this.#tag)) this.#tree.close(this.#tag);
  }

  onclosetag(start: number, end: number): void {
    const tag = this.#tagAt(start, end);
    if (this.#unshown !== null) this.#unshown = null;
    else this.#tree.close(tag);
    this.#checkSize();
  }

  isInForeignContext(): boolean {
    return this.#tree.inForeignContent;
  }

  onattribentity(): void {}
  ontextentity(): void {}
  oncdata(): void {}
  oncomment(): void {}
  ondeclaration(): void {}
  onprocessinginstruction(): void {}
  onend(): void {}

  #tagAt(start: number, end: number): string {
    const tag = this.#html.slice(start, end).toLowerCase();
    return PREFORMATTED.has(tag) ? 'pre' : tag;
  }

  /** Such spans only colour code, and there is one for each token. */
  #isHighlighting(tag: string, attributes: Attributes): boolean {
    if (tag !== 'span' || !this.#tree.isOpen('pre')) return false;
    return !attributes['aria-hidden'] && !GUTTER_CLASS.test(attributes.class ?? '');
  }

  /** Takes a schema.org type, by name or by URL. */
  #noteType(url: string): void {
    const type = url.slice(url.lastIndexOf('/') + 1);
    this.#document.saysArticle ||= ARTICLE_TYPE.test(type);
    this.#document.saysThread ||= THREAD_TYPE.test(type);
  }

  #noteMeta({ property, name, content }: Attributes): void {
    const key = property ?? name;
    if (key === 'article:published_time' || (key === 'og:type' && content?.toLowerCase() === 'article')) {
      this.#document.saysArticle = true;
    }
  }

  #checkSize(): void {
    if (this.#tree.nodeCount < MAX_ELEMENTS) return;
    this.#document.isCut = true;
    this.#tokenizer.pause();
  }
}
