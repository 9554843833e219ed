import { escapeAttribute, escapeText } from 'entities/escape';
import { clip, tidy } from '../../html/strings.ts';
import { MAX_HTML_CHARS } from '../reading.ts';
import { type Block, flattened, hasText, type Item, joined, plainOf, type Row, type Span } from './blocks.ts';
import { LimitReached, MAX_HTML_ELEMENTS } from './limits.ts';
import { UNKNOWN_SYMBOL } from './symbols.ts';

const MAX_TITLE_CHARS = 300;
/** Leaves room for the title, and for the tags that are still open. */
const MAX_BODY_CHARS = MAX_HTML_CHARS - 5000;
const SLICE_CHARS = 4096;
const MAX_HREF_CHARS = 2048;
/** A path on the author's disk or a place in the file is no link. */
const NO_LINK = /^(?:#|\\\\|(?!https?:|ftps?:|mailto:|tel:)[a-z][\w+.-]*:)/i;
/** Controls and soft hyphens. */
const UNSHOWN = /(?![\t\n])[\p{Cc}\u00AD]/gu;
/** Those of symbol fonts that no reader knew. Leaving one out could join two figures. */
const PRIVATE_SYMBOL = /[\uF000-\uF0FF]/g;

interface OpenList {
  tag: 'ul' | 'ol';
  level: number;
  next: number | undefined;
}

/** Writes blocks as a page, and throws `LimitReached` when that is full. */
export class HtmlWriter {
  /** The first heading, unless a reader knows better. */
  title: string | undefined;
  hasText = false;
  /** Says what the file shows in its own program, but does not hold in a form that is read. */
  lack: string | undefined;
  readonly #pieces: string[] = [];
  readonly #lists: OpenList[] = [];
  /** What the last block left open for the next. */
  #open: 'table' | 'pre' | 'blockquote' | undefined;
  #table: unknown;
  #chars = 0;
  #elements = 0;

  add(block: Block): void {
    if (block.kind === 'row') this.#row(block);
    else if (block.kind === 'code') {
      this.#enter('pre');
      this.#text(`${plainOf(block.spans)}\n`, '\n');
    } else if (block.kind === 'rule') {
      this.#enter(undefined);
      if (this.hasText) this.#start('hr');
    } else if (!hasText(block.spans)) return;
    else if (block.kind === 'item') this.#item(block);
    else if (block.kind === 'heading') {
      this.#enter(undefined);
      this.title ??= plainOf(block.spans);
      const spans = block.spans.map((span) => ({ ...span, bold: false, italic: false }));
      this.#element(`h${Math.min(block.level, 6)}`, spans);
    } else {
      this.#enter(block.kind === 'quote' ? 'blockquote' : undefined);
      this.#element('p', block.spans);
    }
  }

  page(ownTitle: string | undefined): string {
    this.#enter(undefined);
    const title = tidy(ownTitle ?? this.title ?? null, MAX_TITLE_CHARS);
    return `<!doctype html>${title ? `<title>${escapeText(title)}</title>` : ''}<body>${this.#pieces.join('')}`;
  }

  #row({ cells, table }: Row): void {
    const isHeader = this.#open !== 'table' || this.#table !== table;
    // Until a table has begun, a row may be its caption, or a frame that lays out the page.
    if (isHeader && (cells.filter(isFilled).length === 0 || cells.length === 1 || cells.some(laysOut))) {
      for (const cell of cells) for (const block of cell) this.add(block);
      return;
    }
    const used = cells.slice(0, isHeader ? undefined : cells.findLastIndex(isFilled) + 1);
    if (used.length === 0) return;
    if (isHeader) this.#enter(undefined);
    this.#enter('table');
    this.#table = table;
    this.#start('tr');
    for (const cell of used) {
      const spans = flattened(cell);
      this.#element(isHeader ? 'th' : 'td', isHeader ? spans.map((span) => ({ ...span, bold: false })) : spans);
    }
    this.#end('tr');
  }

  #item({ spans, level, number }: Item): void {
    if (this.#open) this.#enter(undefined);
    const tag = number === undefined ? 'ul' : 'ol';
    const lists = this.#lists;
    const ends = (list: OpenList): boolean => list.level > level || (list.level === level && list.next !== number);
    for (let list = lists.at(-1); list && ends(list); list = lists.at(-1)) this.#endList();
    if (lists.at(-1)?.level === level) {
      lists.pop();
      this.#end('li');
    } else this.#start(tag, number === undefined || number === 1 ? '' : ` start="${number}"`);
    lists.push({ tag, level, next: number === undefined ? undefined : number + 1 });
    this.#start('li');
    this.#spans(spans);
  }

  #endList(): void {
    this.#end('li');
    this.#end(this.#lists.pop()?.tag ?? 'ul');
  }

  #enter(box: 'table' | 'pre' | 'blockquote' | undefined): void {
    while (this.#lists.length > 0) this.#endList();
    if (this.#open === box) return;
    if (this.#open) this.#end(this.#open);
    this.#open = box;
    if (box) this.#start(box);
  }

  #element(tag: string, spans: Span[]): void {
    this.#start(tag);
    this.#spans(spans);
    this.#end(tag);
  }

  #spans(spans: Span[]): void {
    for (const { text, href = '', bold, italic, struck, code, script } of joined(spans)) {
      const isLink = href !== '' && href.length <= MAX_HREF_CHARS && !NO_LINK.test(href.trim());
      const marks = /\S/.test(text) ? [bold && 'b', italic && 'i', struck && 's', script, code && 'code'] : [];
      const tags = [isLink && 'a', ...marks].filter((tag) => typeof tag === 'string');
      for (const tag of tags) this.#start(tag, tag === 'a' ? ` href="${escapeAttribute(href)}"` : '');
      this.#text(text, '<br>');
      for (const tag of tags.reverse()) this.#end(tag);
    }
  }

  /** In slices, so that a long text fills the page before it is cut. */
  #text(text: string, lineBreak: string): void {
    for (let rest = text; rest !== ''; ) {
      const slice = clip(rest, SLICE_CHARS);
      rest = rest.slice(slice.length);
      const lines = escapeText(slice.replace(UNSHOWN, '').replace(PRIVATE_SYMBOL, UNKNOWN_SYMBOL)).split('\n');
      this.#write(lines.join(lineBreak), lineBreak === '\n' ? 0 : lines.length - 1);
      this.hasText ||= /\S/.test(slice);
    }
  }

  #start(tag: string, attributes = ''): void {
    this.#write(`<${tag}${attributes}>`, 1);
  }

  #end(tag: string): void {
    this.#chars += tag.length + 3;
    this.#pieces.push(`</${tag}>`);
  }

  #write(html: string, elements: number): void {
    this.#chars += html.length;
    this.#elements += elements;
    if (this.#chars > MAX_BODY_CHARS) throw new LimitReached(`Its text is over ${MAX_HTML_CHARS} characters of HTML.`);
    if (this.#elements > MAX_HTML_ELEMENTS)
      throw new LimitReached(`It has over ${MAX_HTML_ELEMENTS} paragraphs, cells and marks.`);
    this.#pieces.push(html);
  }
}

const isFilled = (cell: Block[]): boolean => cell.some((block) => block.kind === 'row' || hasText(block.spans));

const laysOut = (cell: Block[]): boolean =>
  cell.some(
    ({ kind }) => kind === 'row' || (kind === 'heading' && cell.filter((block) => isFilled([block])).length > 1),
  );
