import { codeOf, languageOf } from './code.ts';
import { escapeLineStart, fenceFor, markdownLine, plainLine, type Run, type Style } from './inline.ts';
import type { ReadingForm } from './main-content.ts';
import { MAX_OUTPUT_CHARS, Output } from './output.ts';
import { Paragraph } from './paragraph.ts';
import { isFieldRow, styleWithin } from './styles.ts';
import { marksAround } from './sup-sub.ts';
import { type Grid, gridOf, markdownTable, withoutBlanks } from './table.ts';
import { BLOCKS, type Element, HEADINGS, isElement, LISTS, type Node } from './tree.ts';
import type { UrlResolver } from './urls.ts';
import { addressOf } from './widgets/images.ts';

/** Told of each heading outside lists and quotes, with the line that it became and its plain text. */
export type HeadingListener = (line: string, text: string, anchor: string | undefined) => void;

/** Writes elements as Markdown or as plain text. */
export class Renderer {
  readonly output = new Output();
  readonly #paragraph = new Paragraph();
  /** Null for plain text, which has no addresses. */
  readonly #urls: UrlResolver | null;
  readonly #describesImages: boolean;
  readonly #onHeading: HeadingListener | undefined;
  /** In a heading or a cell, where blocks are only spaces. */
  #onOneLine = false;
  #formatted = 0;

  constructor(form: ReadingForm, urls: UrlResolver, onHeading?: HeadingListener) {
    this.#onHeading = onHeading;
    this.#urls = form === 'markdown' ? urls : null;
    this.#describesImages = form !== 'text';
  }

  write(element: Element): void {
    this.#node(element, {});
    this.#endBlock();
  }

  #node(node: Node, style: Style): void {
    if (this.output.room <= 0) return;
    if (!isElement(node)) this.#paragraph.text(node, style);
    else if (node.tag === 'br') this.#lineBreak();
    else if (!BLOCKS.has(node.tag)) this.#inline(node, style);
    else if (this.#onOneLine) this.#spaced(node, style);
    else {
      this.#endBlock();
      this.#block(node, style);
      this.#endBlock();
    }
  }

