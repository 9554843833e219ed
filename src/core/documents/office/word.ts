// A docx file, as it reads with every tracked change accepted.
import { type Block, hasText, type Look, paragraphOf, plainOf, type Span } from './blocks.ts';
import { descriptionOf, diagramOf, formulaOf, linkIn } from './drawing.ts';
import type { HtmlWriter } from './html-writer.ts';
import type { Part } from './package.ts';
import { drawnIn, symbolOf } from './symbols.ts';
import { WordFields } from './word-fields.ts';
import { WordNumbering } from './word-numbering.ts';
import { type RunFormat, WordStyles } from './word-styles.ts';
import { child, valueAt, within, type XmlNode } from './xml.ts';

/** Word's own limit. */
const MAX_COLUMNS = 63;
/** Paragraphs whose ends were deleted are joined up to this many spans. */
const MAX_CARRIED_SPANS = 1000;
const IMPORTED = 'It holds text in another format, which Word imports on opening. Save it in Word to have that read.';
const REMOVED = ['del', 'moveFrom'];
const CHARACTERS = new Map(Object.entries({ tab: '\t', ptab: '\t', cr: '\n', noBreakHyphen: '-' }));

/** What the body and its notes share. */
interface Shared {
  styles: WordStyles;
  numbering: WordNumbering;
  /** By kind and id, such as `footnote 2`. Both kinds are numbered as one series. */
  noteNumbers: Map<string, number>;
  title?: string;
}

/** A paragraph's own text, and the boxes and diagrams that are anchored in it. */
interface Line {
  spans: Span[];
  floats: Block[][];
}

export function readWord(main: Part, writer: HtmlWriter): void {
  const shared: Shared = {
    styles: new WordStyles(main.byType('styles')),
    numbering: new WordNumbering(main.byType('numbering')),
    noteNumbers: new Map(),
  };
  const body = new Story(main, shared);
  const prompts = new WeakSet<XmlNode>();
  const isLeftOut = (box: XmlNode | undefined): boolean =>
    box !== undefined && (prompts.has(box) || REMOVED.includes(box.name) || isLeftOut(box.parent));
  // Row by row, since one table or content control may hold the whole document.
  for (const node of main.trees('p', 'tr', 'sdtPr', 'altChunk')) {
    if (node.name === 'altChunk' || (node.name === 'tr' && within(node, ['altChunk']).length > 0))
      writer.lack = IMPORTED;
    if (node.parent && child(node, 'showingPlcHdr')) prompts.add(node.parent);
    if (isLeftOut(node.parent)) continue;
    const blocks = body.blocksOf(node);
    writer.title = shared.title ?? writer.title;
    for (const block of blocks) writer.add(block);
  }
  for (const block of [...body.rest(), ...notesOf(main, shared)]) writer.add(block);
}

function notesOf(main: Part, shared: Shared): Block[] {
  const notes: Block[][] = [];
  for (const kind of shared.noteNumbers.size > 0 ? ['footnote', 'endnote'] : []) {
    const part = main.byType(`${kind}s`);
    if (!part) continue;
    for (const note of part.trees(kind)) {
      const number = shared.noteNumbers.get(`${kind} ${note.attributes.id}`);
      if (number === undefined) continue;
      const blocks = new Story(part, shared).blocksIn(note);
      const [first] = blocks;
      if (first && first.kind !== 'row') first.spans.unshift({ text: `[${number}] ` });
      else blocks.unshift(paragraphOf(`[${number}]`));
      notes[number] = main.file.hold(blocks);
    }
  }
  return notes.length > 0 ? [{ kind: 'rule', spans: [] }, ...notes.flat()] : [];
}

/** A content control that nobody has filled in shows a prompt. */
const isUnread = (node: XmlNode): boolean =>
  REMOVED.includes(node.name) || (node.name === 'sdt' && child(node, 'sdtPr', 'showingPlcHdr') !== undefined);

const tableOf = ({ parent }: XmlNode): XmlNode | undefined =>
  !parent || parent.name === 'tbl' ? parent : tableOf(parent);

const emptyCells = (count: number): Block[][] => Array.from({ length: Math.min(count || 0, MAX_COLUMNS) }, () => []);

/** One flow of text: the body, a note or a text box. */
class Story {
  readonly #part: Part;
  readonly #shared: Shared;
  readonly #fields = new WordFields();
  #carried: Span[] = [];

  constructor(part: Part, shared: Shared) {
    this.#part = part;
    this.#shared = shared;
  }

