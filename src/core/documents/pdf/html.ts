// A document's lines as headings, paragraphs, lists, code and tables.
import { escapeAttribute, escapeText } from 'entities/escape';
import { furnitureOf } from './furniture.ts';
import { type Bookmark, type Heading, headingsOf } from './headings.ts';
import { type Line, type Span, textOf } from './lines.ts';
import { markerOf, Paragraphs } from './paragraphs.ts';
import { charsIn, commonest, least } from './statistics.ts';
import { type Table, tableAt } from './tables.ts';

/** Past this share, monospace is the document's ordinary type, as in the text layer of a scan. */
const MOST_CODE = 0.9;
const MAX_LIST_DEPTH = 8;
const MAX_SPACES = 100;
const TITLE_PAGES = 2;

export const linkTo = (href: string, html = ''): string => `<a href="${escapeAttribute(href)}">${html}</a>`;
const inline = (spans: Span[]): string =>
  spans.map(({ text, href }) => (href ? linkTo(href, escapeText(text)) : escapeText(text))).join('');
function codeOf(lines: Line[]): string {
  const [first] = (lines[0] as Line).cells;
  const width = first ? (first.right - first.left) / textOf(first.spans).length || 1 : 1;
  const margin = least(lines, ({ left }) => left);
  const rows = lines.map(({ cells, y, size }, at) => {
    let end = margin;
    const parts = cells.map(({ spans, left, right }, column) => {
      const spaces = Math.max(column > 0 ? 1 : 0, Math.round((left - end) / width));
      end = right;
      return ' '.repeat(Math.min(MAX_SPACES, spaces)) + inline(spans);
    });
    return (y - (lines[at - 1]?.y ?? y) > 1.9 * size ? '\n' : '') + parts.join('');
  });
  return `<pre>${rows.join('\n')}</pre>`;
}

function withoutStart(spans: Span[], chars: number): Span[] {
  let left = chars;
  return spans.flatMap((span) => {
    const text = span.text.slice(left);
    left = Math.max(0, left - span.text.length);
    return text ? [{ ...span, text }] : [];
  });
}

export class Layout {
  readonly #lines: Line[];
  /** Headers and footers that stay, by the line that they came before. */
  readonly #asides = new Map<Line | undefined, Line[]>();
  readonly #headings: Map<Line, Heading>;
  readonly #paragraphs: Paragraphs;
  readonly #hasCode: boolean;
  readonly #lists: { tag: 'ul' | 'ol'; left: number; number?: number }[] = [];

  constructor(all: Line[], outline: Bookmark[]) {
    const prose = all.filter(({ isMono }) => !isMono);
    this.#hasCode = charsIn(prose) > (1 - MOST_CODE) * charsIn(all);
    const [bodySize = 0] = commonest(
      this.#hasCode ? prose : all,
      ({ size }) => size,
      ({ text }) => text.length,
    );
    const { dropped, kept } = furnitureOf(all, bodySize);
    this.#lines = [];
    let waiting: Line[] = [];
    for (const line of all.filter((each) => !dropped.has(each))) {
      (kept.has(line) ? waiting : this.#lines).push(line);
      if (kept.has(line) || waiting.length === 0) continue;
      this.#asides.set(line, waiting);
      waiting = [];
    }
    this.#asides.set(undefined, waiting);
    this.#headings = headingsOf(this.#lines, outline, bodySize);
    this.#paragraphs = new Paragraphs(this.#lines);
  }

  /** The first of the largest headings on the first page that has any. */
  get title(): string | undefined {
    const [firstPage = 0] = this.#lines.slice(0, 1).map(({ region }) => region.page);
    const early = this.#lines.filter((line) => line.region.page < firstPage + TITLE_PAGES && this.#headings.has(line));
    const [largest] = early
      .filter(({ region }) => region.page === early[0]?.region.page)
      .sort((a, b) => b.size - a.size);
    const heading = largest && this.#headings.get(largest);
    return heading && textOf(this.#join(early.filter((line) => this.#headings.get(line) === heading)));
  }

  *blocks(): Generator<string> {
    const lines = this.#lines;
    for (let at = 0; at < lines.length; ) {
      const [html, count] = this.#blockAt(at);
      const [first, ...rest] = lines.slice(at, at + count);
      yield this.#asidesBefore(first) + html + rest.map((line) => this.#asidesBefore(line)).join('');
      at += count;
    }
    yield this.#closeLists() + this.#asidesBefore(undefined);
  }

  #asidesBefore(line: Line | undefined): string {
    return (this.#asides.get(line) ?? []).map((aside) => `<p>${inline(this.#join([aside]))}</p>`).join('');
  }

  #join(lines: Line[]): Span[] {
    return this.#paragraphs.join(lines.map(({ cells }) => cells));
  }

  #isCode(line: Line): boolean {
    return this.#hasCode && line.isMono && !this.#headings.has(line);
  }

