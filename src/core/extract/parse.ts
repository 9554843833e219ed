import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2';
import { detach } from '../html/strings.ts';
import { GUTTER_CLASS } from './roles.ts';
import { inSlices } from './slices.ts';
import { type Attributes, BLOCKS, type Document, type Mark, NO_ATTRIBUTES, newAttributes, setOf } from './tree.ts';
import { TreeBuilder } from './tree-builder.ts';

/** Bounds the tree's memory. The largest page of the Python manual has half as many. */
export const MAX_ELEMENTS = 100_000;

const MAX_SIGN_CHARS = 4000;

const KEPT_ATTRIBUTES = setOf(`id class role hidden aria-hidden style itemprop itemtype href src alt data-src start
  width colspan rowspan data-lang data-language property name content type alttext encoding display open close
  linethickness title aria-label aria-labelledby aria-controls aria-expanded aria-haspopup aria-selected aria-checked
  data-title data-toggle data-bs-toggle data-target data-bs-target for checked disabled srcset slot shadowrootmode`);
/** Each script for lazy images has its own name for `data-src` and `data-srcset`. */
const LAZY_SOURCE = /^data-(?:[a-z-]*src(set)?|original(-set)?|lazy(?:-?load)?|echo|url|image)$/;
/** The tokenizer gives their content as text. */
const UNSHOWN_TEXT = setOf('script style title textarea iframe noembed noframes');
const IGNORED = setOf('html head body link');
const PREFORMATTED = setOf('xmp plaintext listing');
const ARTICLE_TYPE = /^(?:\w*Article|BlogPosting)$/;
const PUBLISHED_TYPE = /^(?:\w*NewsArticle|BlogPosting)$/;
const THREAD_TYPE = /^(?:DiscussionForumPosting|QAPage)$/;
const JSON_TYPE = /"@type"\s*:\s*(?:\[\s*)?"(\w+)"/g;
/** React's calls that put a streamed box in its place. `$RS` names the box first, and the others the place. */
const STREAM_CALL = /\$R([CRS])\("([^"]{1,80})",\s*"([^"]{1,80})"/g;
const PLACEHOLDER = /^-->\s*<template id="([^"]+)"/;

/** Strings that have been property names compare by address, and every later pass compares tags. */
const internedFrom = (names: Iterable<string>): Map<string, string> =>
  new Map(Object.keys(Object.fromEntries([...names].map((name) => [name, true]))).map((name) => [name, name]));
const USUAL_TAGS = internedFrom([
  ...BLOCKS,
  ...setOf('a span code em strong b i img br sup sub button svg path input label'),
]);
const ATTRIBUTE_NAMES = internedFrom(KEPT_ATTRIBUTES);

export function decoded(text: string, decode: (text: string) => string): string {
  return text.includes('&') ? inSlices(text, (slice) => detach(decode(slice))) : text;
}

/** `marks` has, by where their names start, the tags that get the attribute `ruled`. */
export function parse(html: string, marks?: ReadonlyMap<number, Mark>): Document {
  return new Reader(html, marks).read();
}

