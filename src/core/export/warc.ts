// Records of WARC 1.1 (ISO 28500). Each is a list of pieces, so that a large body is not copied.

import { createHash, randomUUID } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import { sum } from '../crawl/slices.ts';
import { type UrlRecord, urlOf } from '../crawl/url-records.ts';

type WarcRecord = Uint8Array[];
type Fields = Record<string, string | number | undefined>;

interface Capture {
  url: string;
  at: number;
  status: number;
  headers: Fields;
  body: Uint8Array;
  truncated?: 'length' | 'unspecified';
}

const CRLF = '\r\n';
const RECORD_END = Buffer.from(CRLF + CRLF);
/** These describe the bytes as they travelled, which are not the bytes that were stored. */
const OF_THE_TRANSFER = /^(?:(?:content|transfer)-encoding|content-(?:length|md5)|(?:content-|repr-)?digest|trailer)$/;

function linesOf(fields: Fields): string {
  return Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}: ${String(value).replace(/[\r\n\0]/g, ' ')}${CRLF}`)
    .join('');
}

function digestOf(pieces: Uint8Array[]): string {
  const hash = createHash('sha256');
  for (const piece of pieces) hash.update(piece);
  return `sha256:${hash.digest('hex')}`;
}

function recordOf(type: string, at: number, fields: Fields, block: Uint8Array[]): WarcRecord {
  const head = linesOf({
    'WARC-Type': type,
    'WARC-Record-ID': `<urn:uuid:${randomUUID()}>`,
    'WARC-Date': new Date(at).toISOString(),
    ...fields,
    'WARC-Block-Digest': digestOf(block),
    'Content-Length': sum(block.map(({ length }) => length)),
  });
  return [Buffer.from(`WARC/1.1${CRLF}${head}${CRLF}`), ...block, RECORD_END];
}

function responseOf({ url, at, status, headers, body, truncated }: Capture): WarcRecord {
  const kept = Object.fromEntries(Object.entries(headers).filter(([name]) => !OF_THE_TRANSFER.test(name)));
  const lines = linesOf({ ...kept, 'content-length': body.length });
  const fields = {
    'WARC-Target-URI': url,
    'WARC-Truncated': truncated,
    'WARC-Payload-Digest': digestOf([body]),
    'Content-Type': 'application/http; msgtype=response',
  };
  const head = Buffer.from(`HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ''}${CRLF}${lines}${CRLF}`);
  return recordOf('response', at, fields, [head, body]);
}

export function warcinfoOf(filename: string, at: number, facts: Fields): WarcRecord {
  const block = linesOf({ format: 'WARC File Format 1.1', ...facts });
  const fields = { 'WARC-Filename': filename, 'Content-Type': 'application/warc-fields' };
  return recordOf('warcinfo', at, fields, [Buffer.from(block)]);
}

/** The response that brought the stored body, which is not the last one if a 304 or a failure came after it. */
function storedCapture(row: UrlRecord, body: Uint8Array | null): Capture | null {
  const { stored, response, redirectTo } = row.page;
  const exchange = stored?.response ?? response;
  if (!stored || !body || !exchange) return null;
  return {
    // A page that redirects to another spelling of itself keeps its row, but its links are relative to that spelling.
    url: (!stored.response && redirectTo) || urlOf(row),
    at: stored.at,
    status: exchange.status === 304 ? 200 : exchange.status,
    headers: { ...exchange.headers, 'content-type': stored.content.typeHeader },
    body,
    truncated: stored.content.truncated && 'length',
  };
}

/** A redirect's own body is not stored, but replay needs the hop. */
function redirectCapture(row: UrlRecord): Capture | null {
  const { response, redirectTo, fetchedAt } = row.page;
  if (!response || !redirectTo || fetchedAt === undefined || response.status < 300 || response.status === 304)
    return null;
  return {
    url: urlOf(row),
    at: fetchedAt,
    status: response.status,
    headers: { ...response.headers, location: redirectTo },
    body: new Uint8Array(),
    truncated: response.headers['content-length'] === '0' ? undefined : 'unspecified',
  };
}

export function responsesOf(row: UrlRecord, body: Uint8Array | null): WarcRecord[] {
  return [storedCapture(row, body), redirectCapture(row)].filter((capture) => capture !== null).map(responseOf);
}
