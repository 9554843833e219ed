// What each export is made of, and how much of it fits in one invocation.

import { isHtml, isText } from '../body/media-type.ts';
import { type Options, VERSION } from '../crawl/options.ts';
import { type PartOf, rawOf } from '../crawl/readable.ts';
import type { CrawlRecord } from '../crawl/records.ts';
import type { Page } from '../crawl/resources.ts';
import { storedPageOf, type UrlRecord, urlOf } from '../crawl/url-records.ts';
import { chunksOf } from '../extract/chunks.ts';
import { fieldsOf } from '../extract/fields.ts';
import { type ContentForm, mainContent, type StoredPage } from '../extract/main-content.ts';
import { csvHeader, csvRow } from './csv.ts';
import { jsonLine, jsonLineWith } from './jsonl.ts';
import { responsesOf, warcinfoOf } from './warc.ts';
import { gzipMember, type Piece } from './wire.ts';

const MIB = 1024 * 1024;

type Pieces = Iterable<Piece> | AsyncIterable<Piece>;
type Present = (row: UrlRecord) => Page;

export interface Format {
  mediaType: string;
  extension: string;
  /** The bytes of rows and bodies that one invocation has the CPU time for. */
  bytesAPart: number;
  /** Absent if it reads no bodies. */
  readsBody?: (mediaType: string) => boolean;
  /** By default the readable one. */
  partOf?: PartOf;
  /** Starts the first part, so that the parts joined are one file. */
  opening?: (crawl: CrawlRecord, filename: string, now: number) => Pieces;
  write: (row: UrlRecord, body: Uint8Array | null) => Pieces;
}

type ExportForm = ContentForm | 'fields' | 'chunks';

const pageOf = (row: UrlRecord, body: Uint8Array | null, { content }: Options): StoredPage | undefined =>
  body && row.page.stored ? storedPageOf(row, row.page.stored.content, body, content) : undefined;

export function jsonlFormat(present: Present, options: Options, maxChars: number, form?: ExportForm): Format {
  const plain = { mediaType: 'application/jsonl; charset=utf-8', extension: 'jsonl', bytesAPart: 256 * MIB };
  if (!form) return { ...plain, write: (row) => [jsonLine(present(row))] };
  return {
    ...plain,
    bytesAPart: 96 * MIB,
    readsBody: isText,
    write(row, body) {
      const page = pageOf(row, body, options);
      if (form === 'text' || form === 'markdown')
        return jsonLineWith(present(row), form, page ? mainContent(page, form) : null);
      const value =
        page && (form === 'fields' ? fieldsOf(page, options.fields ?? {}) : chunksOf(page, maxChars, urlOf(row)));
      return [jsonLine({ ...present(row), [form]: value ?? null })];
    },
  };
}

export function csvFormat(present: Present, options: Options): Format {
  const { fields } = options;
  const names = Object.keys(fields ?? {});
  return {
    mediaType: 'text/csv; charset=utf-8',
    extension: 'csv',
    bytesAPart: (fields ? 96 : 256) * MIB,
    readsBody: fields ? isHtml : undefined,
    opening: () => [csvHeader(names)],
    write(row, body) {
      const page = pageOf(row, body, options);
      const values = page && fields && fieldsOf(page, fields);
      return [
        csvRow(
          present(row),
          names.map((name) => values?.[name]),
        ),
      ];
    },
  };
}

export const warcFormat = (): Format => ({
  mediaType: 'application/gzip',
  extension: 'warc.gz',
  bytesAPart: 192 * MIB,
  readsBody: () => true,
  partOf: rawOf,
  opening: ({ id, options }, filename, now) =>
    gzipMember(
      warcinfoOf(filename, now, {
        software: `edgecrawl/${VERSION}`,
        isPartOf: id,
        robots: 'obey',
        'http-header-user-agent': options.userAgent,
        description:
          'Bodies are stored without their content and transfer encodings, and headers are adjusted to match.',
      }),
    ),
  async *write(row, body) {
    for (const record of responsesOf(row, body)) yield* gzipMember(record);
  },
});
