// One page, or a site's URLs, on demand. A crawl does the work, and lasts only as long as the request.

import type { z } from 'zod';
import { decodeText } from '../../core/body/charset.ts';
import { isHtml, isText } from '../../core/body/media-type.ts';
import { noSuchCrawl } from '../../core/crawl/errors.ts';
import { hasText } from '../../core/crawl/indexable.ts';
import type { LinkRules } from '../../core/crawl/link-rules.ts';
import type { Options } from '../../core/crawl/options.ts';
import { rawOf, readableOf } from '../../core/crawl/readable.ts';
import { type CrawlRecord, idOf } from '../../core/crawl/records.ts';
import { UrlRules } from '../../core/crawl/rules.ts';
import type { Scraped, scrapeSchema } from '../../core/crawl/scrape.ts';
import { storedPageOf, type UrlRecord, urlOf } from '../../core/crawl/url-records.ts';
import { MAX_HOPS } from '../pipeline/3-fetch/request/redirect-chain.ts';
import { log } from '../platform/log.ts';
import type { Context } from '../store/context.ts';
import { readCrawlFrom } from '../store/crawls.ts';
import { databaseOf } from '../store/databases.ts';
import { rootsFor } from '../store/roots.ts';
import { readUrls } from '../store/urls.ts';
import type { Caller } from './caller.ts';
import { readBodies, readingOf } from './content.ts';
import { command } from './crawls.ts';
import { presentPage } from './present-page.ts';
import { openCrawl } from './seeds.ts';

/** To read the answer, once the wait is over. */
const READING_MS = 30_000;
const POLL_MS = { least: 25, most: 1000 };

/** For pages that are named one by one. Redirects may lead anywhere, and nothing is taken for a trap. */
export const NAMED_PAGES = { scope: 'any', sitemaps: false, traps: 'off', preset: 'none' } satisfies Partial<Options>;

interface BriefCrawl {
  url: string;
  options: Partial<Options>;
  linkRules: LinkRules;
  maxSeconds: number;
  /** Ends the wait before the crawl has ended. */
  isEnough?: (crawl: CrawlRecord) => boolean;
}

/** Runs a crawl for at most `maxSeconds`, gives it to `read` as it then stands, and deletes it. */
export async function withBriefCrawl<Answer>(
  caller: Caller,
  { url, options, linkRules, maxSeconds, isEnough }: BriefCrawl,
  read: (crawl: CrawlRecord) => Promise<Answer>,
): Promise<Answer> {
  const startedAt = Date.now();
  const deadline = startedAt + maxSeconds * 1000;
  let { crawl } = await openCrawl(
    caller,
    {
      options: { retries: 1, retryDelayMs: 1000, ...options },
      given: {},
      // So the host takes it before the pages of other crawls.
      seeds: [{ url, priority: 'high' }],
      seedsField: 'url',
      purpose: { linkRules, expiresAt: deadline + READING_MS },
    },
    null,
  );
  try {
    while (crawl.status === 'running' && Date.now() < deadline && !isEnough?.(crawl)) {
      const pause = Math.min(Math.max((Date.now() - startedAt) / 20, POLL_MS.least), POLL_MS.most);
      await scheduler.wait(Math.min(pause, deadline - Date.now()));
      crawl = (await readCrawlFrom(databaseOf(caller.context, crawl), crawl.id)) ?? noSuchCrawl(crawl.id);
    }
    return await read(crawl);
  } finally {
    // It expires if this fails.
    await command(caller, crawl, { type: 'delete' }).catch((error: unknown) =>
      log('warn', 'request-failed', { crawl: crawl.id, error }),
    );
  }
}

/** A redirect whose target has no row. */
async function refusedHop(context: Context, crawl: CrawlRecord, from: UrlRecord, url: string): Promise<UrlRecord> {
  const roots = await rootsFor(databaseOf(context, crawl), crawl.id, crawl.options.scope, url);
  const refusal = new UrlRules(crawl.options).refuseAddress(url, roots);
  if (!refusal) return from;
  const page = { url, referrer: urlOf(from), detail: refusal.detail };
  return { ...from, ...idOf(crawl, url), state: 'skipped', reason: refusal.reason, page };
}

/** The row that a URL's redirects and instant refreshes end at. */
export async function landingOf(context: Context, crawl: CrawlRecord, first: UrlRecord): Promise<UrlRecord> {
  const passed = new Set<string>();
  for (let row = first; ; ) {
    passed.add(row.key);
    const isRedirect = row.state === 'redirected';
    const target = isRedirect ? row.page.redirectTo : row.page.stored?.content.forwardsTo;
    if (!target || passed.has(idOf(crawl, target).key) || passed.size > MAX_HOPS) return row;
    const [next] = await readUrls(databaseOf(context, crawl), crawl.id, [idOf(crawl, target)]);
    if (!next) return isRedirect ? refusedHop(context, crawl, row, target) : row;
    row = next;
  }
}

/** Where the one seed of a brief crawl has led. */
export async function outcomeOf(context: Context, crawl: CrawlRecord, maxSeconds: number): Promise<UrlRecord> {
  const seeds = crawl.seeds.map((url) => idOf(crawl, url));
  const [seed] = await readUrls(databaseOf(context, crawl), crawl.id, seeds);
  const row = await landingOf(context, crawl, seed ?? noSuchCrawl(crawl.id));
  if (row.state !== 'queued') return row;
  const detail = `It had no answer after ${maxSeconds} s. The host is slow, asks for long gaps, or has asked for a pause.`;
  return { ...row, state: 'skipped', reason: 'time-limit', page: { ...row.page, detail } };
}

export function withScraped<Answer>(
  caller: Caller,
  { url, options, maxSeconds }: Pick<BriefCrawl, 'url' | 'options' | 'maxSeconds'>,
  read: (crawl: CrawlRecord, row: UrlRecord) => Promise<Answer>,
): Promise<Answer> {
  return withBriefCrawl(
    caller,
    { url, maxSeconds, options: { ...options, ...NAMED_PAGES, maxPages: MAX_HOPS }, linkRules: { readsLinks: false } },
    async (crawl) => read(crawl, await outcomeOf(caller.context, crawl, maxSeconds)),
  );
}

export function scrape(
  caller: Caller,
  { url, format, maxChars, maxSeconds, ...options }: z.output<typeof scrapeSchema>,
): Promise<Scraped> {
  return withScraped(caller, { url, options, maxSeconds }, async (crawl, row) => {
    const partOf = format === 'raw' ? rawOf : readableOf;
    const [{ body } = {}] = await Array.fromAsync(readBodies(caller.context, crawl, [row], () => true, partOf));
    const [page, content] = [presentPage(row), row.page.stored?.content];
    const empty = { page, [format]: null };
    if (!body || !content) return empty;
    const { type, typeHeader = type } = partOf({ content });
    if (format === 'raw' && !isText(type))
      return { page, raw: Buffer.from(body).toString('base64'), encoding: 'base64' };
    if (format === 'raw' || format === 'rendered')
      return format === 'raw' || isHtml(type) ? { page, [format]: decodeText(body, typeHeader).text } : empty;
    if (!hasText({ type })) return empty;
    const stored = storedPageOf(row, content, body, crawl.options.content);
    return { page, [format]: readingOf(crawl, row, stored, format, maxChars) };
  });
}
