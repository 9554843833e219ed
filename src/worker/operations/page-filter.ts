// The filters of /pages, from what a person types to what the store can seek by.

import { z } from 'zod';
import { invalid } from '../../core/crawl/errors.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import { PAGE_STATES, REASONS } from '../../core/crawl/states.ts';
import { normalizeSeed } from '../../core/url/normalize.ts';
import { originOf, pathOf, siteOf } from '../../core/url/parts.ts';
import type { PageFilter } from '../store/pages.ts';

/** A path is normalized as part of a URL. */
const ANY_ORIGIN = 'https://any.invalid';
const HOSTNAME_ALONE = /^(?:\[[^\]]+\]|[^:/\\?#@]+)$/;

export const pageFilterSchema = z.strictObject({
  state: z.enum(PAGE_STATES).optional(),
  reason: z.enum(REASONS).optional(),
  status: z.coerce.number().int().min(100).max(999).optional().describe('The HTTP status of the last response.'),
  indexable: z.stringbool().optional(),
  host: z.string().optional().describe('A hostname. It counts as one with its `www.`, on any port.'),
  prefix: z.string().optional().describe('How the URL starts: from its scheme, its host or its path on.'),
});

function normalized(field: string, text: string): string {
  const result = normalizeSeed(text);
  return result.url ?? invalid(`${field}: ${result.detail.replace('The seed', 'It')}`);
}

function siteOfHost(host: string): string {
  if (!HOSTNAME_ALONE.test(host)) invalid('host: give a hostname alone. For a scheme, port or path, use prefix.');
  return siteOf(normalized('host', host));
}

/** A key may lack a path's session id and last slash, and has its query sorted, so only what comes before is sure. */
function keyPrefixOf({ options }: CrawlRecord, url: string): string {
  const origin = options.dedupe.ignoreScheme ? originOf(url).replace(/^http:/, 'https:') : originOf(url);
  const [certain = ''] = pathOf(url).split(/[;(]/, 1);
  return origin + (certain.replace(/\/+$/, '') || '/');
}

function startOf(prefix: string): string {
  const start = normalized('prefix', prefix);
  // Normalizing drops an empty query, which here asks for the URLs that have one.
  return prefix.endsWith('?') && !start.includes('?') ? `${start}?` : start;
}

export function pageFilterOf(crawl: CrawlRecord, query: z.output<typeof pageFilterSchema>): PageFilter {
  const { host, prefix, ...exact } = query;
  const site = host === undefined ? undefined : siteOfHost(host);
  if (prefix === undefined) return { ...exact, site };
  const text = prefix.trim();
  if (/^\/(?!\/)/.test(text))
    return { ...exact, site, part: { from: 'path', start: startOf(ANY_ORIGIN + text).slice(ANY_ORIGIN.length) } };
  const url = startOf(text);
  const within = { ...exact, site: site ?? siteOf(url) };
  if (/^https?:/i.test(text)) return { ...within, prefix: { url, key: keyPrefixOf(crawl, url) } };
  return { ...within, part: { from: 'host', start: url.slice('https://'.length) } };
}