  blocksOf(node: XmlNode): Block[] {
    if (node.name === 'p') return this.#paragraph(node);
    if (node.name === 'tr') return [...this.rest(), ...this.#row(node)];
    return isUnread(node) ? [] : node.children.flatMap((each) => this.blocksOf(each));
  }

  blocksIn(box: XmlNode): Block[] {
    return [...this.blocksOf(box), ...this.rest()];
  }

  /** Text that was to be joined to a paragraph that never came. */
  rest(): Block[] {
    return this.#carried.length > 0 ? [{ kind: 'paragraph', spans: this.#carried.splice(0) }] : [];
  }

  #row(row: XmlNode): Block[] {
    if (child(row, 'trPr', 'del')) return [];
    const cells = emptyCells(Number(valueAt(row, 'trPr', 'gridBefore')));
    for (const cell of within(row, ['tc'])) {
      const merge = child(cell, 'tcPr', 'vMerge') ?? child(cell, 'tcPr', 'hMerge');
      const blocks = this.blocksIn(cell);
      cells.push(merge && merge.attributes.val !== 'restart' ? [] : blocks);
      if (cells.length < MAX_COLUMNS) cells.push(...emptyCells(Number(valueAt(cell, 'tcPr', 'gridSpan')) - 1));
    }
    return [{ kind: 'row', cells, table: tableOf(row) }];
  }

  #paragraph(node: XmlNode): Block[] {
    const shared = this.#shared;
    const properties = child(node, 'pPr');
    const { role, outline, list, listLevel, isHidden } = shared.styles.ofParagraph(properties);
    const line: Line = { spans: this.#carried.splice(0), floats: [] };
    this.#inline(node, { isHidden }, line);
    const { spans } = line;
    const floats = line.floats.flat();
    const end = child(properties, 'rPr');
    const hasNoEnd = REMOVED.some((name) => child(end, name)) || (shared.styles.ofRun(end).isHidden && !hasText(spans));
    if (hasNoEnd && spans.length < MAX_CARRIED_SPANS) {
      this.#carried = spans;
      return floats;
    }
    // It repeats the headings, with page numbers that depend on the program.
    if (role === 'contents') return floats;
    const mark = shared.numbering.next(list, listLevel, valueAt(properties, 'pStyle'));
    if (role === 'title' || outline !== undefined) {
      if (role === 'title' && hasText(spans)) shared.title ??= plainOf(spans);
      if (mark?.label && hasText(spans)) spans.unshift({ text: `${mark.label} ` });
      return [{ kind: 'heading', level: (outline ?? 0) + 1, spans }, ...floats];
    }
    if (mark) return [{ kind: 'item', level: mark.level, number: mark.number, spans }, ...floats];
    return [{ kind: role ?? 'paragraph', spans }, ...floats];
  }

  #inline(parent: XmlNode, format: RunFormat, line: Line): void {
    const fields = this.#fields;
    for (const node of parent.children) {
      const { name, attributes } = node;
      if (name === 'pPr' || name === 'rPr' || isUnread(node)) continue;
      if (name === 'r') this.#inline(node, { ...format, ...this.#shared.styles.ofRun(child(node, 'rPr')) }, line);
      else if (name === 'hyperlink')
        this.#inline(node, { ...format, href: this.#part.link(attributes['r:id'], attributes.anchor) }, line);
      else if (name === 'fldChar')
        this.#write(fields.mark(attributes.fldCharType, child(node, 'ffData')), format, line);
      else if (name === 'instrText') fields.instruct(node.text);
      else if (name === 'fldSimple') {
        fields.mark('begin');
        fields.instruct(attributes.instr ?? '');
        fields.mark('separate');
        this.#inline(node, format, line);
        this.#write(fields.mark('end'), format, line);
      } else if (!this.#content(node, format, line)) this.#inline(node, format, line);
    }
  }

  #shows(format: RunFormat): boolean {
    return !format.isHidden && this.#fields.showsText;
  }

  #write(text: string, format: RunFormat, line: Line, look: Look = format): void {
    if (text && this.#shows(format)) line.spans.push({ ...look, href: look.href ?? this.#fields.href, text });
  }

  /** False for an element that may only hold some. */
  #content(node: XmlNode, format: RunFormat, line: Line): boolean {
    const { name, attributes } = node;
    const isShown = this.#shows(format);
    const write = (text: string, look?: Look): void => this.#write(text, format, line, look);
    if (name === 't') write(drawnIn(node.text.replace(/[\r\n]/g, ' '), format.font));
    else if (name === 'br') write(attributes.type === 'page' || attributes.type === 'column' ? ' ' : '\n');
    else if (CHARACTERS.has(name)) write(CHARACTERS.get(name) ?? '');
    else if (name === 'sym' || name === 'symEx')
      write(symbolOf(Number.parseInt(attributes.char ?? '', 16), attributes.font ?? format.font));
    else if (name === 'oMath') write(formulaOf(node));
    else if (name === 'docPr') {
      const description = descriptionOf(node);
      write(description && ` ${description} `, { href: linkIn(node, this.#part) ?? format.href });
    } else if (name === 'footnoteReference' || name === 'endnoteReference') {
      if (isShown) write(`[${this.#numberOf(`${name.replace('Reference', '')} ${attributes.id}`)}]`, {});
    } else if (name === 'txbxContent') {
      if (isShown) line.floats.push(new Story(this.#part, this.#shared).blocksIn(node));
    } else if (name === 'relIds') {
      if (isShown) line.floats.push(diagramOf(node, this.#part));
    } else return false;
    return true;
  }

  #numberOf(note: string): number {
    const numbers = this.#shared.noteNumbers;
    if (!numbers.has(note)) numbers.set(note, numbers.size + 1);
    return numbers.get(note) ?? 0;
  }
}
