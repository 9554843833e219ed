// What a body holds. No I/O.
import { hash } from 'node:crypto';
import { decodeText } from '../../../../core/body/charset.ts';
import { isHtml, mediaTypeOf } from '../../../../core/body/media-type.ts';
import type { Body } from '../../../../core/body/read.ts';
import type { Content } from '../../../../core/crawl/messages.ts';
import { type PageReading, readPage } from '../../../../core/html/read-page.ts';
import { refreshTarget } from '../../../../core/html/refresh.ts';
import { readRobotsHeader } from '../../../../core/html/robots-directives.ts';
import { normalizeUrl } from '../../../../core/url/normalize.ts';

export interface Examined {
  content: Content;
  links: string[];
  /** Null unless the body is HTML. */
  reading: PageReading | null;
}

export function examine(url: string, headers: Headers, { bytes, truncated }: Body, agentToken: string): Examined {
  const typeHeader = headers.get('content-type');
  const type = mediaTypeOf(typeHeader, bytes);
  const decoded = isHtml(type) ? decodeText(bytes, typeHeader) : null;
  const reading = decoded && readPage(decoded.text, url, decoded.encoding, agentToken);
  const directives = readRobotsHeader(headers.get('x-robots-tag'), agentToken);
  const nofollow = directives.nofollow || reading?.nofollow;
  const digest = hash('sha256', bytes, 'hex');

  const refresh = refreshTarget(headers.get('refresh') ?? '');
  const refreshUrl = refresh ? normalizeUrl(refresh, url).url : null;
  const links = reading?.links ?? [];
  const content: Content = {
    hash: digest,
    fingerprint: reading?.fingerprint ?? digest.slice(0, 32),
    bytes: bytes.length,
    type: type.slice(0, 100),
    typeHeader: typeHeader?.slice(0, 200),
    title: reading?.title ?? undefined,
    description: reading?.description ?? undefined,
    language: reading?.language ?? undefined,
    canonical: reading?.canonical ?? undefined,
    truncated: truncated || undefined,
    linksTruncated: reading?.linksTruncated || undefined,
    noindex: directives.noindex || reading?.noindex || undefined,
    nofollow: nofollow || undefined,
  };
  return { content, reading, links: nofollow ? [] : refreshUrl ? [refreshUrl, ...links] : links };
}
