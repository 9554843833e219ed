// The two requests that are answered while the caller waits: a scrape and a map.

import type { z } from 'zod';
import type { CrawlRecord } from '../../../core/crawl/records.ts';
import { DEFAULT_WAIT_SECONDS } from '../../../core/crawl/scrape.ts';
import { type UrlRecord, urlOf } from '../../../core/crawl/url-records.ts';
import type { Caller } from '../../operations/caller.ts';
import { readBodies } from '../../operations/content.ts';
import { everyPage } from '../../operations/pages.ts';
import { outcomeOf, withBriefCrawl, withScraped } from '../../operations/scrape.ts';
import { MAX_HOPS } from '../../pipeline/3-fetch/request/redirect-chain.ts';
import { documentOf, whyNotRead } from './documents.ts';
import { formatsOf, type mapBody, optionsOf, planMap, type scrapeBody } from './requests.ts';

const MOST_SEARCHED = 100_000;

/** Never a 502, which clients answer by sending the request again. */
function failure(row: UrlRecord): Response {
  const { reason, state } = row;
  const isRefused = state === 'skipped' && reason !== 'robots-unreachable' && reason !== 'host-blocked';
  const status = reason === 'timeout' || reason === 'time-limit' ? 408 : isRefused ? 403 : 500;
  return Response.json({ success: false, code: reason, error: `${urlOf(row)}: ${whyNotRead(row)}` }, { status });
}

export function scrapePage(caller: Caller, given: z.output<typeof scrapeBody>): Promise<Response> {
  const { context } = caller;
  const maxSeconds = given.timeout ? given.timeout / 1000 : DEFAULT_WAIT_SECONDS;
  return withScraped(caller, { url: given.url, options: optionsOf(given), maxSeconds }, async (crawl, row) => {
    // An error page is an answer, with its status in the metadata.
    if (!row.page.stored && !(row.state === 'failed' && (row.page.response?.status ?? 0) >= 400)) return failure(row);
    const [read = { row, body: null }] = await Array.fromAsync(readBodies(context, crawl, [row], () => true));
    const data = await documentOf(context, crawl, read, formatsOf(given), crawl.seeds[0] ?? urlOf(row));
    return Response.json({ success: true, data });
  });
}

/** Reads the page and the sitemaps, and lists what they name. */
export function mapSite(caller: Caller, given: z.output<typeof mapBody>): Promise<Response> {
  const { context } = caller;
  const words = given.search.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const maxSeconds = given.timeout / 1000;
  const isEnough = ({ tally }: CrawlRecord): boolean => words.length === 0 && tally.counts.skipped > given.limit;
  return withBriefCrawl(caller, { url: given.url, ...planMap(given), maxSeconds, isEnough }, async (crawl) => {
    const found = [];
    for await (const row of everyPage(context, crawl, {}, words.length > 0 ? MOST_SEARCHED : given.limit + MAX_HOPS)) {
      if (row.state !== 'fetched' && row.reason !== 'depth-limit') continue;
      const { title, description } = row.page.stored?.content ?? {};
      const text = `${urlOf(row)} ${title ?? ''}`.toLowerCase();
      const score = words.filter((word) => text.includes(word) || text.includes(encodeURI(word).toLowerCase())).length;
      found.push({ link: { url: urlOf(row), title, description }, score, seq: row.seq });
    }
    if (found.length === 0) return failure(await outcomeOf(context, crawl, maxSeconds));
    const links = found
      .filter(({ score }) => score > 0 || words.length === 0)
      .sort((a, b) => b.score - a.score || a.seq - b.seq)
      .slice(0, given.limit)
      .map(({ link }) => link);
    const isCut = crawl.status === 'running' && !isEnough(crawl);
    const warning = isCut ? `Not every sitemap had been read after ${maxSeconds} s.` : undefined;
    return Response.json({ success: true, links, warning });
  });
}
