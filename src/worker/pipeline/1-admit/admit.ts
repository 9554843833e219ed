import { refuseUnsafe } from '../../../core/crawl/logins.ts';
import { maxPagesOf } from '../../../core/crawl/records.ts';
import type { RedirectChain } from '../../../core/crawl/redirect-chain.ts';
import type { SiteRecord } from '../../../core/crawl/site-records.ts';
import { sum } from '../../../core/crawl/slices.ts';
import type { Refusal } from '../../../core/crawl/states.ts';
import { givenLevelOf, inTurn, levelOf } from '../../../core/crawl/tiers.ts';
import type { UrlRecord } from '../../../core/crawl/url-records.ts';
import { REPROCESS, SITEMAP_KEY_PREFIX, SITEMAP_SHAPE } from '../../../core/crawl/url-records.ts';
import { folderShapeOf, SITE_SHAPE, shapeOf } from '../../../core/traps/shape.ts';
import { dedupeKey } from '../../../core/url/key.ts';
import { collapseSlashes } from '../../../core/url/normalize.ts';
import { siteOf } from '../../../core/url/parts.ts';
import { type Sighting, siftSightings } from '../../store/urls.ts';
import type { CrawlTransaction } from '../../transaction/transaction.ts';

const MAX_SHAPES_A_SITE = 200;
const MAX_FOLDER_SHAPES = 50;
const MAX_SITEMAPS = 50_000;

/** A normalized URL, perhaps with repeated slashes, that asks to join the crawl. */
export interface Candidate {
  url: string;
  depth: number;
  level: number;
  referrer?: string;
  seed?: true;
  sitemap?: true;
  barren?: true;
  trail?: RedirectChain;
}

type Arrival = Sighting & { candidate: Candidate; asWritten?: string };

/** D1 must not fill with URLs that will never be fetched. */
export const unfetchedLimitOf = (maxPages: number): number => Math.max(10 * maxPages, 10_000);

function isAllowed({ rules, roots }: CrawlTransaction, { url, seed, sitemap }: Candidate): boolean {
  if (sitemap) return roots.coversHost(url) && !rules.refuseAddress(url, roots);
  return !(seed ? rules.refuseAddress(url, roots) : rules.refuseLink(url, roots));
}

/** One arrival for each key, with the best of what was seen. */
function arrivalsOf(tx: CrawlTransaction, candidates: Candidate[]): Arrival[] {
  const byKey = new Map<string, Arrival>();
  for (const written of candidates) {
    const url = collapseSlashes(written.url);
    const asWritten = url === written.url ? undefined : written.url;
    const candidate = asWritten ? { ...written, url } : written;
    if (!isAllowed(tx, candidate)) continue;
    const { depth, level, sitemap } = candidate;
    const barren = candidate.barren === true;
    const key = sitemap ? SITEMAP_KEY_PREFIX + url : dedupeKey(url, tx.crawl.options.dedupe);
    const seen = byKey.get(key);
    if (!seen) {
      byKey.set(key, { site: siteOf(url), key, depth, level, barren, candidate, asWritten });
      continue;
    }
    if (depth < seen.depth || (candidate.seed && !seen.candidate.seed)) seen.candidate = candidate;
    seen.depth = Math.min(seen.depth, depth);
    seen.level = Math.min(seen.level, level);
    seen.barren &&= barren;
    seen.asWritten ??= asWritten;
  }
  return [...byKey.values()];
}

export function shapeOn(site: SiteRecord, key: string): string {
  const shape = shapeOf(key);
  if (shape in site.shapes) return shape;
  const known = Object.keys(site.shapes).length;
  if (known < MAX_SHAPES_A_SITE) return shape;
  const folder = folderShapeOf(shape);
  return folder in site.shapes || known < MAX_SHAPES_A_SITE + MAX_FOLDER_SHAPES ? folder : SITE_SHAPE;
}

/** A shape may hold no more than what is still free, so a vast one always leaves room for the others. */
function hasRoom({ crawl }: CrawlTransaction, site: SiteRecord, shape: string): boolean {
  if (shape === SITEMAP_SHAPE) return crawl.tally.sitemaps.known < MAX_SITEMAPS;
  const free = unfetchedLimitOf(maxPagesOf(crawl)) - sum(crawl.tally.waiting) - crawl.tally.counts.skipped;
  const own = site.shapes[shape];
  return (own ? sum(own.waiting) + own.skipped : 0) < free;
}

/** A seed is never unsafe, and where it redirects to only if that signs out. */
export function refuseUnsafeRow(
  tx: CrawlTransaction,
  site: string,
  url: string,
  { seed, referrer }: Pick<Candidate, 'seed' | 'referrer'>,
): Refusal | null {
  if (seed && referrer === undefined) return null;
  return refuseUnsafe(tx.crawl, tx.sites.get(site)?.seedOrigins ?? [], url, seed);
}

