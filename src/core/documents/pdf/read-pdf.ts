import { Buffer } from 'node:buffer';
import { escapeText } from 'entities/escape';
import type { PDFDocumentProxy } from 'unpdf/pdfjs';
import { type DocumentReading, MAX_HTML_CHARS } from '../reading.ts';
import { describe, outlineOf } from './about.ts';
import type { Bookmark } from './headings.ts';
import { Layout, linkTo } from './html.ts';
import { type Line, linesOf } from './lines.ts';
import { MAX_PARSED_BYTES, MAX_RATIO, MAX_STREAM_BYTES, Meter } from './meter.ts';
import { loadPdfJs } from './open.ts';
import { readPageText } from './runs.ts';

export const MAX_PAGES = 2000;
/** Stretches of text, which are all held until the last page is read. */
const MAX_CELLS = 120_000;
const MAX_BARE_LINKS = 1000;
/** PDF.js keeps every font and object that it has read, until it is told to let go. */
const PAGES_A_CLEANUP = 100;
const MAX_PAGES_NAMED = 10;
const inMib = (bytes: number): string => `${bytes / 1024 / 1024} MiB`;
const TOO_PACKED = `It unpacks to more than is read: ${inMib(MAX_STREAM_BYTES)} or ${MAX_RATIO} times its size a stream, and ${inMib(MAX_PARSED_BYTES)} of drawing in all.`;
const MUTE = 'gave little or no text: blank, scanned, or in fonts that do not say which letters they draw.';

interface Contents {
  title?: string;
  language?: string;
  outline: Bookmark[];
  lines: Line[];
  bareLinks: Set<string>;
  /** Pages that were not read to their end. */
  lost: number[];
  /** Pages that gave little or none of what they may show. */
  mute: number[];
  /** Why the last pages were left. */
  cut?: string;
}

async function addPage(pdf: PDFDocumentProxy, number: number, contents: Contents): Promise<Line[]> {
  const page = await pdf.getPage(number);
  try {
    const { directions, bareLinks, isCut, isMute } = await readPageText(page);
    if (isCut) contents.lost.push(number);
    if (isMute) contents.mute.push(number);
    for (const href of bareLinks) if (contents.bareLinks.size < MAX_BARE_LINKS) contents.bareLinks.add(href);
    return directions.flatMap((runs) => linesOf(runs, number));
  } finally {
    page.cleanup();
  }
}

async function readPages(pdf: PDFDocumentProxy, meter: Meter): Promise<Contents> {
  const about = await meter.step(() => describe(pdf));
  const contents: Contents = { ...about, outline: [], lines: [], bareLinks: new Set(), lost: [], mute: [] };
  let [chars, cells] = [0, 0];
  for (let number = 1; number <= pdf.numPages; number++) {
    if (number > MAX_PAGES || meter.isSpent || chars > MAX_HTML_CHARS || cells > MAX_CELLS) {
      const why = meter.isSpent ? TOO_PACKED : number > MAX_PAGES ? '' : 'They hold as much text as is read.';
      contents.cut = `Only its first ${number - 1} pages of ${pdf.numPages} were read. ${why}`.trim();
      break;
    }
    const { refusals } = meter;
    const lines = await meter.step(() => addPage(pdf, number, contents)).catch(() => undefined);
    if (!lines || meter.refusals > refusals) contents.lost.push(number);
    for (const line of lines ?? []) {
      contents.lines.push(line);
      chars += Buffer.byteLength(line.text);
      cells += line.cells.length;
    }
    if (number % PAGES_A_CLEANUP === 0) await pdf.cleanup();
  }
  return { ...contents, outline: await meter.step(() => outlineOf(pdf)) };
}

function named(pages: number[]): string {
  const more = pages.length > MAX_PAGES_NAMED ? ` and ${pages.length - MAX_PAGES_NAMED} more` : '';
  return `${pages.length > 1 ? 'Pages' : 'Page'} ${pages.slice(0, MAX_PAGES_NAMED).join(', ')}${more}`;
}

function lossOf(lost: number[], meter: Meter): string | undefined {
  const pages = [...new Set(lost)];
  const why = meter.refusals > 0 && !meter.isSpent ? ` ${TOO_PACKED}` : '';
  return pages.length > 0 ? `${named(pages)} could not be read in full.${why}` : undefined;
}

function readingOf(contents: Contents, meter: Meter): DocumentReading {
  const { lines, outline, language, bareLinks, lost } = contents;
  const mute = contents.mute.filter((page) => !lost.includes(page));
  const notes = [contents.cut, lossOf(lost, meter), mute.length > 0 && `${named(mute)} ${MUTE}`];
  if (lines.length === 0) {
    if (meter.refusals > 0) return { noText: 'too-large', detail: TOO_PACKED };
    if (lost.length > 0) return { noText: 'damaged', detail: `${lossOf(lost, meter)} No other has text.` };
    return {
      noText: 'no-text-layer',
      detail: 'It holds only pictures, or fonts that do not say which letters they draw.',
    };
  }
  const layout = new Layout(lines, outline);
  const title = contents.title ?? layout.title;
  const head = `${language ? `<html lang="${language}">` : ''}${title ? `<title>${escapeText(title)}</title>` : ''}`;
  const parts = [`<!doctype html>${head}<body><main>`];
  // In bytes, since that is how the reader of pages counts.
  let room = MAX_HTML_CHARS - Buffer.byteLength(parts.join(''));
  for (const block of [...layout.blocks(), ...[...bareLinks].map((href) => linkTo(href))]) {
    const left = room;
    room -= Buffer.byteLength(block) + 1;
    parts.push(
      room >= 0
        ? block
        : Buffer.from(block)
            .toString('utf8', 0, Math.max(0, left - 1))
            .replace(/<[^>]*$|\ufffd$/, ''),
    );
    if (room >= 0) continue;
    notes.push(`Its text was cut at ${MAX_HTML_CHARS} bytes.`);
    break;
  }
  return { html: parts.join('\n'), cut: notes.filter(Boolean).join(' ') || undefined };
}

/** It may use up `bytes`. Throws if the file is damaged. */
export async function readPdf(bytes: Uint8Array): Promise<DocumentReading> {
  const open = await loadPdfJs();
  const meter = new Meter();
  const task = open(bytes);
  let contents: Contents;
  try {
    contents = await readPages(await meter.step(() => task.promise), meter);
  } catch (error) {
    if (meter.refusals > 0) return { noText: 'too-large', detail: TOO_PACKED };
    if (error instanceof Error && (error.name === 'PasswordException' || /encryption/.test(error.message)))
      return { noText: 'encrypted', detail: 'It cannot be opened without a password or a key.' };
    throw error;
  } finally {
    await task.destroy();
  }
  return readingOf(contents, meter);
}
