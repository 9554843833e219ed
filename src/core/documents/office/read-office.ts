import type { DocumentReading } from '../reading.ts';
import type { OfficeKind } from './detect.ts';
import { HtmlWriter } from './html-writer.ts';
import { LimitReached } from './limits.ts';
import { Package, type Part } from './package.ts';
import { readSlides } from './slides.ts';
import { readWord } from './word.ts';
import { readWorkbook } from './workbook.ts';
import { Zip } from './zip.ts';

const READERS = { docx: readWord, pptx: readSlides, xlsx: readWorkbook };
/** What programs fill in when the author has not. */
const STOCK_TITLE =
  /^(?:PowerPoint[ -]Pr\S+|Pr\S+ (?:de |do |di )?PowerPoint|PowerPoint (?:演示文稿|プレゼンテーション)|PptxGenJS Presentation|Slide 1|Word Document|Untitled(?: \w+)?|)$/i;

function titleOf(root: Part): string | undefined {
  const [title] = root.byType('core-properties')?.trees('title') ?? [];
  return title && !STOCK_TITLE.test(title.text.trim()) ? title.text : undefined;
}

/** Throws if the file is damaged. */
export function readOffice(kind: OfficeKind, bytes: Uint8Array): DocumentReading {
  const writer = new HtmlWriter();
  let title: string | undefined;
  try {
    const { root } = new Package(new Zip(bytes));
    const main = root.byType('officeDocument');
    if (!main) throw new Error('its main part is missing.');
    if (main.name.endsWith('.bin'))
      return { noText: 'unsupported-type', detail: 'It is a binary workbook. Save it as .xlsx to have it read.' };
    title = titleOf(root);
    READERS[kind](main, writer);
    if (writer.lack && !writer.hasText) return { noText: 'unsupported-type', detail: writer.lack };
    return { html: writer.page(title), cut: writer.lack };
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    if (!writer.hasText) return { noText: 'too-large', detail: error.message };
    return { html: writer.page(title), cut: `Only part of it was read. ${error.message}` };
  }
}
