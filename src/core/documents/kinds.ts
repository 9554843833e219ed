// Which bodies are documents. Servers name their types carelessly, so the bytes decide.

import { asBuffer } from '../body/buffer.ts';
import { isHtml, isText, sniffMediaType } from '../body/media-type.ts';
import type { Content } from '../crawl/messages.ts';
import { decodeEscapes } from '../url/escapes.ts';
import { pathOf } from '../url/parts.ts';
import { COMPOUND_FILE, type OfficeKind, officeKindOf } from './office/detect.ts';

/** Raise it when a reader gives other text for the same file: stored documents are then fetched and read again. */
export const READER_VERSION = 1;

const OFFICE = 'application/vnd.openxmlformats-officedocument';
export const DOCUMENT_TYPES = {
  pdf: 'application/pdf',
  docx: `${OFFICE}.wordprocessingml.document`,
  pptx: `${OFFICE}.presentationml.presentation`,
  xlsx: `${OFFICE}.spreadsheetml.sheet`,
  md: 'text/markdown',
} as const;
type DocumentKind = keyof typeof DOCUMENT_TYPES;

const KINDS = Object.keys(DOCUMENT_TYPES) as DocumentKind[];
/** With the variants that have macros, and templates and shows. */
const OFFICE_ENDINGS = { docx: /^do[ct][xm]$/, pptx: /^p(?:pt|ot|ps)[xm]$/, xlsx: /^xl[st][xm]$/ };
const OFFICE_KINDS = Object.keys(OFFICE_ENDINGS) as OfficeKind[];
/** Readers look this far for a PDF's header. */
const PDF_HEAD_BYTES = 1024;
/** A download script often prints blank lines or byte order marks of its own first. */
const PDF_START = /^(?:\xEF\xBB\xBF|[\t\n\f\r ])*%PDF-/;
/** A script may print a warning before its page. */
const PAGE_START = /^(?:\xEF\xBB\xBF|[\s\0\xFE\xFF])*(?:<|$)|<(?:!doctype|html|body)/i;
const ZIP = 'PK\x03\x04';
/** What servers say when they do not know. */
const VAGUE_TYPE =
  /^(?:application|binary)\/(?:x-)?(?:octet-stream|download|force-download|binary|zip|zip-compressed|ole-storage|cfb)$/;
const MARKDOWN_TYPE = /^text\/(?:x-)?(?:web-)?markdown$/;

export const kindOfType = (type: string): DocumentKind | undefined =>
  KINDS.find((kind) => DOCUMENT_TYPES[kind] === type);

/** Version 1 stored documents under the type that their server named, and read none. */
export const mayBeDocument = (type: string): boolean =>
  VAGUE_TYPE.test(type) ||
  MARKDOWN_TYPE.test(type) ||
  /^application\/.*(?:pdf|officedocument|ms-?(?:word|excel|powerpoint))/.test(type);

export function fileNameOf(url: string, disposition: string | null | undefined): string {
  const [, escaped, plain] = /filename\*=utf-8'[^']*'([^;]+)|filename="?([^";]+)/i.exec(disposition ?? '') ?? [];
  const written = escaped ?? plain ?? pathOf(url).split('/').at(-1) ?? '';
  return decodeEscapes(written);
}

/** The type of a document or of plain text by its bytes, and otherwise the one that was given. */
export function typeByBytes(declared: string, bytes: Uint8Array, fileName: () => string): string {
  const file = asBuffer(bytes);
  const start = file.toString('latin1', 0, PDF_HEAD_BYTES);
  if (PDF_START.test(start)) return DOCUMENT_TYPES.pdf;
  const isPacked = start.startsWith(ZIP) || start.startsWith(COMPOUND_FILE);
  if (isHtml(declared) && !isPacked && PAGE_START.test(start)) return declared;
  const claimed = kindOfType(declared);
  const ending = /\.(\w+)$/.exec(fileName().toLowerCase())?.[1] ?? '';
  if (isPacked) {
    const named = OFFICE_KINDS.find((kind) => kind === claimed || OFFICE_ENDINGS[kind].test(ending));
    const kind = start.startsWith(ZIP) ? officeKindOf(file, named) : named;
    return kind ? DOCUMENT_TYPES[kind] : isText(declared) || claimed ? sniffMediaType(bytes) : declared;
  }
  const isVague = VAGUE_TYPE.test(declared) || (claimed !== undefined && claimed !== 'md');
  if (isVague && start.includes('%PDF-')) return DOCUMENT_TYPES.pdf;
  const sniffed = isVague && bytes.length > 0 ? sniffMediaType(bytes) : declared;
  const isMarkdown = /^(?:md|markdown|mdx)$/.test(ending) && (sniffed === 'text/plain' || isHtml(sniffed));
  if (isMarkdown || MARKDOWN_TYPE.test(declared)) return DOCUMENT_TYPES.md;
  // A download that happens to be HTML stays a download, but an error page in a document's place is a page.
  return sniffed === 'text/plain' || (claimed && isHtml(sniffed)) ? sniffed : declared;
}

/** A document that has been fetched, and is still to be read. */
export const awaitsReading = ({ type, readerVersion, bytes }: Content): boolean =>
  readerVersion === undefined && bytes > 0 && kindOfType(type) !== undefined;
