// Tells Office files from others in the same containers. It runs in a host's object, so it unpacks next to nothing.

import { Buffer } from 'node:buffer';
import { asBuffer } from '../../body/buffer.ts';
import type { NoText } from '../../crawl/states.ts';
import { Zip } from './zip.ts';

export type OfficeKind = 'docx' | 'pptx' | 'xlsx';

const CONTENT_TYPES = '[Content_Types].xml';
const MAX_TYPES_BYTES = 1024 * 1024;
const HEAD_BYTES = 64 * 1024;
const SIGNS: { kind: OfficeKind; folder: string; mainType: RegExp }[] = [
  { kind: 'docx', folder: 'word/', mainType: /(?:wordprocessingml|ms-word)\.[\w.]{1,40}\.main/i },
  { kind: 'pptx', folder: 'ppt/', mainType: /(?:presentationml|ms-powerpoint)\.[\w.]{1,40}\.main/i },
  { kind: 'xlsx', folder: 'xl/', mainType: /(?:spreadsheetml|ms-excel)\.[\w.]{1,40}\.main/i },
];
const FIRST_PART = /^(?:\[Content_Types\]\.xml|(?:_rels|docProps|customXml|word|ppt|xl)\/)/;

/** The container of old Office files, and of new ones that have a password. */
export const COMPOUND_FILE = '\xD0\xCF\x11\xE0';
const STREAM_ENTRY_BYTES = 128;
const STREAM_NAME_BYTES = 64;
const old = (program: string, ending: string): Refusal => ({
  noText: 'unsupported-type',
  remark: `It is in the old format of ${program}. Save it as .${ending} to have it read.`,
});
const REFUSALS = new Map<string, Refusal>([
  ['EncryptedPackage', { noText: 'encrypted', remark: 'It needs a password to open.' }],
  ['WordDocument', old('Word', 'docx')],
  ['PowerPoint Document', old('PowerPoint', 'pptx')],
  ['Workbook', old('Excel', 'xlsx')],
  ['Book', old('Excel', 'xlsx')],
]);

interface Refusal {
  noText: NoText;
  remark: string;
}

function kindByTypes(zip: Zip): OfficeKind | undefined {
  if (!zip.has(CONTENT_TYPES)) return undefined;
  let types = '';
  let spent = 0;
  for (const piece of zip.pieces(CONTENT_TYPES, (bytes) => (spent += bytes))) {
    types += Buffer.from(piece.subarray(0, MAX_TYPES_BYTES)).toString('latin1');
    if (spent > MAX_TYPES_BYTES) break;
  }
  // Without its zeros, UTF-16 reads as ASCII.
  types = types.replaceAll('\0', '');
  return SIGNS.find(({ mainType }) => mainType.test(types))?.kind;
}

/** `named` is what the server or the file's name says, which counts only if the file is broken. */
export function officeKindOf(file: Buffer, named: OfficeKind | undefined): OfficeKind | undefined {
  try {
    return kindByTypes(new Zip(file));
  } catch {
    // A file that is cut short still names each part before its data.
    const head = file.toString('latin1', 0, HEAD_BYTES);
    const names = head.split('PK\x03\x04').map((entry) => entry.slice(26, 60));
    if (!FIRST_PART.test(names[1] ?? '')) return named;
    return names.map((name) => SIGNS.find(({ folder }) => name.startsWith(folder))).find(Boolean)?.kind ?? named;
  }
}

/** Why an Office file in the old container has no text, by the names of its streams. */
export function refusalOf(bytes: Uint8Array): Refusal | undefined {
  const file = asBuffer(bytes);
  if (file.toString('latin1', 0, COMPOUND_FILE.length) !== COMPOUND_FILE) return undefined;
  for (let at = 0; at + STREAM_ENTRY_BYTES <= file.length; at += STREAM_ENTRY_BYTES) {
    const length = file.readUInt16LE(at + STREAM_NAME_BYTES);
    const isEntry = length > 2 && length <= STREAM_NAME_BYTES;
    const refusal = isEntry && REFUSALS.get(file.toString('utf16le', at, at + length - 2));
    if (refusal) return refusal;
  }
  return undefined;
}