  #children(element: Element, style: Style): void {
    for (const child of element.children) this.#node(child, style);
  }

  #inline(element: Element, outer: Style): void {
    const { tag, attributes } = element;
    const style = this.#urls ? styleWithin(element, outer) : outer;
    if (tag === 'a') {
      const isSelfLink = attributes.href?.[0] === '#' && HEADINGS.has(element.parent?.tag ?? '');
      const href = isSelfLink ? undefined : this.#urls?.link(attributes.href);
      this.#children(element, href ? { ...style, href } : style);
    } else if (tag === 'img') this.#image(element, style);
    else if (tag === 'math') this.#formula(element, style);
    else if (tag === 'label') this.#spaced(element, style);
    else if (attributes.tick) this.#paragraph.text(`${attributes.tick} `, { verbatim: true });
    else {
      const isScript = tag === 'sup' || tag === 'sub';
      const marks = isScript ? marksAround(element, this.#paragraph.last, this.#urls !== null) : null;
      if (marks) this.#paragraph.text(marks[0], style);
      this.#children(element, style);
      if (marks) this.#paragraph.text(marks[1], style);
    }
  }

  /** One with no usable address still has its description. */
  #image(image: Element, style: Style): void {
    const { alt = '' } = image.attributes;
    const src = this.#urls?.image(addressOf(image));
    if (src) this.#paragraph.image(src, alt, style);
    else if (alt && this.#describesImages) this.#paragraph.text(` ${alt} `, style);
  }

  /** As GitHub writes maths. To any other parser it is code, so TeX can never be read as markup. */
  #formula(math: Element, style: Style): void {
    if (math.size === 0) return;
    if (math.attributes.display === 'block' && !this.#onOneLine) {
      this.#endBlock();
      this.#code(math, 'math');
      this.#endBlock();
      return;
    }
    if (this.#urls) this.#paragraph.text('$', style);
    this.#children(math, { ...style, code: true });
    if (this.#urls) this.#paragraph.text('$', style);
  }

  #spaced(element: Element, style: Style): void {
    this.#paragraph.text(' ', style);
    this.#children(element, style);
    this.#paragraph.text(' ', style);
  }

  #block(element: Element, style: Style): void {
    const { tag } = element;
    const grid = tag === 'table' ? gridOf(element) : null;
    if (grid) this.#table(grid, style);
    else if (HEADINGS.has(tag)) this.#heading(element, style);
    else if (LISTS.has(tag)) this.#list(element, style);
    else if (tag === 'pre') this.#code(element, languageOf(element));
    else if (tag === 'hr' && this.#urls) this.output.line('***');
    else if (tag === 'blockquote' && this.#urls) this.#indented('> ', '> ', element, style);
    else if (isFieldRow(element)) this.#asOneLine(element, style);
    else this.#children(element, this.#urls ? styleWithin(element, style) : style);
  }

  #indented(first: string, rest: string, element: Element, style: Style): void {
    this.output.indented(first, rest, () => {
      this.#children(element, style);
      this.#endBlock();
    });
  }

  #heading(element: Element, style: Style): void {
    this.#asOneLine(element, style);
    const runs = this.#paragraph.take()[0] ?? [];
    const text = this.#format(runs);
    if (!text) return;
    const line = this.#urls ? `${'#'.repeat(Number(element.tag[1]))} ${text.replace(/#$/, '\\#')}` : text;
    this.output.line(line);
    if (!this.output.isIndented) this.#onHeading?.(line, plainLine(runs), element.attributes.anchor);
  }

  #list(list: Element, style: Style): void {
    const { output } = this;
    const start = /^\d{1,8}$/.test(list.attributes.start ?? '') ? Number(list.attributes.start) : 1;
    const linesBefore = output.lineCount;
    let number = start;
    let indent = '';
    // Only a list that starts at 1 may follow a line of text directly.
    const hugsItem = list.parent?.tag === 'li' && start === 1 && output.inItemText;
    for (const child of list.children) {
      if (isElement(child) && child.tag === 'li') {
        const marker = list.tag === 'ol' ? `${number++}. ` : '- ';
        if (this.#endBlock()) output.gap();
        else if (indent ? output.lineCount > linesBefore : hugsItem) output.closeGap();
        indent = ' '.repeat(marker.length);
        this.#indented(marker, indent, child, style);
      } else if (isElement(child) && LISTS.has(child.tag) && indent) {
        // Editors put a nested list beside its item, not in it.
        output.indented(indent, indent, () => this.#node(child, style));
      } else {
        this.#node(child, style);
      }
    }
  }

  #code(pre: Element, language: string): void {
    const code = codeOf(pre);
    if (!code) return;
    const fence = this.#urls && fenceFor(code, 3);
    if (fence) this.output.line(fence + language);
    this.output.lines(code);
    if (fence) this.output.line(fence);
  }

  #table({ rows, hasHeader, strays }: Grid, style: Style): void {
    for (const stray of strays) this.#node(stray, style);
    this.#endBlock();
    const cells = rows.map((row) => row.map((cell) => (cell ? this.#lineOf(cell, style) : '')));
    const filled = withoutBlanks(cells);
    const keptHeader = hasHeader && cells[0]?.some(Boolean) === true;
    const lines = this.#urls ? markdownTable(filled, keptHeader) : filled.map((row) => row.join('\t').trimEnd());
    for (const line of lines) this.output.line(line);
  }

  #asOneLine(element: Element, style: Style): void {
    this.#onOneLine = true;
    this.#children(element, style);
    this.#onOneLine = false;
  }

  #lineOf(element: Element, style: Style): string {
    this.#asOneLine(element, style);
    return this.#format(this.#paragraph.take()[0] ?? []);
  }

  #format(runs: Run[]): string {
    // The cells of a table are held until its last, and a link around it is written in each.
    if (this.#formatted > MAX_OUTPUT_CHARS) return '';
    const line = (this.#urls ? markdownLine(runs) : plainLine(runs)).trim();
    this.#formatted += line.length;
    return line;
  }

  #lineBreak(): void {
    if (this.#onOneLine) this.#paragraph.text(' ', {});
    else if (this.#paragraph.atLineStart) this.#endBlock();
    else this.#paragraph.endLine();
  }

  /** Writes the paragraph, and says whether there was one. */
  #endBlock(): boolean {
    const lines = this.#paragraph.take();
    lines.forEach((runs, i) => {
      const text = this.#format(runs);
      this.output.line(this.#urls ? escapeLineStart(text) + (i < lines.length - 1 ? '  ' : '') : text);
    });
    this.output.gap();
    return lines.length > 0;
  }
}
