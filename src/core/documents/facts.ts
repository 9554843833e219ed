// What a page's record says of a document, once that has been read. Pure.
import { Buffer } from 'node:buffer';
import { toUtf8 } from '../body/charset.ts';
import { digestOf } from '../changes/digest.ts';
import type { Content } from '../crawl/messages.ts';
import type { Options } from '../crawl/options.ts';
import { readPage } from '../html/read-page.ts';
import { tidy } from '../html/strings.ts';
import { READER_VERSION } from './kinds.ts';
import type { DocumentReading } from './reading.ts';

const MAX_NAME_CHARS = 200;

interface DocumentFacts {
  content: Content;
  links: string[];
  html?: Uint8Array;
}

/** Equal for two documents with the same title and text. */
export function digestOfDocument(html: Uint8Array, url: string, { dedupe }: Pick<Options, 'dedupe'>): string {
  const page = { url, body: html, type: 'text/html', typeHeader: 'text/html; charset=utf-8', isWhole: true };
  const head = toUtf8(html.subarray(0, 4096), page.typeHeader).utf8;
  return digestOf(page, readPage(head, url, 'utf-8', '').title ?? '', dedupe.ignoreParams).digest;
}

export function factsOf(
  fetched: Content,
  reading: DocumentReading,
  url: string,
  fileName: string,
  options: Options,
): DocumentFacts {
  const named = { ...fetched, readerVersion: READER_VERSION, title: tidy(fileName, MAX_NAME_CHARS) ?? undefined };
  if ('noText' in reading) return { content: { ...named, noText: reading.noText, remark: reading.detail }, links: [] };
  const html = Buffer.from(reading.html);
  const { title, language, fingerprint, links, linksTruncated } = readPage(html, url, 'utf-8', '');
  if (fingerprint === null)
    return {
      content: { ...named, noText: 'no-text-layer', remark: 'It holds no text, or only pictures of text.' },
      links: [],
    };
  return {
    html,
    links: fetched.nofollow && options.metaRobots === 'obey' ? [] : links,
    content: {
      ...named,
      fingerprint,
      remark: reading.cut,
      digest: digestOfDocument(html, url, options),
      title: title ?? named.title,
      language: language ?? undefined,
      linksTruncated: linksTruncated || undefined,
    },
  };
}
