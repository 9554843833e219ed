import { messageOf } from '../crawl/errors.ts';
import type { Content } from '../crawl/messages.ts';
import { kindOfType } from './kinds.ts';
import { readMarkdown } from './markdown.ts';
import { readPdf } from './pdf/read-pdf.ts';
import type { DocumentReading } from './reading.ts';

/** It may use up `bytes`. Never throws. */
export async function readDocument(
  { type, typeHeader }: Pick<Content, 'type' | 'typeHeader'>,
  bytes: Uint8Array,
): Promise<DocumentReading> {
  const kind = kindOfType(type);
  try {
    if (kind === 'pdf') return await readPdf(bytes);
    if (kind === 'md') return readMarkdown(bytes, typeHeader);
    if (kind === 'docx' || kind === 'pptx' || kind === 'xlsx')
      return (await import('./office/read-office.ts')).readOffice(kind, bytes);
    return { noText: 'unsupported-type', detail: `No reader takes ${type}.` };
  } catch (error) {
    return { noText: 'damaged', detail: `It could not be read: ${messageOf(error).slice(0, 200)}` };
  }
}