/** htmlparser2's own parser takes quadratic time over deep nesting, so only its tokenizer is used. */
class Reader implements TokenizerCallbacks {
  readonly #html: string;
  readonly #marks: ReadonlyMap<number, Mark> | undefined;
  readonly #isXhtml: boolean;
  readonly #tree = new TreeBuilder();
  readonly #tokenizer: Tokenizer;
  readonly #document: Document = {
    root: this.#tree.root,
    title: '',
    baseHref: null,
    signs: '',
    saysArticle: false,
    saysPublished: false,
    saysThread: false,
    streamed: new Map(),
    hasShadowRoots: false,
    hasTexScripts: false,
    isCut: false,
  };
  #tag = '';
  #attributes: Record<string, string | undefined> | null = null;
  #name = '';
  #value = '';
  /** The open element whose text is not content. */
  #unshown: string | null = null;
  /** React's open boundaries: the id of the placeholder, for one that shows a fallback. */
  readonly #boundaries: (string | undefined)[] = [];

  constructor(html: string, marks: ReadonlyMap<number, Mark> | undefined) {
    this.#marks = marks;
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
    else if (this.#unshown === 'script' && this.#attributes?.ruled !== 'without')
      this.#readScript(text, this.#attributes?.type ?? '');
    this.#checkSize();
  }

  onopentagname(start: number, end: number): void {
    this.#tag = this.#tagAt(start, end);
    const ruled = this.#marks?.get(start);
    this.#attributes = ruled ? { ruled } : null;
  }

  onattribname(start: number, end: number): void {
    const written = this.#html.slice(start, end);
    this.#name = ATTRIBUTE_NAMES.get(written) ?? written.toLowerCase();
    this.#value = '';
  }

  onattribdata(start: number, end: number): void {
    this.#value += this.#html.slice(start, end);
  }

  onattribend(): void {
    const lazy =
      (this.#tag === 'img' || this.#tag === 'source') && this.#name.startsWith('data-')
        ? LAZY_SOURCE.exec(this.#name)
        : null;
    // Such names also hold flags and ids.
    if (lazy && /[./]/.test(this.#value)) this.#name = lazy[1] || lazy[2] ? 'data-srcset' : 'data-src';
    else if (!KEPT_ATTRIBUTES.has(this.#name)) return;
    this.#attributes ??= newAttributes();
    const value = decoded(this.#value, decodeHTMLAttribute);
    // By far the commonest, and a store by a fixed name is quicker.
    if (this.#name === 'class') this.#attributes.class ??= value;
    else if (this.#name === 'href') this.#attributes.href ??= value;
    else this.#attributes[this.#name] ??= value;
  }

  onopentagend(): void {
    const tag = this.#tag;
    const attributes = this.#attributes ?? NO_ATTRIBUTES;
    if (attributes.itemtype) this.#noteType(attributes.itemtype);
    if (tag === 'template' && attributes.shadowrootmode) this.#document.hasShadowRoots = true;
    const isWidget = (tag === 'section' || tag === 'div') && attributes.class?.startsWith('swagger-ui');
    if (tag === 'body' || attributes.role === 'main' || isWidget) this.#noteSign(attributes.class);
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

  /** Marks where a streamed part's fallback ends, with a template whose id is the placeholder's after a slash. */
  oncomment(start: number, end: number, endOffset: number): void {
    const comment = this.#html.slice(start, end - endOffset);
    if (comment === '$' || comment === '$!') this.#boundaries.push(undefined);
    else if (comment === '$?') this.#boundaries.push(PLACEHOLDER.exec(this.#html.slice(start + 2, start + 120))?.[1]);
    else if (comment === '/$') {
      const id = this.#boundaries.pop();
      if (id) this.#addEmpty('template', { id: `/${id}` });
      this.#checkSize();
    }
  }

  isInForeignContext(): boolean {
    return this.#tree.inForeignContent;
  }

  onattribentity(): void {}
  ontextentity(): void {}
  oncdata(): void {}
  ondeclaration(): void {}
  onprocessinginstruction(): void {}
  onend(): void {}

  #tagAt(start: number, end: number): string {
    const written = this.#html.slice(start, end);
    const usual = USUAL_TAGS.get(written);
    if (usual) return usual;
    const tag = written.toLowerCase();
    return PREFORMATTED.has(tag) ? 'pre' : tag;
  }

  #addEmpty(tag: string, attributes: Attributes): void {
    this.#tree.open(tag, attributes);
    this.#tree.close(tag);
  }

  #readScript(text: string, type: string): void {
    if (type === 'application/ld+json') {
      for (const [, name] of text.matchAll(JSON_TYPE)) this.#noteType(name as string);
    } else if (type.startsWith('math/tex')) {
      this.#document.hasTexScripts = true;
      this.#addEmpty('math', { alttext: text, display: type.includes('display') ? 'block' : 'inline' });
    } else if (text.includes('$R')) {
      for (const [, call, first = '', second = ''] of text.matchAll(STREAM_CALL)) {
        if (call === 'S') this.#document.streamed.set(second, first);
        else this.#document.streamed.set(first, second);
      }
    }
  }

  /** Such spans only colour code, and there is one for each token. */
  #isHighlighting(tag: string, attributes: Attributes): boolean {
    if (tag !== 'span' || !this.#tree.isOpen('pre')) return false;
    // The end tag of a span that was left out would close the marked one around it.
    if (this.#marks && (attributes.ruled || this.#tree.isOpen('span'))) return false;
    return !attributes['aria-hidden'] && !GUTTER_CLASS.test(attributes.class ?? '');
  }

  /** Takes a schema.org type, by name or by URL. */
  #noteType(url: string): void {
    const type = url.slice(url.lastIndexOf('/') + 1);
    this.#document.saysArticle ||= ARTICLE_TYPE.test(type);
    this.#document.saysPublished ||= PUBLISHED_TYPE.test(type);
    this.#document.saysThread ||= THREAD_TYPE.test(type);
  }

  #noteSign(sign = ''): void {
    if (this.#document.signs.length < MAX_SIGN_CHARS) this.#document.signs += ` ${sign.slice(0, MAX_SIGN_CHARS)}`;
  }

  #noteMeta({ property, name, content }: Attributes): void {
    const key = property ?? name;
    if (key === 'generator') this.#noteSign(content);
    this.#document.saysPublished ||= key === 'article:published_time';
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
