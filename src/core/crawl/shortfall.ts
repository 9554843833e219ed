// Why a round ended with almost nothing, in sentences.

import { isHtml } from '../body/media-type.ts';
import { isSignInUrl } from '../login/unsafe-links.ts';
import { siteOf } from '../url/parts.ts';
import { adviceOn } from './advice.ts';
import type { Content } from './messages.ts';
import { isRendered } from './readable.ts';
import { type CrawlRecord, maxPagesOf } from './records.ts';
import type { Reason, Refusal } from './states.ts';
import { type UrlRecord, urlOf } from './url-records.ts';

const HANDFUL = 5;
/** A sign-in page has a few of its own around it: a lost password, the terms, other languages. */
const AROUND_A_SIGN_IN = 50;
const SET_LOGIN = 'If the pages lie behind it, set login, or send a Cookie or Authorization in headers.';
const ASKS_TO_SIGN_IN =
  /^(?:(?:log|sign)[ -]?in|authentication|anmeldung|connexion) (?:is )?(?:required|erforderlich|nécessaire)|^please (?:log|sign)[ -]?in/i;
const IGNORE_META = 'If the site is your own, set metaRobots: "ignore".';
/** A page that scripts fill in shows no more than a line such as "Loading…". */
const LEAST_TEXT_CHARS = 50;
const PASSWORD_FIELD = /<input\b[^<>]{0,1000}\btype\s*=\s*["']?password\b/i;

/** Where a seed led, after any redirects. */
export interface Landing {
  seed: string;
  row: UrlRecord;
  /** Why the row's own redirect was not followed. */
  refusal?: Refusal | null;
  /** Absent unless its HTML was read. `links` are those to other pages, each with what the options have against it. */
  body?: { html: string; text: string; links: { url: string; refusal: Refusal | null }[] };
}

/** A crawl that got as much as it was allowed is not short of anything. */
export function hasShortfall(crawl: CrawlRecord): boolean {
  const { options, tally, stopReason } = crawl;
  const isAsAsked = options.maxDepth === 0 || stopReason !== 'exhausted' || tally.spent >= maxPagesOf(crawl);
  return tally.counts.fetched <= (isAsAsked ? 0 : HANDFUL);
}

/** A first round can fetch more than a handful of pages and still have found nothing but a way to sign in. */
export const mayBeShutOut = ({ round, tally: { counts } }: CrawlRecord): boolean =>
  round === 1 && counts.redirected > 0 && counts.fetched <= AROUND_A_SIGN_IN;

export const endsAtSignIn = ({ seed, row }: Landing): boolean => urlOf(row) !== seed && isSignInUrl(urlOf(row));

/** It speaks when no link could be followed, or when most of the site's own were ruled out. */
function ruledOutLinksOf(crawl: CrawlRecord, url: string, links: NonNullable<Landing['body']>['links']): string | null {
  const refused = links.flatMap(({ url: link, refusal }) => (refusal ? { link, ...refusal } : []));
  const own = refused.filter(({ link }) => siteOf(link) === siteOf(url));
  const followed = links.length - refused.length;
  const example = own[0] ?? refused[0];
  if (!example || (followed > 0 && own.length <= followed)) return null;
  const share = followed === 0 ? 'only' : 'mostly';
  return `has ${share} links that are out of scope or excluded, such as ${example.link}. ${example.detail} ${adviceOn(crawl, example.reason)}`;
}

function faultOfBody(
  crawl: CrawlRecord,
  url: string,
  { html, text, links }: NonNullable<Landing['body']>,
  content: Content,
): string | null {
  if (PASSWORD_FIELD.test(html)) return `shows a sign-in form. ${SET_LOGIN}`;
  // Another note says why it was not rendered, and what to do.
  if (content.noText === 'needs-javascript') return 'has no text as it comes, and needs JavaScript.';
  const scripts = (what: string): string =>
    isRendered(content) ? ', even in a browser.' : `. If JavaScript makes ${what}, set render to "always".`;
  const length = text.trim().length;
  const isShell = /<script\b/i.test(html) && length < (links.length === 0 ? LEAST_TEXT_CHARS : 1);
  if (isShell || (length === 0 && links.length === 0))
    return `has ${length === 0 ? 'no' : 'almost no'} text${links.length === 0 ? ' and no links' : ''}${scripts('its content')}`;
  if (links.length > 0) return ruledOutLinksOf(crawl, url, links);
  const isAllThereIs = crawl.tally.counts.fetched <= crawl.seedCount;
  return isAllThereIs
    ? `has no links to other pages${scripts('them')} Pages that nothing links to can be added as seeds.`
    : null;
}

function faultsOfPage(crawl: CrawlRecord, { row, body }: Landing, content: Content): (string | null)[] {
  // Such a page's noindex and nofollow are beside the point.
  if (body && PASSWORD_FIELD.test(body.html) && isSignInUrl(urlOf(row)))
    return [faultOfBody(crawl, urlOf(row), body, content)];
  if (ASKS_TO_SIGN_IN.test(content.title ?? '')) return [`only points to a sign-in form. ${SET_LOGIN}`];
  const isObeyed = crawl.options.metaRobots === 'obey';
  const noindex = isObeyed && content.noindex ? `is marked noindex, so search leaves it out. ${IGNORE_META}` : null;
  if (!isHtml(content.type)) return [`is ${content.type}, not HTML, so it has no links to follow.`, noindex];
  const nofollow =
    isObeyed && content.nofollow
      ? `is marked nofollow, so its links were not followed. Add the pages that you want as seeds. ${IGNORE_META}`
      : null;
  return [nofollow, noindex, body ? faultOfBody(crawl, urlOf(row), body, content) : null];
}

function faultsOf(crawl: CrawlRecord, landing: Landing): (string | null)[] {
  const { state, reason, page } = landing.row;
  if (state === 'fetched') return page.stored ? faultsOfPage(crawl, landing, page.stored.content) : [];
  if (state !== 'redirected')
    return [
      `${state === 'failed' ? 'failed' : 'was skipped'} (${reason}). ${page.detail ?? ''} ${adviceOn(crawl, reason, page.response?.status)}`,
    ];
  const { refusal } = landing;
  const why = refusal
    ? `which is ruled out. ${refusal.detail} ${adviceOn(crawl, refusal.reason)}`
    : 'which led to no page.';
  return [`redirects to ${page.redirectTo}, ${why}`];
}

/** The commonest reason among the URLs that the seeds led to, if it cost as many pages as were fetched. */
function commonestLossOf(crawl: CrawlRecord, landings: Landing[]): string[] {
  const { counts, reasons } = crawl.tally;
  const [[reason, count] = [null, 0]] = (Object.entries(reasons) as [Reason, number][])
    .map(([name, all]): [Reason, number] => [name, all - landings.filter(({ row }) => row.reason === name).length])
    .sort(([, a], [, b]) => b - a);
  // A round that reached its limit has a note of its own.
  if (count === 0 || reason === 'page-limit' || reason === 'time-limit') return [];
  if (count < counts.fetched && reason !== 'depth-limit') return [];
  const urls = `${count} more ${count === 1 ? 'URL' : 'URLs'}`;
  if (reason === 'http-error') return [`${urls} answered with an HTTP error. The failed URLs say which.`];
  return [
    `${reason === 'robots' ? `robots.txt forbids ${urls}` : `${urls} ended as "${reason}"`}. ${adviceOn(crawl, reason)}`,
  ];
}

export function describeShortfall(crawl: CrawlRecord, landings: Landing[]): string[] {
  const ofSeeds = landings.flatMap((landing) => {
    const url = urlOf(landing.row);
    const subject = `The seed ${landing.seed}${url === landing.seed ? '' : ` redirects to ${url}, which`}`;
    return faultsOf(crawl, landing).flatMap((fault) => (fault ? `${subject} ${fault}` : []));
  });
  return [...ofSeeds, ...(hasShortfall(crawl) ? commonestLossOf(crawl, landings) : [])];
}
