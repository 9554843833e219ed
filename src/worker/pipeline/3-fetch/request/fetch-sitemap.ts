import { hash } from 'node:crypto';
import { decodedChunks } from '../../../../core/body/read.ts';
import type { Outcome } from '../../../../core/crawl/messages.ts';
import { adaptiveOf } from '../../../../core/crawl/records.ts';
import { isSitemap } from '../../../../core/crawl/url-records.ts';
import type { RobotsRules } from '../../../../core/robots/rules.ts';
import { MAX_SITEMAP_ENTRIES, readSitemap, type SitemapReading } from '../../../../core/sitemap/read-sitemap.ts';
import { originOf, pathOf } from '../../../../core/url/parts.ts';
import type { HostContext } from '../context.ts';
import type { Task } from '../schedule/frontier.ts';
import type { Job } from '../schedule/job.ts';
import { type FetchOutcome, fetchWith, urlToRequest } from './fetch-page.ts';
import type { Reader } from './http.ts';

const SITEMAPS_FROM_ROBOTS = 1000;
/** A list of seeds may lie in thousands of folders. */
const GUESSES_A_SITE = 10;
const REMEMBERED = 100;
const MAX_UPDATES = 1000;
/** A sitemap may be written some time after the change that it tells of. */
const LASTMOD_LAG_MS = 86_400_000;

/** Those of robots.txt, or else the usual guess, for an origin's first result. */
function sitemapsOfOrigin(job: Job, origin: string, rules: RobotsRules, { redirectTo }: Outcome): string[] {
  // An origin that only sends us elsewhere is not worth a guess.
  const hasMoved = redirectTo !== undefined && originOf(redirectTo) !== origin;
  if (job.announced.has(origin) || (hasMoved && rules.sitemaps.length === 0)) return [];
  job.announced.add(origin);
  return rules.sitemaps.length > 0 ? rules.sitemaps.slice(0, SITEMAPS_FROM_ROBOTS) : [`${origin}/sitemap.xml`];
}

/** A manual in a folder brings its own sitemap, which the host's robots.txt seldom knows of. */
function sitemapOfFolder(job: Job, { seed }: Task, url: string, { state }: Outcome): string[] {
  const folder = pathOf(url).replace(/[^/]*$/, '');
  const isWorthIt = seed && state === 'fetched' && folder !== '/' && job.announced.size < GUESSES_A_SITE;
  return isWorthIt ? [`${originOf(url)}${folder}sitemap.xml`] : [];
}

/**
 * Adds the sitemaps that a result leads to, each once. They are so recorded with a page,
 * and the crawl cannot be complete between the two.
 */
export function withSitemaps(job: Job, task: Task, rules: RobotsRules, outcome: Outcome): Outcome {
  const { options } = job.snapshot;
  if (isSitemap(task)) return outcome;
  if (!options.sitemaps || options.maxDepth === 0) return { ...outcome, sitemaps: undefined };
  const url = urlToRequest(task);
  const named = [...(outcome.sitemaps ?? []), ...sitemapOfFolder(job, task, url, outcome)];
  const fresh = named.filter((sitemap) => !job.announced.has(sitemap));
  for (const sitemap of fresh) if (job.announced.size < REMEMBERED) job.announced.add(sitemap);
  const sitemaps = [...sitemapsOfOrigin(job, originOf(url), rules, outcome), ...fresh];
  return { ...outcome, sitemaps: sitemaps.length > 0 ? sitemaps : undefined };
}

/** Only an adaptive schedule has use for them. A lastmod in the future is a mistake, and says nothing. */
function updatesOf(job: Job, { since }: Task, urls: string[], lastmods: (number | null)[]): Outcome['updates'] {
  if (since === undefined || !adaptiveOf(job.snapshot)) return undefined;
  const now = Date.now();
  const dated = urls.map((url, place) => ({ url, at: lastmods[place] ?? 0 }));
  return dated
    .filter(({ at }) => at > since - LASTMOD_LAG_MS && at <= now)
    .sort((a, b) => b.at - a.at)
    .slice(0, MAX_UPDATES);
}

export function fetchSitemap(host: HostContext, job: Job, task: Task): Promise<FetchOutcome> {
  const read: Reader<SitemapReading> = ({ body, headers }, count) =>
    readSitemap(decodedChunks(body ?? new Blob([]).stream(), headers.get('content-encoding')), task.url, count);
  return fetchWith(host, job, task, read, (_response, { type, urls, lastmods, sitemaps, truncated }) => {
    if (type === null)
      return { outcome: { state: 'failed', reason: 'undecodable', detail: 'Its body is not a sitemap.' } };
    const cut = truncated ? ` It was read only in part; the limit is ${MAX_SITEMAP_ENTRIES} entries.` : '';
    const detail = `It lists ${urls.length} URLs and ${sitemaps.length} sitemaps.${cut}`;
    const listing = hash('sha256', `${urls} ${lastmods} ${sitemaps}`, 'base64url').slice(0, 16);
    return {
      outcome: {
        state: 'fetched',
        detail,
        links: urls,
        sitemaps,
        listing,
        updates: updatesOf(job, task, urls, lastmods),
      },
    };
  });
}