function insert(tx: CrawlTransaction, arrival: Arrival): void {
  const { crawl } = tx;
  const { site: name, key, depth, level, barren, candidate, asWritten } = arrival;
  const { url, referrer, seed, trail, sitemap } = candidate;
  const site = tx.sites.get(name) as SiteRecord;
  const shape = sitemap ? SITEMAP_SHAPE : shapeOn(site, key);
  if (!seed && !trail && !hasRoom(tx, site, shape)) {
    crawl.tally.droppedLinks++;
    return;
  }
  const refusal = sitemap ? null : (refuseUnsafeRow(tx, name, url, candidate) ?? tx.rules.refuseDepth(depth));
  const row: UrlRecord = {
    site: name,
    key,
    state: refusal ? 'skipped' : 'queued',
    reason: refusal?.reason ?? null,
    tier: level,
    shape,
    depth,
    seq: ++crawl.tally.lastSeq,
    lease: null,
    chores: 0,
    dueAt: null,
    round: null,
    page: {
      url: url === key ? undefined : url,
      asWritten,
      referrer,
      seed,
      trail,
      stray: barren || undefined,
      detail: refusal?.detail,
    },
  };
  tx.put(inTurn(row, crawl));
}

/** A known URL, reached again by a shorter path, at a higher priority, or from a better page. */
function improve(tx: CrawlTransaction, row: UrlRecord, { depth, level, barren, candidate, asWritten }: Arrival): void {
  const isGiven = candidate.seed === true && candidate.referrer === undefined;
  if (row.page.isErased && !isGiven) return;
  const better = { ...row, page: { ...row.page, isErased: undefined } };
  const becomesSeed = candidate.seed === true && (!row.page.seed || (isGiven && row.page.referrer !== undefined));
  const isNearer = depth < row.depth;
  const isVouchedFor = !barren && row.page.stray === true;
  const isRaised = level < levelOf(row.tier) && (row.state === 'queued' || row.state === 'skipped');
  const isRetriedSeed = candidate.seed === true && (row.reason === 'page-limit' || row.reason === 'time-limit');
  const isRespelled = asWritten !== undefined && row.page.asWritten === undefined && row.lease === null;
  if (!becomesSeed && !isNearer && !isVouchedFor && !isRaised && !isRetriedSeed && !isRespelled) return;

  if (isRespelled) better.page.asWritten = asWritten;
  if (becomesSeed) better.page.seed = true;
  if (becomesSeed && isGiven) {
    better.page.referrer = undefined;
    tx.crawl.seedCount++;
  }
  if (becomesSeed && row.page.withheldBy === 'options') better.page.withheldBy = undefined;
  // Where a seed redirects to is a seed too.
  if (becomesSeed && row.state === 'redirected') better.chores |= REPROCESS.relink;
  if (isVouchedFor) better.page.stray = undefined;
  if (isRaised) better.tier += level - levelOf(row.tier);
  if (becomesSeed && row.lease === null) better.tier = levelOf(better.tier);
  if (better.page.seed) {
    const given = isGiven && (becomesSeed || isRaised) ? level : givenLevelOf(row);
    better.page.givenLevel = given === levelOf(better.tier) ? undefined : given;
  }
  if (isNearer) {
    better.depth = depth;
    better.page.referrer = candidate.referrer;
    // Its links are now nearer too, which matters only to a depth limit.
    const hasLinks = row.state === 'fetched' || row.state === 'redirected';
    if (hasLinks && tx.crawl.options.maxDepth !== null) better.chores |= REPROCESS.relink;
  }
  const reopens =
    isRetriedSeed ||
    (isRespelled && row.state === 'failed' && row.page.response?.status === 404) ||
    (row.reason === 'depth-limit' && !tx.rules.refuseDepth(better.depth)) ||
    (row.reason === 'trap' && (isVouchedFor || becomesSeed)) ||
    (row.reason === 'out-of-scope' && isNearer) ||
    ((row.reason === 'excluded' || row.reason === 'erased' || row.reason === 'unsafe-link') && becomesSeed);
  if (reopens) tx.requeue(better);
  else tx.put(better);
}

/**
 * Adds the candidates that are allowed and new. Admitting the same ones again changes nothing.
 * `alongside` makes a read of the caller's in the same call to D1.
 */
export async function admit(
  tx: CrawlTransaction,
  candidates: Candidate[],
  alongside?: () => Promise<void>,
): Promise<void> {
  await tx.loadRoots(candidates.map(({ url }) => url));
  const arrivals = arrivalsOf(tx, candidates);
  // A seed or a spelling may improve a row in ways that the sifting does not test, so it claims a depth that none has.
  const sightings = arrivals.map((each) => (each.candidate.seed || each.asWritten ? { ...each, depth: -1 } : each));
  const [{ unseen, better }] = await Promise.all([
    siftSightings(tx.db, tx.crawl.id, sightings),
    tx.loadSites(arrivals.map(({ site }) => site)),
    alongside?.(),
  ]);
  const wanted = arrivals.filter(({ key }, place) => unseen.has(place) || better.has(place) || tx.get(key));
  await tx.load(arrivals.filter((_, place) => better.has(place)));
  for (const arrival of wanted) {
    const row = tx.get(arrival.key);
    if (row) improve(tx, row, arrival);
    else insert(tx, arrival);
  }
}