  #tableAt(at: number): Table | undefined {
    if (this.#isCode(this.#lines[at] as Line)) return undefined;
    return tableAt(this.#lines, at, (line) => !this.#headings.has(line) && !line.text.includes(' … '));
  }

  #takeWhile(start: number, belongs: (line: Line, taken: Line[]) => boolean): Line[] {
    const taken = this.#lines.slice(start, start + 1);
    for (let line = this.#lines[start + 1]; line && belongs(line, taken); line = this.#lines[start + taken.length])
      taken.push(line);
    return taken;
  }

  /** Its HTML, and how many lines it takes. */
  #blockAt(at: number): [string, number] {
    const first = this.#lines[at] as Line;
    const heading = this.#headings.get(first);
    if (heading) {
      const lines = this.#takeWhile(at, (line) => this.#headings.get(line) === heading);
      const tag = `h${Math.min(6, heading.level)}`;
      // Viewers open a file at the page that its fragment names.
      const html = `<${tag} id="page=${first.region.page}">${inline(this.#join(lines))}</${tag}>`;
      return [this.#closeLists() + html, lines.length];
    }
    const table = this.#tableAt(at);
    if (table) return [this.#closeLists() + this.#tableHtml(table), table.lines];
    if (this.#isCode(first)) {
      const lines = this.#takeWhile(at, (line, taken) => this.#isCode(line) && line.y > (taken.at(-1) as Line).y);
      return [this.#closeLists(first.left) + codeOf(lines), lines.length];
    }
    const lines = this.#takeWhile(
      at,
      (line, taken) =>
        !this.#headings.has(line) && this.#paragraphs.continues(taken, line) && !this.#tableAt(at + taken.length),
    );
    return [this.#paragraphHtml(first, this.#join(lines)), lines.length];
  }

  #tableHtml({ rows }: Table): string {
    const html = rows.map((row, at) => {
      const tag = at === 0 ? 'th' : 'td';
      const cells = row.map((cells) => inline(this.#paragraphs.join(cells.map((cell) => [cell]))));
      return `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join('')}</tr>`;
    });
    return `<table>${html.join('')}</table>`;
  }

  #paragraphHtml(first: Line, spans: Span[]): string {
    const marker = markerOf(first);
    if (!marker) return `${this.#closeLists(first.left - first.size / 2)}<p>${inline(spans)}</p>`;
    const { number, chars } = marker;
    const tag = number === undefined ? 'ul' : 'ol';
    const slack = 0.8 * first.size;
    let html = this.#closeLists(first.left + slack);
    const open = this.#lists.at(-1);
    const isSibling = open && (open.left > first.left - slack || this.#lists.length === MAX_LIST_DEPTH);
    if (isSibling && open.tag === tag && (number === undefined || number - 1 === open.number)) {
      open.number = number;
      html += '</li>';
    } else {
      if (isSibling) html += this.#closeLists(open.left);
      this.#lists.push({ tag, left: first.left, number });
      html += number === undefined ? '<ul>' : `<ol start="${number}">`;
    }
    return `${html}<li>${inline(withoutStart(spans, chars))}`;
  }

  /** Closes those that begin at `left` or further in. */
  #closeLists(left = Number.NEGATIVE_INFINITY): string {
    let html = '';
    while ((this.#lists.at(-1)?.left ?? Number.NaN) >= left) html += `</li></${this.#lists.pop()?.tag}>`;
    return html;
  }
}
