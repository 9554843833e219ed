// An xlsx file: each sheet that is shown, as a table under its name.
import { tidy } from '../../html/strings.ts';
import { MAX_HTML_CHARS } from '../reading.ts';
import { type Block, paragraphOf } from './blocks.ts';
import type { HtmlWriter } from './html-writer.ts';
import { LimitReached, MAX_SHEETS } from './limits.ts';
import { NumberFormats } from './number-formats.ts';
import { Package, Part } from './package.ts';
import { child, isTrue, within, type XmlNode } from './xml.ts';

/** Filled cells, and one for each row. */
const MAX_CELLS = 90_000;
/** A long sheet leaves this many for each that follows it. */
const CELLS_LEFT_A_SHEET = 1000;
const MAX_NAME_CHARS = 100;
/** Rows with one cell above a table are its title and remarks. */
const MAX_CAPTION_ROWS = 10;
/** Of the cells that the links of one sheet span. */
const MAX_LINKED_CELLS = 1_000_000;
const LINK_FORMULA = /^\s*HYPERLINK\(\s*"([^"]{1,2048})"\s*[,;)]/i;

interface Cell {
  text: string;
  /** Its text is the shared string with this index. */
  shared?: number;
  href?: string;
}

interface Sheet {
  name: string;
  part: Part;
  /** Only what is filled, by row and column. */
  rows: Map<number, Map<number, Cell>>;
}

/** Both from 1, or 0 where the reference does not say. */
function placeOf(reference = ''): { column: number; row: number } {
  const [, letters = '', digits] = /^\$?([A-Z]{1,3})\$?(\d{1,7})$/.exec(reference.toUpperCase()) ?? [];
  return {
    column: [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0),
    row: Number(digits ?? 0),
  };
}

const unescaped = (text: string): string =>
  text.replace(/_x([\dA-F]{4})_/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));

const stringOf = (node: XmlNode | undefined): string =>
  unescaped(
    within(node, ['t'])
      .map(({ text }) => text)
      .join(''),
  );

function cellOf(node: XmlNode, formats: NumberFormats): Cell | undefined {
  const { t: type = 'n', s: style } = node.attributes;
  const value = child(node, 'v')?.text || stringOf(child(node, 'is'));
  if (value.trim() === '') return undefined;
  if (type === 's') return { text: '', shared: Number(value) };
  if (type === 'b') return { text: isTrue(value) ? 'TRUE' : 'FALSE' };
  if (type === 'd') return { text: formats.date(value, style) };
  const text = type === 'n' ? formats.number(value, style) : type === 'str' ? unescaped(value) : value;
  return { text, href: LINK_FORMULA.exec(child(node, 'f')?.text ?? '')?.[1] };
}

class Workbook {
  readonly sheets: Sheet[] = [];
  /** The first limit that was reached. */
  limit: LimitReached | undefined;
  lacksResults = false;
  readonly #formats: NumberFormats;
  #cells = 0;
  #chars = 0;

