// What a user can do to get a URL that the crawl does not have.
import { MAX_URL_LENGTH } from '../url/normalize.ts';
import { siteOf } from '../url/parts.ts';
import { type Advice, type AdvisedAction, addSeed, raise, recrawl, refetch } from './actions.ts';
import { DEFAULT_DELAY_MS, DEFAULT_OPTIONS } from './options.ts';
import { appsOf, type CrawlRecord, maxPagesOf } from './records.ts';
import type { Page } from './resources.ts';
import { sum } from './slices.ts';
import type { Reason } from './states.ts';

type Subject = Pick<Page, 'url' | 'state' | 'reason' | 'httpStatus' | 'truncated' | 'depth' | 'shape'>;

function adviceOnStatus({ options }: CrawlRecord, { url, httpStatus: status }: Subject): Advice {
  if (status === 401 || status === 403 || status === 407)
    return [
      'The site refuses the crawler. If it needs a login, set login for its form, put user:password@ in the seed, or send a Cookie or Authorization in headers, and recrawl. Otherwise ask its owner to admit your userAgent.',
      refetch(url),
    ];
  if (status === 404 || status === 410)
    return [
      'The site has no such page. Mend the link that leads to it, or recrawl once it is back. If it shows only after signing in, set login.',
      refetch(url),
    ];
  if (status === 429) {
    const slower = raise('delayMs', options.delayMs, 2 * Math.max(options.delayMs ?? 0, DEFAULT_DELAY_MS));
    return ['The site wants fewer requests. Raise delayMs, and recrawl.', refetch(url, slower)];
  }
  if (status === 408 || (status ?? 0) >= 500)
    return ['The server failed. Recrawl later, or raise retries and retryDelayMs to wait longer for it.', refetch(url)];
  return [
    'See whether it opens in a browser. If it does, send what the site needs in headers, and recrawl.',
    refetch(url),
  ];
}

