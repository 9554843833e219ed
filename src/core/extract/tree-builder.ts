import {
  type Attributes,
  BLOCKS,
  createElement,
  type Element,
  HEADINGS,
  NO_ATTRIBUTES,
  setOf,
  TABLE_SECTIONS,
  VOID,
} from './tree.ts';

/** Past the first depth only tags that shape text still nest; past the second, none. Their text is kept. */
const WRAPPER_DEPTH = 96;
export const MAX_DEPTH = 128;
const SHAPES_TEXT = setOf('p a li ul ol pre code table tr td th h1 h2 h3 h4 h5 h6 svg template select');
/** Text joined across a comment or a stray tag takes this much of an element's memory. */
const JOINED_TEXT_WEIGHT = 0.25;
const MAX_TAGS_REMEMBERED = 500;
const TABLE_PARTS = setOf('caption thead tbody tfoot tr td th');
/** Their end tags close whatever is open inside them, where `</b>` would leave a paragraph open. */
const ENCLOSING = setOf('a button svg math template select noscript object video audio canvas label');

/** Nests tags much as a browser does, at a constant cost for each. */
export class TreeBuilder {
  readonly root = createElement('body', NO_ATTRIBUTES, null);
  nodeCount = 0;
  readonly #open: Element[] = [this.root];
  /** By depth: the depth of the innermost block. */
  readonly #blockDepths: number[] = [0];
  readonly #depthsByTag = new Map<string, number[]>();
  readonly #flattened = new Map<string, number>();

  get inForeignContent(): boolean {
    return this.isOpen('svg') || this.isOpen('math');
  }

  isOpen(tag: string): boolean {
    return this.#depthOf(tag) > 0;
  }

  text(text: string): void {
    const { children } = this.current;
    const last = children.length - 1;
    if (last < 0) this.current.children = [text];
    else if (typeof children[last] !== 'string') children.push(text);
    else {
      children[last] += text;
      this.nodeCount += JOINED_TEXT_WEIGHT;
    }
  }

  /** Null for a tag that makes no element. */
  open(tag: string, attributes: Attributes): Element | null {
    if (TABLE_PARTS.has(tag) && !this.isOpen('table')) {
      this.text(' ');
      return null;
    }
    this.#makeWayFor(tag);
    const depth = this.#open.length;
    if (VOID.has(tag)) return this.#append(tag, attributes);
    if (depth >= (SHAPES_TEXT.has(tag) ? MAX_DEPTH : WRAPPER_DEPTH)) {
      if (this.#flattened.size < MAX_TAGS_REMEMBERED) this.#flattened.set(tag, (this.#flattened.get(tag) ?? 0) + 1);
      if (BLOCKS.has(tag)) this.#endLine();
      return null;
    }
    this.#open.push(this.#append(tag, attributes));
    this.#blockDepths.push(BLOCKS.has(tag) ? depth : (this.#blockDepths[depth - 1] as number));
    const depths = this.#depthsByTag.get(tag);
    if (depths) depths.push(depth);
    else this.#depthsByTag.set(tag, [depth]);
    return this.current;
  }

  /** A stray end tag closes nothing, and none reaches out of a table. */
  close(tag: string): void {
    const flattened = this.#open.length >= WRAPPER_DEPTH && this.#flattened.get(tag);
    if (flattened) {
      this.#flattened.set(tag, flattened - 1);
      if (BLOCKS.has(tag)) this.#endLine();
      return;
    }
    const depth = HEADINGS.has(tag) ? this.#innermost(...HEADINGS) : this.#depthOf(tag);
    if (depth === 0 || (depth < this.#depthOf('table') && tag !== 'template')) {
      if (tag === 'p' || tag === 'br') this.#append(tag, NO_ATTRIBUTES);
      return;
    }
    const closesBlocks = BLOCKS.has(tag) || ENCLOSING.has(tag) || tag.includes('-');
    if (closesBlocks || depth > (this.#blockDepths[this.#open.length - 1] as number)) this.#closeFrom(depth);
  }

  get current(): Element {
    return this.#open[this.#open.length - 1] as Element;
  }

  #append(tag: string, attributes: Attributes): Element {
    const parent = this.current;
    const element = createElement(tag, attributes, parent);
    // A first push would reserve room for 17, and most elements have one child.
    if (parent.children.length === 0) parent.children = [element];
    else parent.children.push(element);
    this.nodeCount++;
    return element;
  }

  #endLine(): void {
    const last = this.current.children.at(-1);
    if (last !== undefined && (typeof last === 'string' || last.tag !== 'br')) this.#append('br', NO_ATTRIBUTES);
  }

  #makeWayFor(tag: string): void {
    if (tag === 'a' || tag === 'button') this.#closeWithin(this.#depthOf(tag), this.#depthOf('table'));
    if (!BLOCKS.has(tag)) return;
    this.#closeWithin(this.#depthOf('svg'), this.#depthOf('foreignobject'));
    if (this.isOpen('p'))
      this.#closeWithin(this.#depthOf('p'), this.#innermost('table', 'button', 'template', 'noscript'));
    if (tag === 'li') this.#closeWithin(this.#depthOf('li'), this.#innermost('ul', 'ol', 'menu', 'table'));
    else if (tag === 'dt' || tag === 'dd')
      this.#closeWithin(this.#innermost('dt', 'dd'), this.#innermost('dl', 'table'));
    else if (tag === 'td' || tag === 'th') this.#openCellsRow();
    else if (tag === 'tr') this.#closeFrom(this.#innermost('table', ...TABLE_SECTIONS) + 1);
    else if (TABLE_SECTIONS.has(tag)) this.#closeFrom(this.#depthOf('table') + 1);
    else if (HEADINGS.has(tag) && HEADINGS.has(this.current.tag)) this.#closeFrom(this.#open.length - 1);
  }

  #openCellsRow(): void {
    if (this.#depthOf('tr') > this.#depthOf('table')) this.#closeFrom(this.#depthOf('tr') + 1);
    else this.open('tr', NO_ATTRIBUTES);
  }

  #depthOf(tag: string): number {
    const depths = this.#depthsByTag.get(tag);
    return depths?.length ? (depths[depths.length - 1] as number) : 0;
  }

  #innermost(...tags: string[]): number {
    return tags.reduce((depth, tag) => Math.max(depth, this.#depthOf(tag)), 0);
  }

  #closeWithin(depth: number, scope: number): void {
    if (depth > scope) this.#closeFrom(depth);
  }

  #closeFrom(depth: number): void {
    while (this.#open.length > depth) {
      const { tag } = this.#open.pop() as Element;
      const depths = this.#depthsByTag.get(tag) as number[];
      depths.pop();
      if (depths.length === 0 && this.#depthsByTag.size > MAX_TAGS_REMEMBERED) this.#depthsByTag.delete(tag);
      this.#blockDepths.pop();
    }
    if (depth < WRAPPER_DEPTH && this.#flattened.size > 0) this.#flattened.clear();
  }
}
