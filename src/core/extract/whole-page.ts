// The page as selectors see it: with its head, its scripts and every attribute, which `parse` leaves out.
import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2';
import { decoded } from './parse.ts';
import { type Attributes, adopt, createElement, type Element, isBlank, NO_ATTRIBUTES, setOf } from './tree.ts';
import { TreeBuilder } from './tree-builder.ts';

/** Bounds the tree's memory. An attribute counts for half an element. */
export const MAX_WHOLE_NODES = 200_000;
const ATTRIBUTE_WEIGHT = 0.5;
const MAX_ATTRIBUTES_PER_TAG = 256;
const IN_HEAD = setOf('base link meta script style title');
const RAW_TEXT = setOf('script style iframe noembed noframes xmp plaintext');
const NEEDS_SECTION = setOf('tr td th');

interface WholePage {
  html: Element;
  body: Element;
  baseHref: string | null;
  /** Where in the source reading stopped, if the page passed the limit. */
  cutAt: number | null;
}

/** Fills `starts` with the place in the source of each element that has a tag there. */
export function parseWhole(source: string, starts?: Map<Element, number>): WholePage {
  return new WholeReader(source, starts).read();
}

class WholeReader implements TokenizerCallbacks {
  readonly #source: string;
  readonly #starts: Map<Element, number> | undefined;
  readonly #isXhtml: boolean;
  readonly #tokenizer: Tokenizer;
  readonly #head = new TreeBuilder();
  readonly #body = new TreeBuilder();
  readonly #page: WholePage;
  #tree = this.#head;
  #tag = '';
  #start = 0;
  #attributes: Record<string, string> | null = null;
  #attributesInTag = 0;
  #attributeCount = 0;
  #name = '';
  #value = '';

  constructor(source: string, starts: Map<Element, number> | undefined) {
    this.#source = source;
    this.#starts = starts;
    this.#isXhtml = source.startsWith('<?xml');
    this.#tokenizer = new Tokenizer({ decodeEntities: false, recognizeSelfClosing: this.#isXhtml }, this);
    const html = createElement('html', NO_ATTRIBUTES, null);
    this.#head.root.tag = 'head';
    adopt(createElement('#document', NO_ATTRIBUTES, null), [html]);
    adopt(html, [this.#head.root, this.#body.root]);
    this.#page = { html, body: this.#body.root, baseHref: null, cutAt: null };
  }

  read(): WholePage {
    this.#tokenizer.write(this.#source);
    if (this.#page.cutAt === null) this.#tokenizer.end();
    return this.#page;
  }

  ontext(start: number, end: number): void {
    if (start < 0) return;
    const text = this.#source.slice(start, end);
    if (this.#tree.current === this.#head.root) {
      if (isBlank(text)) return;
      this.#tree = this.#body;
    }
    this.#tree.text(RAW_TEXT.has(this.#tree.current.tag) ? text : decoded(text, decodeHTML));
    this.#checkSize(end);
  }

  onopentagname(start: number, end: number): void {
    this.#tag = this.#source.slice(start, end).toLowerCase();
    this.#start = start;
    this.#attributes = null;
    this.#attributesInTag = 0;
  }

  onattribname(start: number, end: number): void {
    this.#name = this.#source.slice(start, end).toLowerCase();
    this.#value = '';
  }

  onattribdata(start: number, end: number): void {
    this.#value += this.#source.slice(start, end);
  }

  onattribend(): void {
    if (++this.#attributesInTag > MAX_ATTRIBUTES_PER_TAG) return;
    this.#attributeCount++;
    // A name that is a number would make V8 reserve room for all the numbers below it.
    if (/^\d+$/.test(this.#name)) return;
    this.#attributes ??= {};
    if (!Object.hasOwn(this.#attributes, this.#name))
      this.#attributes[this.#name] = decoded(this.#value, decodeHTMLAttribute);
  }

  onopentagend(end: number): void {
    const tag = this.#tag;
    const attributes = this.#attributes ?? NO_ATTRIBUTES;
    if (tag === 'base') this.#page.baseHref ??= attributes.href ?? null;
    if (tag === 'html') describe(this.#page.html, attributes);
    else if (tag === 'head') describe(this.#head.root, attributes);
    else {
      if (this.#tree.current === this.#head.root && !this.#belongsInHead(tag)) this.#tree = this.#body;
      if (tag === 'body') {
        this.#tree = this.#body;
        describe(this.#body.root, attributes);
      } else this.#open(tag, attributes);
    }
    this.#checkSize(end + 1);
  }

  onselfclosingtag(end: number): void {
    const closes = this.#isXhtml || this.#tree.inForeignContent || this.#tag === 'svg' || this.#tag === 'math';
    this.onopentagend(end);
    if (closes && this.#tree.isOpen(this.#tag)) this.#tree.close(this.#tag);
  }

  onclosetag(start: number, end: number): void {
    const tag = this.#source.slice(start, end).toLowerCase();
    if (tag === 'head') this.#tree = this.#body;
    else this.#tree.close(tag);
    this.#checkSize(end + 1);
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

  #belongsInHead(tag: string): boolean {
    return IN_HEAD.has(tag) || (tag === 'noscript' && this.#head.nodeCount > 0);
  }

  #open(tag: string, attributes: Attributes): void {
    // Browsers add one, so selectors copied from them name it.
    if (NEEDS_SECTION.has(tag) && this.#tree.current.tag === 'table') this.#tree.open('tbody', NO_ATTRIBUTES);
    const element = this.#tree.open(tag, attributes);
    if (element) this.#starts?.set(element, this.#start);
  }

  #checkSize(at: number): void {
    if (this.#head.nodeCount + this.#body.nodeCount + this.#attributeCount * ATTRIBUTE_WEIGHT < MAX_WHOLE_NODES) return;
    this.#page.cutAt ??= at;
    this.#tokenizer.pause();
  }
}

function describe(element: Element, attributes: Attributes): void {
  if (element.attributes === NO_ATTRIBUTES) element.attributes = attributes;
}