/** Twice as much, or more if the URLs that were left out need it. */
export function raiseLimit(crawl: CrawlRecord, reason: 'page-limit' | 'time-limit'): AdvisedAction | null {
  if (reason === 'time-limit') return raise('maxSeconds', crawl.options.maxSeconds);
  const most = maxPagesOf(crawl);
  return raise('maxPages', most, Math.max(2 * most, sum(Object.values(crawl.tally.counts))));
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

function adviceOnUnknown(crawl: CrawlRecord, { url }: Subject): Advice {
  const isUnfinished = crawl.status === 'running' || crawl.status === 'paused';
  const wait = isUnfinished ? `The crawl is ${crawl.status}, and may yet find it. ` : '';
  return [`${wait}Add it as a seed. What may hide it: ${hidingPlacesOf(crawl).join('; ')}.`, addSeed(url)];
}

/** Options that PATCH cannot change are said to need a new crawl. */
const ADVICE: Record<Reason, (crawl: CrawlRecord, page: Subject) => Advice> = {
  robots: ({ options }) => [
    `No option overrides robots.txt. Have the site's owner allow your userAgent (${options.userAgent}) there, and recrawl.${
      options.robotsMatch === 'substring'
        ? ' A new crawl with robotsMatch: "standard" reads its rules less widely.'
        : ''
    }`,
  ],
  'robots-unreachable': ({ status }) => [
    "Check that the site's /robots.txt answers, if only with a 404, and recrawl. For a slow or unsteady site, raise timeoutMs or retries.",
    recrawl(status),
  ],
  'content-signal': () => ['The site refuses that use. If yours is another, start a new crawl with other purposes.'],
  'crawl-delay-too-long': ({ options }) => [
    "Raise maxCrawlDelayMs to the site's Crawl-delay. The crawl will then keep that gap.",
    raise('maxCrawlDelayMs', options.maxCrawlDelayMs, Number.MAX_SAFE_INTEGER),
  ],
  'host-blocked': ({ walls, status }) => [
    walls?.some(({ type }) => type === 'login-failed')
      ? 'If its site refused the login, mend login or headers. Then recrawl.'
      : 'Recrawl when the host answers again. If it was refusing the pace, raise delayMs first.',
    recrawl(status),
  ],
  'out-of-scope': ({ options }, { url }) => [
    `Add it as a seed, which widens the scope, or start a new crawl with a wider scope than "${options.scope}".`,
    addSeed(url),
  ],
  excluded: ({ options }, { url }) => [
    `${options.include.length > 0 ? 'Edit include and exclude so that it matches an include pattern and no exclude pattern' : 'Take the pattern out of exclude'}, or add it as a seed, which no pattern rules out.`,
    addSeed(url),
  ],
  'private-address': (_, { url }) => [
    'Add a URL of that host as a seed, or start a new crawl with allowPrivate: true.',
    addSeed(url),
  ],
  'invalid-url': () => ['Give an http or https URL, such as https://example.com/docs, or a path such as /docs.'],
  'url-too-long': () => [
    `No option lifts the limit of ${MAX_URL_LENGTH} characters. Add a shorter URL of the page as a seed.`,
  ],
  'depth-limit': ({ options }, { url, depth }) => [
    `Raise maxDepth from ${options.maxDepth}, or add it as a seed.`,
    raise('maxDepth', options.maxDepth, Math.max(depth ?? 0, (options.maxDepth ?? 0) + 1)),
    addSeed(url),
  ],
  'page-limit': (crawl) => [
    `Raise maxPages from ${maxPagesOf(crawl)}, or free some of it with exclude.`,
    raiseLimit(crawl, 'page-limit'),
  ],
  'time-limit': (crawl) => [
    `Raise maxSeconds from ${crawl.options.maxSeconds}, or lower delayMs on a site of your own.`,
    raiseLimit(crawl, 'time-limit'),
  ],
  trap: (_, { url, shape }) => [
    'Reopen its shape, add it as a seed, or set traps: "off". An include pattern that an edit adds also exempts what it matches.',
    shape === null ? null : { label: 'Reopen its shape', call: { type: 'reopen-shape', host: siteOf(url), shape } },
    addSeed(url),
  ],
  cancelled: () => ['Start a new crawl with it among the seeds: a cancelled one cannot go on.'],
  'http-error': adviceOnStatus,
  'network-error': (_, { url }) => [
    'Check the name, the port, the certificate and whether it is http or https, and recrawl. For an unsteady site, raise retries.',
    refetch(url),
  ],
  timeout: ({ options }, { url }) => [
    `Raise timeoutMs from ${options.timeoutMs}, and recrawl.`,
    refetch(url, raise('timeoutMs', options.timeoutMs)),
  ],
  'redirect-loop': (_, { url }) => [
    'If it opens in a browser, it may need a login, or a cookie in headers: set that, and recrawl. Otherwise the site must mend its redirects.',
    refetch(url),
  ],
  undecodable: (_, { url }) => [
    "No option mends a damaged answer. Recrawl, and if it fails again tell the site's owner.",
    refetch(url),
  ],
  challenge: (_, { url }) => [
    "The crawler does not solve challenges. Ask the site's owner to admit your userAgent, or a secret that you send in headers, and recrawl.",
    refetch(url),
  ],
  'soft-404': (_, { url }) => [
    'The site answered 200 with its "not found" page. Mend the link that leads to it, or recrawl once it is back. If it shows only after signing in, set login.',
    refetch(url),
  ],
  erased: (_, { url }) => ['Add it as a seed, to have it fetched and stored again.', addSeed(url)],
  'unsafe-link': (_, { url }) => ['If following it changes nothing, add it as a seed.', addSeed(url)],
  'not-discovered': adviceOnUnknown,
};

/** Null for a page that needs nothing. */
export function adviceFor(page: Subject, crawl: CrawlRecord): Advice | null {
  const { url, state, reason, truncated } = page;
  if (reason === null && !truncated) {
    const isHeld = state === 'queued' && crawl.status === 'paused';
    return isHeld ? ['Resume the crawl.', { label: 'Resume the crawl', call: { type: 'resume' } }] : null;
  }
  const { maxBytes } = crawl.options;
  const larger = raise('maxBytes', maxBytes, Math.max(4 * maxBytes, DEFAULT_OPTIONS.maxBytes));
  const advice: Advice = reason
    ? ADVICE[reason](crawl, page)
    : [`Only its start was kept. Raise maxBytes from ${maxBytes}, and recrawl.`, larger && refetch(url, larger)];
  const isFrozen = crawl.status === 'cancelled' && reason !== 'cancelled' && reason !== 'invalid-url';
  return isFrozen ? [`${advice[0]} This crawl is cancelled, so that takes a new one.`] : advice;
}

/** The sentence alone, which depends on no more than these. */
export function adviceOn(crawl: CrawlRecord, reason: Reason | null, httpStatus: number | null = null): string {
  const page: Subject = { url: '', state: 'skipped', reason, httpStatus, truncated: false, depth: null, shape: null };
  return adviceFor(page, crawl)?.[0] ?? '';
}
