import { depthOfListed } from '../../../core/crawl/link-rules.ts';
import type { Result, ResultBatch } from '../../../core/crawl/messages.ts';
import type { CrawlRecord } from '../../../core/crawl/records.ts';
import { slicesOf, sum } from '../../../core/crawl/slices.ts';
import { levelOf } from '../../../core/crawl/tiers.ts';
import type { UrlRecord } from '../../../core/crawl/url-records.ts';
import { isSitemap, urlOf } from '../../../core/crawl/url-records.ts';
import { addUsage } from '../../../core/crawl/usage.ts';
import { dispatchOrFinish } from '../../lifecycle/dispatch-or-finish.ts';
import type { Context } from '../../store/context.ts';
import { readOriginals } from '../../store/originals.ts';
import type { Originals } from '../../transaction/likely-copies.ts';
import type { CrawlTransaction, Transactor } from '../../transaction/transaction.ts';
import { admit, type Candidate } from '../1-admit/admit.ts';
import { followHints } from '../2-dispatch/next-visit.ts';
import { applyResult } from './apply-result.ts';
import { applyPreset } from './presets.ts';
import { closeCircle, followRedirect } from './redirects.ts';
import { noteStanding } from './walls.ts';

export const LINKS_A_COMMIT = 6000;
export const CHARS_A_LINK = 200;
/** How deep sitemap indexes may nest. */
const MAX_SITEMAP_DEPTH = 5;

export interface Entry {
  batch: ResultBatch;
  result: Result;
}

export type Answer = { batch: Pick<ResultBatch, 'pack'>; result: Result };

/** Memory goes by characters, so a long URL counts as several. */
export const weightOfUrl = (url: string): number => Math.max(1, url.length / CHARS_A_LINK);
export const linkCountOf = ({ links = [], sitemaps = [] }: Result): number =>
  sum([...links, ...sitemaps].map(weightOfUrl));

/**
 * The entries whose rows are still under the lease that they answer. The rest were recorded before.
 * The same call to D1 reads all else that is known by now to be needed.
 */
async function openEntries(tx: CrawlTransaction, entries: Entry[]): Promise<Entry[]> {
  if (tx.crawl.status === 'deleted') return [];
  const targets = entries.flatMap(({ result }) => result.redirectTo ?? []);
  await Promise.all([
    tx.load([
      ...entries.map(({ batch, result }) => ({ site: batch.site, key: result.key })),
      ...targets.map((url) => tx.idOf(url)),
    ]),
    tx.loadRoots([
      ...targets,
      ...entries.flatMap(({ result: { links = [], sitemaps = [] } }) => [...links, ...sitemaps]),
    ]),
  ]);
  return entries.filter(({ result }) => tx.get(result.key)?.lease === result.lease);
}

function candidatesOf(
  tx: CrawlTransaction,
  row: UrlRecord,
  { links = [], sitemaps = [], barren }: Result,
): Candidate[] {
  const [referrer, level] = [urlOf(row), levelOf(row.tier)];
  const depth = isSitemap(row) ? depthOfListed(tx.crawl.linkRules) : row.depth + 1;
  const candidates: Candidate[] = links.map((url) => ({ url, depth, level, referrer, barren }));
  if (sitemaps.length === 0) return candidates;
  const nesting = isSitemap(row) ? row.depth + 1 : 1;
  const isWanted = isSitemap(row)
    ? nesting <= MAX_SITEMAP_DEPTH
    : tx.crawl.options.scope !== 'any' || tx.roots.isHome(referrer);
  if (isWanted) for (const url of sitemaps) candidates.push({ url, depth: nesting, level, referrer, sitemap: true });
  return candidates;
}

async function admitFinds(tx: CrawlTransaction, entries: Answer[], alongside?: () => Promise<void>): Promise<void> {
  if (tx.crawl.status === 'cancelled') return alongside?.();
  const rowOf = ({ key }: Result): UrlRecord => tx.get(key) as UrlRecord;
  const results = entries.map(({ result }) => result);
  const targetOf = (result: Result): string | undefined =>
    result.state === 'redirected' && !result.held ? result.redirectTo : undefined;
  await tx.loadRoots(
    results.flatMap((result) => [targetOf(result) ?? [], result.sitemaps ? urlOf(rowOf(result)) : []].flat()),
  );
  const candidates = results.flatMap((result) => {
    const [row, target] = [rowOf(result), targetOf(result)];
    const found = [...candidatesOf(tx, row, result), ...(result.held === 'all' ? [] : applyPreset(tx, row, result))];
    return target === undefined ? found : [followRedirect(tx, row, target, result.trail), ...found];
  });
  await admit(tx, candidates, alongside);
}

