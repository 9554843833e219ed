// A page's text as runs: stretches of one font on one baseline, with their links and the values of form fields.

import type { PDFPageProxy, TextItem, TextStyle } from 'unpdf/pdfjs';
import { charsIn } from './statistics.ts';
import { cleanText, countUnmapped, hasRightToLeft, SQUARE, withBullet } from './writing-systems.ts';

const MAX_PAGE_RUNS = 50_000;
const MAX_PAGE_CHARS = 500_000;
const MAX_PAGE_LINKS = 1000;
/** No line is longer. */
const MAX_LINKED_CHARS = 1000;
const MAX_HREF_CHARS = 4096;
const FIELD_SIZE = 10;
/** A font with more than this share of unknown glyphs has no mapping, and its other letters are wrong too. */
const MOST_UNMAPPED = 0.1;

/** In points, as if its text ran from left to right, with `y` growing downwards. */
export interface Run {
  text: string;
  left: number;
  right: number;
  y: number;
  size: number;
  isMono?: boolean;
  href?: string;
}

interface PageText {
  /** One list for each direction in which text runs, the fullest first. */
  directions: Run[][];
  /** Those that lie on no words. */
  bareLinks: string[];
  isCut: boolean;
  /** It has no text, or most of it is in fonts with no mapping. */
  isMute: boolean;
}

type Rectangle = [number, number, number, number];
interface Annotation {
  subtype: string;
  rect: Rectangle;
  url?: string;
  unsafeUrl?: string;
  fieldType?: string;
  fieldValue?: string | string[] | null;
  exportValue?: string;
  buttonValue?: string;
  options?: { exportValue: string; displayValue: string }[];
  password?: boolean;
  hidden?: boolean;
  textContent?: string[];
}
interface Drawn {
  items: TextItem[];
  styles: Record<string, TextStyle>;
  isCut: boolean;
}

/** A point as seen by text that runs after so many quarter turns to the left. */
function turned(x: number, y: number, turns: number): [number, number] {
  if (turns === 0) return [x, -y];
  if (turns === 1) return [y, x];
  return turns === 2 ? [-x, y] : [-y, -x];
}

function boxOf([x1, y1, x2, y2]: Rectangle, turns: number): Record<'left' | 'right' | 'top' | 'bottom', number> {
  const [[a, b], [c, d]] = [turned(x1, y1, turns), turned(x2, y2, turns)];
  return { left: Math.min(a, c), right: Math.max(a, c), top: Math.min(b, d), bottom: Math.max(b, d) };
}

async function drawnOn(page: PDFPageProxy): Promise<Drawn> {
  const drawn: Drawn = { items: [], styles: {}, isCut: false };
  let chars = 0;
  // Ligatures are spelled out later: before right-to-left text is turned round, their letters would change places.
  const reader: ReadableStreamDefaultReader<Drawn> = page.streamTextContent({ disableNormalization: true }).getReader();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    Object.assign(drawn.styles, chunk.value.styles);
    for (const item of chunk.value.items) {
      if (!item.str.trim()) continue;
      drawn.items.push({ ...item, str: withBullet(item.str.slice(0, MAX_PAGE_CHARS - chars)) });
      chars += item.str.length;
      if (chars < MAX_PAGE_CHARS && drawn.items.length < MAX_PAGE_RUNS) continue;
      await reader.cancel(new Error('The page is too long.'));
      return { ...drawn, isCut: true };
    }
  }
  return drawn;
}

function unmappedFonts(items: TextItem[]): Set<string> {
  const isUnmapped = (ofFont: TextItem[]): boolean => {
    const text = ofFont.map(({ str }) => str).join('');
    const unknown = countUnmapped(text);
    return unknown >= 3 && unknown > MOST_UNMAPPED * text.length;
  };
  const byFont = [...Map.groupBy(items, ({ fontName }) => fontName)];
  return new Set(byFont.filter(([, ofFont]) => isUnmapped(ofFont)).map(([font]) => font));
}

function runsOf({ items, styles }: Drawn): Run[][] {
  const byTurns: Run[][] = [[], [], [], []];
  const unmapped = unmappedFonts(items);
  for (const { str, transform, width, height, fontName, dir } of items) {
    const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0] = transform as number[];
    const text = cleanText(str).trim();
    const size = Math.round(10 * Math.hypot(c, d)) / 10;
    const length = dir === 'ttb' ? height : width;
    if (!text || unmapped.has(fontName) || !(size > 0) || !Number.isFinite(x + y + size + length)) continue;
    const turns = (Math.round(Math.atan2(b, a) / (Math.PI / 2)) + (dir === 'ttb' ? 7 : 4)) % 4;
    const [left, baseline] = turned(x, y, turns);
    const isMono = styles[fontName]?.fontFamily === 'monospace' && !SQUARE.test(text);
    byTurns[turns]?.push({ text, left, right: left + length, y: baseline, size, isMono });
  }
  return byTurns;
}

