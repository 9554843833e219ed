// What a body holds. No I/O.

import { hash } from 'node:crypto';
import { decodeText, toUtf8 } from '../../../../core/body/charset.ts';
import { isHtml, mediaTypeOf } from '../../../../core/body/media-type.ts';
import type { Body } from '../../../../core/body/read.ts';
import { isNotFoundPage } from '../../../../core/changes/not-found.ts';
import type { Content } from '../../../../core/crawl/messages.ts';
import type { Options } from '../../../../core/crawl/options.ts';
import {
  fileNameOf,
  kindOfType,
  mayBeDocument,
  READER_VERSION,
  typeByBytes,
} from '../../../../core/documents/kinds.ts';
import { refusalOf } from '../../../../core/documents/office/detect.ts';
import type { StoredPage } from '../../../../core/extract/main-content.ts';
import { mainContent } from '../../../../core/extract/main-content.ts';
import { type PageReading, readPage } from '../../../../core/html/read-page.ts';
import { isInstantRefresh, refreshTarget } from '../../../../core/html/refresh.ts';
import { readRobotsHeader } from '../../../../core/html/robots-directives.ts';
import { type Signs, signsOfScripts } from '../../../../core/html/shell.ts';
import { tidy } from '../../../../core/html/strings.ts';
import { agentTokenOf } from '../../../../core/robots/agent.ts';
import { normalizeUrl } from '../../../../core/url/normalize.ts';
import { routeOf } from '../../../../core/url/route.ts';

/** With no more text than this, only the full reading can say whether a page has any. */
const FEW_CHARS = 40;
const TITLE_BYTES = 4096;
const TITLE_CHARS = 120;

export interface Examined {
  content: Content;
  links: string[];
  /** Null unless the body is HTML. */
  reading: PageReading | null;
  /** That it leaves its content to scripts. */
  signs?: Signs;
}

function isBlank(page: StoredPage, reading: PageReading | null): boolean {
  const isInDoubt = (reading?.textChars ?? page.body.length) <= FEW_CHARS;
  return page.body.length === 0 || (isInDoubt && mainContent(page, 'markdown')?.trim() === '');
}

function firstLineOf(bytes: Uint8Array, typeHeader = 'text/plain'): string | undefined {
  const [line = ''] = decodeText(bytes.subarray(0, TITLE_BYTES), typeHeader)
    .text.trimStart()
    .split(/[\r\n]/, 1);
  return tidy(line, TITLE_CHARS) ?? undefined;
}

/** Of a file that will not go on to be read: it is no document, one that no reader opens, or only the start of one. */
function unreadOf(
  type: string,
  { bytes, truncated: isCut }: Body,
  { maxBytes }: Options,
): Partial<Content> | undefined {
  const kind = kindOfType(type);
  const refusal = refusalOf(bytes);
  if (!kind || refusal) return { readerVersion: READER_VERSION, ...refusal };
  if (!isCut || kind === 'md') return undefined;
  const remark = `The body was cut at maxBytes, ${maxBytes}, and a part of a document cannot be read.`;
  return { readerVersion: READER_VERSION, noText: 'too-large', remark };
}

export function examine(
  url: string,
  headers: Headers,
  { bytes, truncated }: Body,
  options: Options,
  isRendered = false,
): Examined {
  const agentToken = agentTokenOf(options.userAgent);
  const typeHeader = headers.get('content-type')?.slice(0, 200);
  const declared = mediaTypeOf(headers.get('content-type'), bytes).slice(0, 100);
  const type = typeByBytes(declared, bytes, () => fileNameOf(url, headers.get('content-disposition')));
  const html = isHtml(type) ? toUtf8(bytes, typeHeader ?? null) : null;
  const reading = html && readPage(html.utf8, url, html.encoding, agentToken, isRendered);
  const signs = html && reading && !isRendered ? signsOfScripts(html.utf8, url, reading) : undefined;
  const directives = readRobotsHeader(headers.get('x-robots-tag'), agentToken);
  const nofollow = directives.nofollow || reading?.nofollow;
  const bodyHash = hash('sha256', bytes, 'hex');

  const refresh = headers.get('refresh') ?? '';
  const refreshHref = refreshTarget(refresh);
  const refreshUrl = refreshHref ? normalizeUrl(refreshHref, url).url : null;
  const forwardsTo = (isInstantRefresh(refresh) && refreshUrl) || reading?.forwardsTo;
  const links = reading?.links ?? [];
  const content: Content = {
    hash: bodyHash,
    fingerprint: reading?.fingerprint ?? bodyHash.slice(0, 32),
    bytes: bytes.length,
    type,
    typeHeader,
    title: reading?.title ?? (type === 'text/plain' ? firstLineOf(bytes, typeHeader) : undefined),
    description: reading?.description ?? undefined,
    language: reading?.language ?? undefined,
    canonical: reading?.canonical ?? undefined,
    truncated: truncated || undefined,
    linksTruncated: reading?.linksTruncated || undefined,
    noindex: directives.noindex || reading?.noindex || undefined,
    nofollow: nofollow || undefined,
    isBlank: isBlank({ url, body: bytes, type, typeHeader }, reading) || undefined,
    isNotFound: (reading && isNotFoundPage(reading.title ?? '', reading.textChars, () => reading.blocks)) || undefined,
    forwardsTo: forwardsTo && forwardsTo !== url ? forwardsTo : undefined,
    ...(mayBeDocument(type) && unreadOf(type, { bytes, truncated }, options)),
  };
  const isHeld = nofollow && options.metaRobots === 'obey';
  // Even under nofollow, a stub's target is where the page now is.
  const followed = isHeld ? (content.forwardsTo ? [content.forwardsTo] : []) : links;
  return { content, reading, signs, links: refreshUrl && !isHeld ? [refreshUrl, ...followed] : followed };
}

/** What it says comes from the browser's HTML, and what it is from the body as it was `received`. */
export function examineRendered(
  url: string,
  headers: Headers,
  html: Uint8Array,
  received: Content,
  options: Options,
): Examined {
  const own = new Headers(headers);
  own.set('content-type', 'text/html; charset=utf-8');
  const shown = examine(url, own, { bytes: html, truncated: false }, options, true);
  const { bytes, type, typeHeader, truncated } = received;
  // A shell's own canonical link stays in each of its routes, and says nothing of them.
  const canonical = routeOf(url) ? undefined : shown.content.canonical;
  return {
    ...shown,
    content: { ...shown.content, hash: received.hash, bytes, type, typeHeader, truncated, canonical },
  };
}
