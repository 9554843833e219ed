import { batchesOf } from '../../../core/crawl/batches.ts';
import type { Result, Run } from '../../../core/crawl/messages.ts';
import { type CrawlRecord, isSitemap, sum, type UrlRecord, urlOf } from '../../../core/crawl/records.ts';
import { levelOf } from '../../../core/crawl/states.ts';
import { addUsage } from '../../../core/crawl/usage.ts';
import { transact } from '../../lifecycle/commit.ts';
import { proceed } from '../../lifecycle/dispatch-or-finish.ts';
import type { Context } from '../../store/context.ts';
import { readOriginals } from '../../store/originals.ts';
import type { Ledger } from '../../transaction/transaction.ts';
import { admit, type Candidate } from '../1-admit/admit.ts';
import { followHints } from '../2-dispatch/next-visit.ts';
import { settle } from './apply-result.ts';
import { applyPreset } from './presets.ts';
import { closeCircle, followRedirect } from './redirects.ts';

export const LINKS_A_COMMIT = 6000;
export const CHARS_A_LINK = 200;
/** How deep sitemap indexes may nest. */
const MAX_SITEMAP_DEPTH = 5;

export interface Entry {
  run: Run;
  result: Result;
}

/** Memory goes by characters, so a long link counts as several. */
const weightOf = (url: string): number => Math.max(1, url.length / CHARS_A_LINK);
export const linkCountOf = ({ links = [], sitemaps = [] }: Result): number =>
  sum([...links, ...sitemaps].map(weightOf));

/** The entries whose rows are still under the lease that they answer. The rest were recorded before. */
async function openEntries(ledger: Ledger, entries: Entry[]): Promise<Entry[]> {
  if (ledger.crawl.status === 'deleted') return [];
  await ledger.load(entries.map(({ run, result }) => ({ site: run.site, key: result.key })));
  return entries.filter(({ result }) => ledger.get(result.key)?.lease === result.lease);
}

function candidatesOf(ledger: Ledger, row: UrlRecord, { links = [], sitemaps = [], barren }: Result): Candidate[] {
  const [referrer, level] = [urlOf(row), levelOf(row.tier)];
  const depth = isSitemap(row) ? 1 : row.depth + 1;
  const candidates: Candidate[] = links.map((url) => ({ url, depth, level, referrer, barren }));
  if (sitemaps.length === 0) return candidates;
  const nesting = isSitemap(row) ? row.depth + 1 : 1;
  const isWanted = isSitemap(row)
    ? nesting <= MAX_SITEMAP_DEPTH
    : ledger.crawl.options.scope !== 'any' || ledger.roots.isHome(referrer);
  if (isWanted) for (const url of sitemaps) candidates.push({ url, depth: nesting, level, referrer, sitemap: true });
  return candidates;
}

async function admitFinds(ledger: Ledger, entries: Entry[]): Promise<void> {
  if (ledger.crawl.status === 'cancelled') return;
  const rowOf = ({ key }: Result): UrlRecord => ledger.get(key) as UrlRecord;
  const results = entries.map(({ result }) => result);
  const targetOf = (result: Result): string | undefined =>
    result.state === 'redirected' ? result.redirectTo : undefined;
  await ledger.loadRoots(
    results.flatMap((result) => [targetOf(result) ?? [], result.sitemaps ? urlOf(rowOf(result)) : []].flat()),
  );
  const candidates = results.flatMap((result) => {
    const [row, target] = [rowOf(result), targetOf(result)];
    const found = [...candidatesOf(ledger, row, result), ...applyPreset(ledger, row, result)];
    return target === undefined ? found : [followRedirect(ledger, row, target, result.trail), ...found];
  });
  await admit(ledger, candidates);
}

function noteRun(ledger: Ledger, run: Run): void {
  addUsage(ledger.crawl.usage, run.usage);
  if (run.pack) ledger.addPack(run.pack.key, run.pack.bytes, run.site);
}

async function recordEntries(ledger: Ledger, all: Entry[]): Promise<void> {
  const entries = await openEntries(ledger, all);
  if (entries.length === 0) return;
  const fingerprints = entries.flatMap(({ result }) =>
    [result.content, ledger.get(result.key)?.page.stored?.content].flatMap((each) => each?.fingerprint ?? []),
  );
  const originals = await readOriginals(ledger.context.db, ledger.crawl.id, fingerprints);
  await ledger.load(entries.flatMap(({ result }) => (result.redirectTo ? ledger.idOf(result.redirectTo) : [])));
  await admitFinds(ledger, entries);
  for (const run of new Set(entries.map((entry) => entry.run))) noteRun(ledger, run);
  for (const { run, result } of entries) {
    const row = ledger.get(result.key) as UrlRecord;
    if (row.lease === result.lease) settle(ledger, row, closeCircle(ledger, row, result), run, originals);
  }
  await followHints(
    ledger,
    entries.map(({ result }) => result),
  );
  await proceed(ledger);
}

/** The same entries with at most a commit's worth of links each. */
function sliceLinks({ run, result }: Entry): Entry[] {
  const bare = { ...result, links: undefined, sitemaps: undefined, redirectTo: undefined };
  return [
    ...batchesOf(result.links ?? [], LINKS_A_COMMIT, weightOf).map((links) => ({ run, result: { ...bare, links } })),
    ...batchesOf(result.sitemaps ?? [], LINKS_A_COMMIT, weightOf).map((sitemaps) => ({
      run,
      result: { ...bare, sitemaps },
    })),
  ];
}

/**
 * Records results, admits their links and refills the windows. Recording them again changes nothing.
 * Links beyond one commit go first, so that a page is never recorded without them. Answers null if the crawl is gone.
 */
export async function record(context: Context, crawl: string, entries: Entry[]): Promise<CrawlRecord | null> {
  if (sum(entries.map(({ result }) => linkCountOf(result))) <= LINKS_A_COMMIT) {
    return transact(context, crawl, (ledger) => recordEntries(ledger, entries));
  }
  for (const slice of batchesOf(entries.flatMap(sliceLinks), LINKS_A_COMMIT, ({ result }) => linkCountOf(result))) {
    await transact(context, crawl, async (ledger) => admitFinds(ledger, await openEntries(ledger, slice)));
  }
  const pages = entries.map(({ run, result }) => ({
    run,
    result: { ...result, links: undefined, sitemaps: undefined },
  }));
  return transact(context, crawl, (ledger) => recordEntries(ledger, pages));
}
