// How a crawl is getting on: its counts over time, its hosts, and its dead letters.

import { countsOf } from '../../core/crawl/history.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import type { CrawlHost, DeadLetter, Reading } from '../../core/crawl/resources.ts';
import type { SiteRecord } from '../../core/crawl/site-records.ts';
import { sum } from '../../core/crawl/slices.ts';
import { SITEMAP_SHAPE } from '../../core/crawl/url-records.ts';
import { callHost } from '../platform/objects.ts';
import type { Context } from '../store/context.ts';
import { databaseOf } from '../store/databases.ts';
import { readDeadLetters } from '../store/dead-letters.ts';
import { readBusiestSites } from '../store/sites.ts';
import type { Caller } from './caller.ts';
import { crawlFor } from './caller.ts';
import { isoOf, timeOf } from './times.ts';

/** A short list is picked from this many, since only a call to a host's object tells whether it fails. */
const LEAST_HOSTS_ASKED = 25;

const isFailing = ({ retrying, status }: CrawlHost): boolean => retrying || status === 'blocked';

function whyWaiting(crawl: CrawlRecord, { lookup }: SiteRecord): string {
  if (crawl.status === 'paused') return 'The crawl is paused.';
  return lookup ? 'Its name has not been resolved yet.' : 'It is waiting for budget, or for another host to finish.';
}

async function hostOf(context: Context, crawl: CrawlRecord, record: SiteRecord): Promise<CrawlHost> {
  const { site, object, shapes } = record;
  const pages = Object.entries(shapes).flatMap(([name, tally]) => (name === SITEMAP_SHAPE ? [] : tally));
  const queued = sum(pages.flatMap(({ waiting, leased }) => [...waiting, ...leased]));
  const [fetched, skipped] = [sum(pages.map((each) => each.fetched)), sum(pages.map((each) => each.skipped))];
  const counts = { hostname: site, queued, fetched, skipped };
  const isAtWork = crawl.status === 'running' && Object.values(shapes).some(({ leased }) => sum(leased) > 0);
  if (!isAtWork || object === null) {
    const cause = queued > 0 ? whyWaiting(crawl, record) : null;
    return { ...counts, status: cause ? 'waiting' : 'idle', cause, retrying: false, delayMs: null, blockedUntil: null };
  }
  const {
    cause,
    delayMs,
    blockedUntil,
    retrying = false,
  } = await callHost(context, object, (host) => host.report(site));
  return {
    ...counts,
    status: blockedUntil === null ? 'active' : 'blocked',
    cause: cause ?? (delayMs ? `It waits ${delayMs / 1000} s between requests.` : null),
    retrying,
    delayMs,
    blockedUntil: timeOf(blockedUntil),
  };
}

export async function readHistory(caller: Caller, id: string): Promise<Reading[]> {
  const { history } = await crawlFor(caller, id);
  return history.map((each) => ({ at: isoOf(each[0]), counts: countsOf(each) }));
}

export async function listCrawlHosts(caller: Caller, id: string, limit: number): Promise<CrawlHost[]> {
  const crawl = await crawlFor(caller, id);
  const sites = await readBusiestSites(databaseOf(caller.context, crawl), id, Math.max(limit, LEAST_HOSTS_ASKED));
  const hosts = await Promise.all(sites.map((site) => hostOf(caller.context, crawl, site)));
  return hosts.sort((a, b) => Number(isFailing(b)) - Number(isFailing(a))).slice(0, limit);
}

export async function listDeadLetters(caller: Caller, id: string): Promise<DeadLetter[]> {
  const letters = await readDeadLetters(databaseOf(caller.context, await crawlFor(caller, id)), id);
  return letters.map(({ site, at, ...rest }) => ({ ...rest, host: site, at: isoOf(at) }));
}
