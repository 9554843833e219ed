// What a user can do to get a URL that the crawl does not have.
import { MAX_URL_LENGTH } from '../url/normalize.ts';
import { appsOf, type CrawlRecord, maxPagesOf } from './records.ts';
import type { Page } from './resources.ts';
import type { Reason } from './states.ts';

function adviceOnStatus(status: number | null): string {
  if (status === 401 || status === 403 || status === 407)
    return 'The site refuses the crawler. If it needs a login, set login for its form, put user:password@ in the seed, or send a Cookie or Authorization in headers, and recrawl. Otherwise ask its owner to admit your userAgent.';
  if (status === 404 || status === 410)
    return 'The site has no such page. Mend the link that leads to it, or recrawl once it is back. If it shows only after signing in, set login.';
  if (status === 429) return 'The site wants fewer requests. Raise delayMs, and recrawl.';
  if (status === 408 || (status ?? 0) >= 500)
    return 'The server failed. Recrawl later, or raise retries and retryDelayMs to wait longer for it.';
  return 'See whether it opens in a browser. If it does, send what the site needs in headers, and recrawl.';
}

/** The limits and rules that are in force, and could have kept a link to some URL from being read. */
function hidingPlacesOf(crawl: CrawlRecord): string[] {
  const { options, tally, stopReason } = crawl;
  const { reasons } = tally;
  const isCutBy = (reason: Reason): boolean => stopReason === reason || reasons[reason] !== undefined;
  const isAtMaxPages = isCutBy('page-limit') || tally.droppedLinks + tally.droppedBefore > 0;
  const hasFailures = tally.counts.failed > 0 || reasons['host-blocked'] || reasons['robots-unreachable'];
  return [
    isAtMaxPages && `maxPages (${maxPagesOf(crawl)}) was reached, so raise it`,
    isCutBy('time-limit') && `maxSeconds (${options.maxSeconds}) ran out, so raise it`,
    options.maxDepth !== null && `maxDepth is ${options.maxDepth}, and it may lie deeper`,
    options.include.length > 0 && 'pages that match no include pattern are not read for links',
    options.exclude.length > 0 && 'pages that match an exclude pattern are not read for links',
    options.scope === 'prefix' && 'scope is "prefix", so pages outside the seeds\' folders are not read for links',
    (reasons.trap || appsOf(crawl).length > 0) && 'some URLs are left out as traps, which traps: "off" follows',
    reasons.robots && 'robots.txt forbids pages that may link to it',
    hasFailures && 'pages that may link to it could not be fetched',
    !options.sitemaps && 'sitemaps is false, so a sitemap that lists it is not read',
    options.metaRobots === 'obey' && 'the links of a nofollow page are not followed, unless metaRobots is "ignore"',
    options.render !== 'always' &&
      `links that JavaScript makes are seen only on rendered pages, and render is "${options.render}"`,
  ].filter((place) => typeof place === 'string');
}

function adviceOnUnknown(crawl: CrawlRecord): string {
  const isUnfinished = crawl.status === 'running' || crawl.status === 'paused';
  const wait = isUnfinished ? `The crawl is ${crawl.status}, and may yet find it. ` : '';
  return `${wait}Add it as a seed. What may hide it: ${hidingPlacesOf(crawl).join('; ')}.`;
}

/** Options that PATCH cannot change are said to need a new crawl. */
const ADVICE: Record<Reason, (crawl: CrawlRecord, status: number | null) => string> = {
  robots: ({ options }) =>
    `No option overrides robots.txt. Have the site's owner allow your userAgent (${options.userAgent}) there, and recrawl.${
      options.robotsMatch === 'substring'
        ? ' A new crawl with robotsMatch: "standard" reads its rules less widely.'
        : ''
    }`,
  'robots-unreachable': () =>
    "Check that the site's /robots.txt answers, if only with a 404, and recrawl. For a slow or unsteady site, raise timeoutMs or retries.",
  'content-signal': () => 'The site refuses that use. If yours is another, start a new crawl with other purposes.',
  'crawl-delay-too-long': () => "Raise maxCrawlDelayMs to the site's Crawl-delay. The crawl will then keep that gap.",
  'host-blocked': ({ walls }) =>
    walls?.some(({ type }) => type === 'login-failed')
      ? 'If its site refused the login, mend login or headers. Then recrawl.'
      : 'Recrawl when the host answers again. If it was refusing the pace, raise delayMs first.',
  'out-of-scope': ({ options }) =>
    `Add it as a seed, which widens the scope, or start a new crawl with a wider scope than "${options.scope}".`,
  excluded: ({ options }) =>
    `${options.include.length > 0 ? 'Edit include and exclude so that it matches an include pattern and no exclude pattern' : 'Take the pattern out of exclude'}, or add it as a seed, which no pattern rules out.`,
  'private-address': () => 'Add a URL of that host as a seed, or start a new crawl with allowPrivate: true.',
  'invalid-url': () => 'Give an http or https URL, such as https://example.com/docs, or a path such as /docs.',
  'url-too-long': () =>
    `No option lifts the limit of ${MAX_URL_LENGTH} characters. Add a shorter URL of the page as a seed.`,
  'depth-limit': ({ options }) => `Raise maxDepth from ${options.maxDepth}, or add it as a seed.`,
  'page-limit': (crawl) => `Raise maxPages from ${maxPagesOf(crawl)}, or free some of it with exclude.`,
  'time-limit': ({ options }) => `Raise maxSeconds from ${options.maxSeconds}, or lower delayMs on a site of your own.`,
  trap: () =>
    'Reopen its shape, add it as a seed, or set traps: "off". An include pattern that an edit adds also exempts what it matches.',
  cancelled: () => 'Start a new crawl with it among the seeds: a cancelled one cannot go on.',
  'http-error': (_, status) => adviceOnStatus(status),
  'network-error': () =>
    'Check the name, the port, the certificate and whether it is http or https, and recrawl. For an unsteady site, raise retries.',
  timeout: ({ options }) => `Raise timeoutMs from ${options.timeoutMs}, and recrawl.`,
  'redirect-loop': () =>
    'If it opens in a browser, it may need a login, or a cookie in headers: set that, and recrawl. Otherwise the site must mend its redirects.',
  undecodable: () => "No option mends a damaged answer. Recrawl, and if it fails again tell the site's owner.",
  challenge: () =>
    "The crawler does not solve challenges. Ask the site's owner to admit your userAgent, or a secret that you send in headers, and recrawl.",
  'soft-404': () =>
    'The site answered 200 with its "not found" page. Mend the link that leads to it, or recrawl once it is back. If it shows only after signing in, set login.',
  erased: () => 'Add it as a seed, to have it fetched and stored again.',
  'unsafe-link': () => 'If following it changes nothing, add it as a seed.',
  'not-discovered': adviceOnUnknown,
};

/** Null for a page that needs nothing. */
export function adviceFor(
  page: Pick<Page, 'state' | 'reason' | 'httpStatus' | 'truncated'>,
  crawl: CrawlRecord,
): string | null {
  const { state, reason, httpStatus, truncated } = page;
  if (reason === null && !truncated)
    return state === 'queued' && crawl.status === 'paused' ? 'Resume the crawl.' : null;
  const advice = reason
    ? ADVICE[reason](crawl, httpStatus)
    : `Only its start was kept. Raise maxBytes from ${crawl.options.maxBytes}, and recrawl.`;
  const isFrozen = crawl.status === 'cancelled' && reason !== 'cancelled' && reason !== 'invalid-url';
  return isFrozen ? `${advice} This crawl is cancelled, so that takes a new one.` : advice;
}