function filledIn(field: Annotation): string {
  const { subtype, fieldType, fieldValue, options } = field;
  if (field.hidden || field.password) return '';
  if (subtype === 'FreeText') return field.textContent?.join(' ') ?? '';
  if (subtype !== 'Widget' || !fieldValue) return '';
  if (fieldType === 'Btn') return fieldValue === (field.exportValue ?? field.buttonValue) ? '☑' : '';
  const shown = (value: string): string =>
    options?.find(({ exportValue }) => exportValue === value)?.displayValue ?? value;
  return [fieldValue].flat().map(shown).join(', ');
}

function fieldRun(field: Annotation, turns: number): Run[] {
  const text = cleanText(filledIn(field).slice(0, MAX_PAGE_CHARS).replace(/\s+/g, ' ')).trim();
  const { left, right, top, bottom } = boxOf(field.rect, turns);
  const y = Math.min((top + bottom) / 2, top + FIELD_SIZE) + FIELD_SIZE / 3;
  return text ? [{ text, left: left + 2, right, y, size: FIELD_SIZE }] : [];
}

/** PDF.js gives `url` only for an absolute address. One with no scheme lies beside the document. */
function hrefOf({ subtype, url, unsafeUrl = '' }: Annotation): string | undefined {
  const href = url ?? (/^[^:#\\]+(?:#|$)/.test(unsafeUrl) ? unsafeUrl : undefined);
  return subtype === 'Link' && href && href.length <= MAX_HREF_CHARS ? href : undefined;
}

/** PDF.js does not say where each letter lies, so their widths are guessed. */
function placesOf({ text, left, right, isMono }: Run): number[] {
  const sums = [0];
  for (const char of text.split('')) {
    const width = SQUARE.test(char) ? 2 : /[ijlftrI.,:;()'/ -]/.test(char) ? 0.58 : /[A-Zmw]/.test(char) ? 1.4 : 1;
    sums.push((sums.at(-1) as number) + (isMono ? 1 : width));
  }
  const scale = (right - left) / (sums.at(-1) as number);
  const isBackwards = hasRightToLeft(text);
  return sums.map((sum) => (isBackwards ? right - sum * scale : left + sum * scale));
}

/** A link takes the words whose middle it covers. */
function linked(run: Run, href: string, left: number, right: number): Run[] {
  const { text } = run;
  const places = placesOf(run);
  const xAt = (at: number): number => places[at] as number;
  const words = [...text.matchAll(/[\u2e80-\u9fff]|[^\s\u2e80-\u9fff]+/g)].map(({ index, 0: word }) => ({
    start: index,
    end: index + (word.replace(/[,.;:]$/, '').length || 1),
  }));
  const covered = words.filter(({ start, end }) => {
    const middle = (xAt(start) + xAt(end)) / 2;
    return middle >= left && middle <= right;
  });
  const [first, last] = [covered[0], covered.at(-1)];
  if (!first || !last) return [run];
  const part = (from: number, to: number, more?: Partial<Run>): Run => {
    const [a, b] = [xAt(from), xAt(to)];
    return { ...run, ...more, text: text.slice(from, to), left: Math.min(a, b), right: Math.max(a, b) };
  };
  const parts = [part(0, first.start), part(first.start, last.end, { href }), part(last.end, text.length)];
  return parts.filter((each) => each.text);
}

/** Answers whether the link lies on any words. */
function attach(runs: Run[], href: string, { left, right, top, bottom }: ReturnType<typeof boxOf>): boolean {
  let isOnWords = false;
  for (let at = runs.length - 1; at >= 0; at--) {
    const run = runs[at] as Run;
    const middle = run.y - run.size / 4;
    if (middle < top || middle > bottom || run.href || run.text.length > MAX_LINKED_CHARS) continue;
    if (Math.min(right, run.right) - Math.max(left, run.left) < Math.min(run.size, run.right - run.left) / 2) continue;
    const parts = linked(run, href, left, right);
    runs.splice(at, 1, ...parts);
    isOnWords ||= parts.some((part) => part.href);
  }
  return isOnWords;
}

export async function readPageText(page: PDFPageProxy): Promise<PageText> {
  const drawn = await drawnOn(page);
  // Broken annotations are no reason to lose the words.
  const annotations: Annotation[] = await page.getAnnotations().catch(() => []);
  const byTurns = runsOf(drawn);
  const upright = (page.rotate / 90) % 4;
  for (const field of annotations.slice(0, MAX_PAGE_RUNS)) byTurns[upright]?.push(...fieldRun(field, upright));
  const bareLinks: string[] = [];
  for (const link of annotations.filter(hrefOf).slice(0, MAX_PAGE_LINKS)) {
    const href = hrefOf(link) as string;
    if (!byTurns.some((runs, turns) => attach(runs, href, boxOf(link.rect, turns)))) bareLinks.push(href);
  }
  const directions = byTurns.filter((runs) => runs.length > 0).sort((a, b) => charsIn(b) - charsIn(a));
  const drawnChars = drawn.items.reduce((sum, { str }) => sum + str.trim().length, 0);
  return { directions, bareLinks, isCut: drawn.isCut, isMute: charsIn(directions.flat()) <= drawnChars / 2 };
}