  constructor(main: Part) {
    let countsFrom1904 = false;
    for (const { name, attributes } of main.trees('workbookPr', 'sheet')) {
      countsFrom1904 ||= isTrue(attributes.date1904);
      const part = name === 'sheet' && (attributes.state ?? 'visible') === 'visible' && main.byId(attributes['r:id']);
      if (!part) continue;
      if (this.sheets.length === MAX_SHEETS) this.limit ??= new LimitReached(`It has over ${MAX_SHEETS} sheets.`);
      else
        this.sheets.push({ name: tidy(unescaped(attributes.name ?? ''), MAX_NAME_CHARS) ?? '', part, rows: new Map() });
    }
    this.#formats = new NumberFormats(main.byType('styles'), countsFrom1904);
    const strings = main.byType('sharedStrings');
    for (const [index, sheet] of this.sheets.entries()) {
      const left = Math.min(CELLS_LEFT_A_SHEET * (this.sheets.length - index - 1), (MAX_CELLS - this.#cells) / 2);
      this.#upToLimit(() => this.#readSheet(sheet, MAX_CELLS - left));
    }
    // With an allowance of their own, since without them the cells that were read say nothing.
    if (strings) this.#upToLimit(() => this.#readStrings(new Part(new Package(main.file.zip), strings.name)));
  }

  #upToLimit(read: () => void): void {
    try {
      read();
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      this.limit ??= error;
    }
  }

  #readSheet({ name, part, rows }: Sheet, maxCells: number): void {
    let row = 0;
    let linkRoom = MAX_LINKED_CELLS;
    for (const node of part.trees('row', 'hyperlink')) {
      if (node.name === 'hyperlink') {
        const href = part.link(node.attributes['r:id'], node.attributes.location);
        const [from = placeOf(), to = from] = (node.attributes.ref ?? '').split(':', 2).map(placeOf);
        for (let y = from.row; href && y <= to.row && linkRoom-- > 0; y++)
          for (let x = from.column; rows.has(y) && x <= to.column && linkRoom-- > 0; x++) {
            const cell = rows.get(y)?.get(x);
            if (cell) cell.href = href;
          }
        continue;
      }
      row = Number(node.attributes.r) || row + 1;
      const cells = this.#cellsOf(node);
      if (cells.size === 0) continue;
      if (this.#cells + cells.size + 1 > maxCells)
        throw new LimitReached(`It has too many cells: the sheet "${name}" is left out from row ${row}.`);
      this.#cells += cells.size + 1;
      rows.set(row, cells);
      for (const { text, href = '' } of cells.values()) this.#count(text.length + href.length);
    }
  }

  #cellsOf(row: XmlNode): Map<number, Cell> {
    const cells = new Map<number, Cell>();
    let column = 0;
    for (const node of within(row, ['c'])) {
      column = placeOf(node.attributes.r).column || column + 1;
      const cell = cellOf(node, this.#formats);
      if (cell) cells.set(column, cell);
      // Only a text can be an empty result.
      else if (node.attributes.t !== 'str' && child(node, 'f')) this.lacksResults = true;
    }
    return cells;
  }

  /** After the sheets, so that only the strings that they use are kept. */
  #readStrings(part: Part): void {
    const cells = this.sheets.flatMap(({ rows }) => [...rows.values()].flatMap((row) => [...row.values()]));
    const waiting = Map.groupBy(cells, ({ shared }) => shared);
    waiting.delete(undefined);
    let index = 0;
    for (const node of part.trees('si')) {
      const users = waiting.get(index);
      waiting.delete(index++);
      const text = users ? stringOf(node) : '';
      for (const cell of users ?? []) cell.text = text;
      this.#count(text.length);
      // A short table is read to its end, where its checksum is.
      if (waiting.size === 0 && index > MAX_CELLS) return;
    }
  }

  #count(chars: number): void {
    this.#chars += chars;
    if (this.#chars > MAX_HTML_CHARS) throw new LimitReached(`Its text is over ${MAX_HTML_CHARS} characters.`);
  }
}

function writeSheet(sheet: Sheet, writer: HtmlWriter): void {
  const rows = [...sheet.rows]
    .sort(([a], [b]) => a - b)
    .map(([, cells]) => [...cells].filter(([, { text }]) => /\S/.test(text)))
    .filter((cells) => cells.length > 0);
  if (rows.length === 0) return;
  writer.add({ kind: 'heading', level: 1, spans: [{ text: sheet.name }] });
  const firstWide = rows.findIndex((cells) => cells.length > 1);
  const captions = rows.splice(0, firstWide > MAX_CAPTION_ROWS ? 0 : Math.max(0, firstWide));
  for (const [, { text, href }] of captions.flat()) writer.add(paragraphOf(text, { href }));
  // Only columns that hold something, however far apart.
  const columns = [...new Set(rows.flat().map(([column]) => column))].sort((a, b) => a - b);
  const places = new Map(columns.map((column, place) => [column, place]));
  for (const [index, row] of rows.entries()) {
    const sparse = new Array<Block[] | undefined>(index === 0 ? columns.length : 0);
    for (const [column, { text, href }] of row) sparse[places.get(column) ?? 0] = [paragraphOf(text, { href })];
    writer.add({ kind: 'row', table: sheet, cells: Array.from(sparse, (cell) => cell ?? []) });
  }
}

export function readWorkbook(main: Part, writer: HtmlWriter): void {
  const { sheets, limit, lacksResults } = new Workbook(main);
  if (lacksResults) writer.lack = 'Some formulas have no saved result. Save it in Excel to have those read.';
  // A sheet's name is no title for the file.
  writer.title = '';
  for (const sheet of sheets) writeSheet(sheet, writer);
  if (limit) throw limit;
}
