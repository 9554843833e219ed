import { type Advice, actionsOf } from '../../core/crawl/actions.ts';
import { adviceFor, adviceOn } from '../../core/crawl/advice.ts';
import { invalid, RequestError } from '../../core/crawl/errors.ts';
import type { Explanation } from '../../core/crawl/explanation.ts';
import { type CrawlRecord, snapshotOf } from '../../core/crawl/records.ts';
import type { Page } from '../../core/crawl/resources.ts';
import { UrlRules } from '../../core/crawl/rules.ts';
import type { Reason, Refusal } from '../../core/crawl/states.ts';
import { remedyFor } from '../../core/crawl/unrendered.ts';
import { SITEMAP_KEY_PREFIX, type UrlRecord } from '../../core/crawl/url-records.ts';
import { siteOf } from '../../core/url/parts.ts';
import { readPasted } from '../../core/url/pasted.ts';
import { objectFor } from '../pipeline/2-dispatch/placement.ts';
import { log } from '../platform/log.ts';
import { callHost } from '../platform/objects.ts';
import type { Context } from '../store/context.ts';
import { readCrawlsOn } from '../store/crawl-lists.ts';
import { databaseOf } from '../store/databases.ts';
import { rootsFor } from '../store/roots.ts';
import { readSites } from '../store/sites.ts';
import { readUrls } from '../store/urls.ts';
import { type Caller, crawlFor } from './caller.ts';
import { readChain } from './chain.ts';
import { findPasted } from './find-pasted.ts';
import { blindSpotsOf } from './present-crawl.ts';
import { presentPage, presentUnlisted } from './present-page.ts';

const CRAWLS_LOOKED_AT = 20;
/** These are decided before robots.txt is asked. */
const LIMITS: (Reason | null)[] = ['depth-limit', 'page-limit', 'time-limit'];

/** By the copy that the host's object holds. Null if it holds none, or cannot be asked. */
async function refuseByStoredRobots(context: Context, crawl: CrawlRecord, url: string): Promise<Refusal | null> {
  const name = siteOf(url);
  const [site] = await readSites(databaseOf(context, crawl, name), crawl.id, [name]);
  try {
    const object = site?.object ?? (await objectFor(context, name));
    return await callHost(context, object, (host) => host.checkRobots(snapshotOf(crawl), site?.seedOrigins ?? [], url));
  } catch (error) {
    log('warn', 'robots-check-failed', { crawl: crawl.id, host: name, error });
    return null;
  }
}

async function whyUnlisted(context: Context, crawl: CrawlRecord, url: string): Promise<Refusal> {
  const db = databaseOf(context, crawl, siteOf(url));
  const [[sitemap], roots] = await Promise.all([
    readUrls(db, crawl.id, [{ site: siteOf(url), key: SITEMAP_KEY_PREFIX + url }]),
    rootsFor(db, crawl.id, crawl.options.scope, url),
  ]);
  if (sitemap) {
    const detail = `It was taken for a sitemap, not a page, and is ${sitemap.state}. ${sitemap.page.detail ?? ''}`;
    return { reason: 'not-discovered', detail: detail.trim() };
  }
  const refusal =
    new UrlRules(crawl.options, crawl).refuseLink(url, roots) ?? (await refuseByStoredRobots(context, crawl, url));
  const detail = `No page or sitemap that this crawl has read ${crawl.status === 'running' ? 'so far ' : ''}leads to it. ${blindSpotsOf(crawl).slice(0, 5).join(' ')}`;
  return refusal ?? { reason: 'not-discovered', detail: detail.trim() };
}

const presentAdvice = (advice: Advice | null, { status }: CrawlRecord): Pick<Explanation, 'advice' | 'actions'> => ({
  advice: advice?.[0] ?? null,
  actions: advice ? actionsOf(advice, status) : [],
});

async function explainRow(context: Context, crawl: CrawlRecord, row: UrlRecord): Promise<Explanation> {
  const page = presentPage(row, crawl);
  const chain = await readChain(databaseOf(context, crawl), crawl, row);
  const refusal = LIMITS.includes(row.reason) ? await refuseByStoredRobots(context, crawl, page.url) : null;
  const unrendered = row.page.stored?.content.unrendered;
  const advice: Advice | null = refusal
    ? [`A higher limit would not be enough. ${refusal.detail} ${adviceOn(crawl, refusal.reason)}`]
    : (adviceFor(page, crawl) ?? (unrendered ? remedyFor(unrendered, crawl.options, page.url) : null));
  return { ...page, ...presentAdvice(advice, crawl), chain };
}

export async function explain(caller: Caller, id: string, given: string): Promise<Explanation> {
  const { context } = caller;
  const crawl = await crawlFor(caller, id);
  const unlisted = (page: Page): Explanation => ({
    ...page,
    ...presentAdvice(adviceFor(page, crawl), crawl),
    chain: [],
  });
  const { likeliest, row, twin } = await findPasted(context, crawl, given);
  if (row) return explainRow(context, crawl, row);
  if (likeliest.url === null) return unlisted(presentUnlisted(given, likeliest));
  const refusal = await whyUnlisted(context, crawl, likeliest.url);
  // A pattern or a line of robots.txt may be meant for this very spelling. A folder's scope is not.
  const isUnknown = refusal.reason === 'not-discovered' || refusal.reason === 'out-of-scope';
  return twin && isUnknown ? explainRow(context, crawl, twin) : unlisted(presentUnlisted(likeliest.url, refusal));
}

/** Of the caller's crawls on the URL's site, the newest that has stored it; or else one that knows it, or any. */
export async function crawlWith(caller: Caller, given: string): Promise<CrawlRecord> {
  const { context, principal } = caller;
  const { likeliest } = readPasted(given, []);
  const url = likeliest.url ?? invalid(`url: ${likeliest.detail}`);
  let best: { crawl: CrawlRecord; isKnown: boolean } | undefined;
  for (const id of (await readCrawlsOn(context, principal.crawls, siteOf(url))).slice(0, CRAWLS_LOOKED_AT)) {
    const crawl = await crawlFor(caller, id);
    const { row, twin } = await findPasted(context, crawl, given);
    if ((row ?? twin)?.page.stored) return crawl;
    if (!best || (row && !best.isKnown)) best = { crawl, isKnown: row !== undefined };
  }
  if (best) return best.crawl;
  throw new RequestError('not-found', `No crawl has been to ${siteOf(url)}.`);
}
