// Which host object a site belongs to: its own, its domain's or its server's, as the deployment's HOST_KEY says.

import { messageOf } from '../../../core/crawl/errors.ts';
import type { CrawlRecord } from '../../../core/crawl/records.ts';
import { UrlRules } from '../../../core/crawl/rules.ts';
import type { SiteRecord } from '../../../core/crawl/site-records.ts';
import { summarize } from '../../../core/crawl/site-records.ts';
import { inParallel } from '../../../core/crawl/slices.ts';
import type { Refusal } from '../../../core/crawl/states.ts';
import type { UrlRecord } from '../../../core/crawl/url-records.ts';
import { urlOf } from '../../../core/crawl/url-records.ts';
import { hostnameOf, registrableDomainOf, siteOf } from '../../../core/url/parts.ts';
import type { Roots } from '../../../core/url/scope.ts';
import { intranetFor } from '../../platform/intranet.ts';
import type { Context } from '../../store/context.ts';
import { databaseOf } from '../../store/databases.ts';
import { rootsFor } from '../../store/roots.ts';
import type { CrawlTransaction } from '../../transaction/transaction.ts';
import { skipWaiting } from './next-visit.ts';
import { addressesOf } from './resolver.ts';

/** A site stays with its `current` object while that is still one of its addresses. */
export async function objectFor(context: Context, site: string, current: string | null = null): Promise<string> {
  const { hostKey } = context.settings;
  if (hostKey !== 'ip') return hostKey === 'domain' ? registrableDomainOf(site) : site;
  if (intranetFor(context.env, site, true)) return site;
  let addresses = await addressesOf(context, site);
  if (addresses.length === 0) addresses = await addressesOf(context, `www.${site}`);
  return addresses.find((address) => address === current) ?? addresses[0] ?? site;
}

/** What DNS has against a URL. It is asked only where hosts are keyed by address, and not of names behind the intranet binding. */
export async function refuseByDns(
  context: Context,
  rules: UrlRules,
  roots: Roots,
  url: string,
): Promise<Refusal | null> {
  if (context.settings.hostKey !== 'ip' || intranetFor(context.env, hostnameOf(url), true)) return null;
  const addresses = await addressesOf(context, hostnameOf(url));
  if (addresses.length === 0)
    return { reason: 'network-error', detail: `The name ${hostnameOf(url)} does not exist in DNS.` };
  return rules.refuseResolved(url, addresses, roots);
}

/** What the address guard has against a URL that has no row. */
export async function refuseOutsider(context: Context, crawl: CrawlRecord, url: string): Promise<Refusal | null> {
  const roots = await rootsFor(databaseOf(context, crawl, siteOf(url)), crawl.id, crawl.options.scope, url);
  const rules = new UrlRules(crawl.options);
  const unresolved = (error: unknown): Refusal => ({
    reason: 'network-error',
    detail: `That name could not be resolved: ${messageOf(error)}`,
  });
  return rules.refuseAddress(url, roots) ?? refuseByDns(context, rules, roots, url).catch(unresolved);
}

/** The rows stay waiting until the retries are used up. */
function noteLookupFailure(tx: CrawlTransaction, site: SiteRecord, rows: UrlRecord[], error: unknown): void {
  const { retries, retryDelayMs } = tx.crawl.options;
  const failures = (site.lookup?.failures ?? 0) + 1;
  site.lookup = failures > retries ? undefined : { failures, retryAt: tx.now + retryDelayMs * 2 ** (failures - 1) };
  const detail = `Its name could not be resolved: ${messageOf(error).slice(0, 200)}`;
  if (!site.lookup) for (const row of rows) skipWaiting(tx, row, { reason: 'network-error', detail });
}

async function placeSite(tx: CrawlTransaction, site: SiteRecord, rows: UrlRecord[]): Promise<UrlRecord[]> {
  const { context, rules, roots } = tx;
  const refusals = new Map<UrlRecord[], Refusal | null>();
  try {
    for (const [, own] of Map.groupBy(rows, (row) => hostnameOf(urlOf(row)))) {
      refusals.set(own, await refuseByDns(context, rules, roots, urlOf(own[0] as UrlRecord)));
    }
    // Open leases tie a site to the object that holds them.
    if (summarize(site).leased === 0) site.object = await objectFor(context, site.site, site.object);
  } catch (error) {
    noteLookupFailure(tx, site, rows, error);
    return [];
  }
  site.lookup = undefined;
  for (const [own, refusal] of refusals) if (refusal) for (const row of own) skipWaiting(tx, row, refusal);
  return [...refusals].flatMap(([own, refusal]) => (refusal ? [] : own));
}

/** Gives each site its object, and answers the rows that may be leased to it. */
export async function place(tx: CrawlTransaction, rows: UrlRecord[]): Promise<Map<SiteRecord, UrlRecord[]>> {
  if (tx.context.settings.hostKey === 'ip') await tx.loadRoots(rows.map(urlOf));
  const placed = new Map<SiteRecord, UrlRecord[]>();
  await inParallel([...Map.groupBy(rows, ({ site }) => tx.editSite(site))], 6, async ([site, own]) =>
    placed.set(site, await placeSite(tx, site, own)),
  );
  return placed;
}