function noteBatch(tx: CrawlTransaction, batch: ResultBatch): void {
  const { usage, tally } = tx.crawl;
  addUsage(usage, batch.usage);
  if (batch.usage.browserSeconds) tally.browserSeconds = (tally.browserSeconds ?? 0) + batch.usage.browserSeconds;
  noteStanding(tx, batch);
  // Batches come in any order, so one that confirms the sign-in has the last word.
  if (tx.crawl.isSignInUnconfirmed !== false)
    tx.crawl.isSignInUnconfirmed = batch.isSignInUnconfirmed ?? tx.crawl.isSignInUnconfirmed;
  if (batch.spentPack) tx.bodies.addPack(batch.spentPack, 0, batch.site);
  if (batch.pack) tx.bodies.addPack(batch.pack.key, batch.pack.bytes, batch.site, batch.pack.links);
}

/** For rows that are loaded, as are their redirects' targets. */
export async function applyAnswers(tx: CrawlTransaction, entries: Answer[]): Promise<void> {
  const leases = new Map(entries.map(({ result: { key } }) => [key, tx.get(key)?.lease]));
  const fingerprints = entries.flatMap(({ result }) =>
    [result.content, tx.get(result.key)?.page.stored?.content].flatMap((each) => each?.fingerprint ?? []),
  );
  let originals: Originals = new Map();
  await admitFinds(tx, entries, async () => {
    originals = await readOriginals(tx.db, tx.crawl.id, fingerprints);
  });
  for (const { batch, result } of entries) {
    const row = tx.get(result.key) as UrlRecord;
    // The same result may be here twice, and a circle of redirects may have queued the row again.
    const isOpen = row.lease === leases.get(row.key) && (row.lease !== null || row.state !== 'queued');
    if (isOpen) applyResult(tx, row, result.held ? result : closeCircle(tx, row, result), batch, originals);
  }
}

async function recordEntries(tx: CrawlTransaction, all: Entry[]): Promise<void> {
  const entries = await openEntries(tx, all);
  if (entries.length === 0) return;
  for (const batch of new Set(entries.map((entry) => entry.batch))) noteBatch(tx, batch);
  await applyAnswers(tx, entries);
  await followHints(
    tx,
    entries.map(({ result }) => result),
  );
  await dispatchOrFinish(tx);
}

/** The same entries with at most a commit's worth of links each. */
function sliceLinks({ batch, result }: Entry, size: number): Entry[] {
  const bare = { ...result, links: undefined, sitemaps: undefined, redirectTo: undefined };
  return [
    ...slicesOf(result.links ?? [], size, weightOfUrl).map((links) => ({ batch, result: { ...bare, links } })),
    ...slicesOf(result.sitemaps ?? [], size, weightOfUrl).map((sitemaps) => ({
      batch,
      result: { ...bare, sitemaps },
    })),
  ];
}

/**
 * Records results, admits their links and refills the windows. Recording them again changes nothing.
 * Links beyond one commit go first, so that a page is never recorded without them. Answers null if the crawl is gone.
 */
export async function record(context: Context, writer: Transactor, entries: Entry[]): Promise<CrawlRecord | null> {
  const size = writer.sized(LINKS_A_COMMIT);
  if (sum(entries.map(({ result }) => linkCountOf(result))) <= size)
    return writer.transact(context, (tx) => recordEntries(tx, entries));
  const pages = entries.map(({ batch, result }) => ({
    batch,
    result: { ...result, links: undefined, sitemaps: undefined },
  }));
  const slices = slicesOf(
    entries.flatMap((entry) => sliceLinks(entry, size)),
    size,
    ({ result }) => linkCountOf(result),
  );
  for (;;) {
    // An edit between two slices would miss the links that the earlier ones ruled out, since their pages are not yet stored.
    const rules = new Set<string>();
    const isUnedited = ({ crawl: { options } }: CrawlTransaction): boolean =>
      rules.add(JSON.stringify(options)).size === 1;
    for (const slice of slices)
      await writer.transact(context, async (tx) =>
        isUnedited(tx) ? admitFinds(tx, await openEntries(tx, slice)) : undefined,
      );
    const crawl = await writer.transact(context, (tx) => (isUnedited(tx) ? recordEntries(tx, pages) : undefined));
    if (rules.size <= 1) return crawl;
  }
}
