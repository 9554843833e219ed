// Which bodies are documents. Servers name their types carelessly, so the bytes decide.

import { Buffer } from 'node:buffer';
import { isHtml, isText, sniffMediaType } from '../body/media-type.ts';
import type { Content } from '../crawl/messages.ts';
import { pathOf } from '../url/parts.ts';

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
export type DocumentKind = keyof typeof DOCUMENT_TYPES;

const KINDS = Object.keys(DOCUMENT_TYPES) as DocumentKind[];
const MAIN_PARTS = { docx: 'word/', pptx: 'ppt/', xlsx: 'xl/' } as const;
/** Readers look this far for a PDF's header. */
const PDF_HEAD_BYTES = 1024;
/** A zip file lists its parts at its end, and names each before its data. */
const ZIP_NAMES_BYTES = 64 * 1024;
const ZIP = 'PK\x03\x04';
/** The container of old Office files, and of new ones that have a password. */
const COMPOUND_FILE = '\xD0\xCF\x11\xE0';
/** What servers say when they do not know. */
const VAGUE_TYPE =
  /^(?:application|binary)\/(?:x-)?(?:octet-stream|download|force-download|binary|zip|zip-compressed)$/;
const MARKDOWN_TYPE = /^text\/(?:x-)?markdown$/;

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
  return new URLSearchParams(`=${written.replace(/[+&]/g, encodeURIComponent)}`).get('') ?? '';
}

function officeKindIn(zip: Buffer): DocumentKind | undefined {
  const ends = [zip.subarray(0, ZIP_NAMES_BYTES), zip.subarray(-ZIP_NAMES_BYTES)];
  const has = (name: string): boolean => ends.some((end) => end.includes(name, 0, 'latin1'));
  // A presentation may hold a workbook, but only as one packed part.
  const [kind] =
    Object.entries(MAIN_PARTS).find(([, folder]) => has(`${folder}_rels/`) || has(`${folder}document`)) ?? [];
  return has('[Content_Types].xml') || has('_rels/.rels') ? (kind as DocumentKind | undefined) : undefined;
}

/** The type of a document or of plain text by its bytes, and otherwise the one that was given. */
export function typeByBytes(declared: string, bytes: Uint8Array, fileName: () => string): string {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const start = file.toString('latin1', 0, 5);
  if (start === '%PDF-') return DOCUMENT_TYPES.pdf;
  const isPacked = start.startsWith(ZIP) || start.startsWith(COMPOUND_FILE);
  if (isHtml(declared) && !isPacked) return declared;
  const claimed = kindOfType(declared);
  const ending = /\.(\w+)$/.exec(fileName().toLowerCase())?.[1] ?? '';
  if (isPacked) {
    const named = [claimed, ending].find(
      (kind): kind is DocumentKind => kind !== undefined && Object.hasOwn(MAIN_PARTS, kind),
    );
    const kind = (start.startsWith(ZIP) ? officeKindIn(file) : undefined) ?? named;
    return kind ? DOCUMENT_TYPES[kind] : isText(declared) || claimed ? sniffMediaType(bytes) : declared;
  }
  const isVague = VAGUE_TYPE.test(declared) || (claimed !== undefined && claimed !== 'md');
  if (isVague && file.subarray(0, PDF_HEAD_BYTES).includes('%PDF-')) return DOCUMENT_TYPES.pdf;
  const sniffed = isVague && bytes.length > 0 ? sniffMediaType(bytes) : declared;
  const isMarkdown = /^(?:md|markdown|mdx)$/.test(ending) && (sniffed === 'text/plain' || (isVague && isHtml(sniffed)));
  if (isMarkdown || MARKDOWN_TYPE.test(declared)) return DOCUMENT_TYPES.md;
  // A download that happens to be HTML stays a download, but an error page in a document's place is a page.
  return sniffed === 'text/plain' || (claimed && isHtml(sniffed)) ? sniffed : declared;
}

/** A document that has been fetched, and is still to be read. */
export const awaitsReading = ({ type, readerVersion, bytes }: Content): boolean =>
  readerVersion === undefined && bytes > 0 && kindOfType(type) !== undefined;
