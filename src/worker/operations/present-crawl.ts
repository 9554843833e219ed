// A crawl's record as the API shows it.

import { type Advice, actionsOf, recrawl } from '../../core/crawl/actions.ts';
import { raiseLimit } from '../../core/crawl/advice.ts';
import { MOST_BYTES, optionsSchema } from '../../core/crawl/options.ts';
import { appsOf, type CrawlRecord, maxPagesOf } from '../../core/crawl/records.ts';
import type { Alert, Crawl } from '../../core/crawl/resources.ts';
import type { RoundSummary } from '../../core/crawl/round-totals.ts';
import { lastRoundOf } from '../../core/crawl/round-totals.ts';
import { hideSecrets } from '../../core/crawl/secrets.ts';
import type { CrawlStatus, Wall } from '../../core/crawl/states.ts';
import { renderNotesOf } from '../../core/crawl/unrendered.ts';
import type { Usage } from '../../core/crawl/usage.ts';
import { estimateDollars } from '../../core/crawl/usage.ts';
import { keyBytesOf, LEAST_KEY_BYTES, newWebhookState } from '../../core/crawl/webhook.ts';
import { MAX_TRIES } from '../../core/login/evidence.ts';
import { notesOn } from '../../core/traps/apps.ts';
import { unfetchedLimitOf } from '../pipeline/1-admit/admit.ts';
import type { Context } from '../store/context.ts';
import { databaseOf } from '../store/databases.ts';
import type { StoredWebhook } from '../store/webhooks.ts';
import { readWebhook } from '../store/webhooks.ts';
import { presentDestination } from './present-destination.ts';
import { isoOf, timeOf } from './times.ts';

const LATE_SEEDS_NOTE =
  'Later seeds widened the scope. Links into the new part from pages read before then are followed only when those pages are downloaded again.';
const UNCONFIRMED_NOTE = `Signing in could not be confirmed: the site still offers to sign in, and gave the pages that were compared to a visitor too. Check the password in login. After ${MAX_TRIES} such tries it is not sent again until login is edited.`;
const STALLED_AFTER_MS = 600_000;

const PROBLEMS: Record<keyof CrawlRecord['problems'], string> = {
  index: 'Updating the search index, which the round waits for,',
  garbage: 'Freeing the space of old bodies',
  round: 'Starting the next round',
  bodies: 'Checking the bucket for lost bodies',
  scan: 'Going through the known URLs',
  reprocess: "Reading the stored pages' links again",
  review: 'Judging copies and refused pages',
  dispatch: 'Handing URLs to the hosts',
  expire: 'Deleting the crawl',
  purge: 'Deleting the crawl',
  drop: 'Deleting the crawl',
};

type Webhook = Pick<StoredWebhook, 'state' | 'completions'>;

type Note = string | Alert | null;

const alertOf = (type: Alert['type'], { status }: CrawlRecord, ...advice: Advice): Alert => ({
  type,
  note: advice[0],
  actions: actionsOf(advice, status),
});

function droppedNoteOf(crawl: CrawlRecord): string | null {
  const droppedLinks = Math.max(crawl.tally.droppedLinks, crawl.tally.droppedBefore);
  if (droppedLinks === 0) return null;
  const limit = unfetchedLimitOf(maxPagesOf(crawl));
  return `${droppedLinks} links were not kept: a crawl keeps at most ${limit} unfetched URLs, and one URL shape half of that. Raising maxPages finds them again.`;
}

/** What may have kept the crawl from finding a URL. */
export const blindSpotsOf = (crawl: CrawlRecord): string[] =>
  [droppedNoteOf(crawl) ?? [], crawl.hasLateSeeds ? LATE_SEEDS_NOTE : [], appsOf(crawl).flatMap(notesOn)].flat();

/** Worked out on reading, since what has stopped may be the cron or the queues. */
function stalledSinceOf({ status, progressAt, options }: CrawlRecord): string | null {
  const longestWaitMs = STALLED_AFTER_MS + Math.max(options.delayMs ?? 0, options.timeoutMs);
  return status === 'running' && Date.now() - progressAt > longestWaitMs ? timeOf(progressAt) : null;
}

function webhookNotesOf(crawl: CrawlRecord, stored: Webhook | null): Note[] {
  const { webhook } = crawl.options;
  const { failures, isDisabled, lastFailure } = stored?.state ?? {};
  const state = isDisabled ? 'has stopped, and goes on from there when the crawl is next edited' : 'is failing';
  const isShort = webhook !== null && keyBytesOf(webhook.secret) < LEAST_KEY_BYTES;
  return [
    failures ? alertOf('webhook', crawl, `The webhook ${state}. ${lastFailure?.message}`) : null,
    isShort ? `The webhook's key is shorter than the ${LEAST_KEY_BYTES} bytes that Standard Webhooks asks for.` : null,
  ];
}

function problemNotesOf({ problems, tally: { lostBodies } }: CrawlRecord): (string | null)[] {
  const failing = Object.entries(PROBLEMS).map(([name, what]) => {
    const problem = problems[name as keyof typeof problems];
    return problem ? `${what} is failing, and will be tried again: ${problem.message}` : null;
  });
  const lost = `${lostBodies} pages have lost their stored body from the bucket. Each is downloaded again when next requested.`;
  return [...failing, lostBodies > 0 ? lost : null];
}

function limitNotesOf(crawl: CrawlRecord): Note[] {
  const limits = [
    ['page-limit', 'maxPages', maxPagesOf(crawl)],
    ['time-limit', 'maxSeconds', crawl.options.maxSeconds],
  ] as const;
  return limits.map(([reason, option, value]) => {
    const skipped = crawl.tally.reasons[reason];
    if (!skipped && crawl.ending !== reason && crawl.stopReason !== reason) return null;
    // Known pages that a round does not get to stay `fetched`, so no count has them.
    const counted = `${crawl.revisits.hasUnvisited ? 'at least ' : ''}${skipped} ${skipped === 1 ? 'URL' : 'URLs'}`;
    const left = skipped ? counted : 'some known URLs';
    const note = `${option}${value === null ? '' : ` (${value})`} left out ${left}. Raise it to fetch more.`;
    return alertOf('left-out', crawl, note, raiseLimit(crawl, reason));
  });
}

function textNotesOf({ tally: { noText = {} }, options }: CrawlRecord): (string | null)[] {
  const { cut, 'needs-javascript': _, ...others } = noText;
  const unread = Object.entries(others).flatMap(([why, count]) => (count > 0 ? `${count} ${why}` : []));
  const raise =
    options.maxBytes < MOST_BYTES ? `Raise it, up to ${MOST_BYTES}, and recrawl.` : 'It cannot be raised further.';
  return [
    cut
      ? `maxBytes (${options.maxBytes}) cut ${cut === 1 ? 'a document, which has' : `${cut} documents, which have`} no text. ${raise}`
      : null,
    unread.length > 0 ? `Some documents could not be read: ${unread.join(', ')}. Each has its reason in noText.` : null,
  ];
}

const WALL_ADVICE: Record<Wall, string> = {
  'login-failed': 'Mend login or headers, and recrawl.',
  'site-changed': 'If a login has expired, mend login or headers. The next round tries again.',
};

function wallNotesOf(crawl: CrawlRecord): Note[] {
  const { walls = [], round, options, status } = crawl;
  return walls.map(({ site, type, detail }) => {
    const kept = round > 1 ? ', and its stored pages are kept' : '';
    // Accepting cannot make a sign-in succeed.
    const mayAccept = type === 'site-changed' || !options.login;
    const accept = mayAccept ? ' If the site is meant to be like this now, recrawl with accept.' : '';
    const note = `${site} was left alone${kept}. ${detail} ${WALL_ADVICE[type]}${accept}`;
    return alertOf('wall', crawl, note, mayAccept ? recrawl(status, true) : null);
  });
}

/** While the next round runs, these would be about the last one. */
function outcomeNotesOf(crawl: CrawlRecord): Note[] {
  if (crawl.status !== 'completed') return [];
  const empty =
    crawl.tally.counts.fetched === 0 ? 'No page could be fetched. The failed and skipped URLs say why.' : null;
  const unconfirmed = crawl.isSignInUnconfirmed ? UNCONFIRMED_NOTE : null;
  return [unconfirmed, empty, ...(crawl.shortfall ?? []), ...limitNotesOf(crawl)];
}

function notesOf(crawl: CrawlRecord, webhook: Webhook | null): NonNullable<Note>[] {
  const { concurrency, delayMs } = crawl.options;
  const idleLanes =
    concurrency > 1 && delayMs !== 0 ? 'concurrency counts only where the delay is 0: set delayMs to 0.' : null;
  const stalledSince = stalledSinceOf(crawl);
  const stalled =
    stalledSince &&
    `Nothing has been recorded since ${stalledSince}. Its hosts may be blocked; if not, look at its dead letters and /healthz.`;
  const { unindexed } = crawl.tally;
  const full = unindexed > 0 ? `${unindexed} pages are missing from search, because its database is full.` : null;
  return [
    stalled,
    ...wallNotesOf(crawl),
    ...outcomeNotesOf(crawl),
    idleLanes,
    ...textNotesOf(crawl),
    ...renderNotesOf(crawl.tally.unrendered ?? {}, crawl.options),
    ...problemNotesOf(crawl),
    ...webhookNotesOf(crawl, webhook),
    full,
    ...blindSpotsOf(crawl),
  ].filter((note) => note !== null);
}

function webhookStatusOf(
  { options, tally, expiredChanges }: CrawlRecord,
  webhook: Webhook | null,
): Crawl['webhookStatus'] {
  if (!options.webhook) return null;
  const { sent, failures, notBefore, isDisabled, lastDeliveredAt, lastFailure } = webhook?.state ?? newWebhookState(0);
  return {
    pending: Math.max(0, tally.lastChange - Math.max(sent, expiredChanges)) + (webhook?.completions ?? 0),
    lastDeliveredAt: timeOf(lastDeliveredAt),
    lastFailure: lastFailure ? { ...lastFailure, at: isoOf(lastFailure.at) } : null,
    nextAttemptAt: failures > 0 && !isDisabled ? timeOf(notBefore) : null,
    isDisabled: isDisabled === true,
  };
}

async function webhookOf(context: Context, crawl: CrawlRecord): Promise<Webhook | null> {
  const { outbox, options } = crawl;
  if (outbox) return { state: outbox, completions: outbox.completions.length };
  return options.webhook && readWebhook(databaseOf(context, crawl), crawl.id);
}

const presentUsage = (usage: Usage): Crawl['usage'] => ({
  ...usage,
  objectSeconds: Number(usage.objectSeconds.toFixed(3)),
  browserSeconds: Number(usage.browserSeconds.toFixed(3)),
  estimatedDollars: Number(estimateDollars(usage).toFixed(8)),
});

function presentRound(last: RoundSummary | undefined): Crawl['lastRound'] {
  if (!last) return null;
  return {
    ...last,
    startedAt: isoOf(last.startedAt),
    finishedAt: isoOf(last.finishedAt),
    usage: presentUsage(last.usage),
  };
}

export async function presentCrawl(context: Context, crawl: CrawlRecord): Promise<Crawl> {
  const [webhook, destination] = await Promise.all([webhookOf(context, crawl), presentDestination(context, crawl)]);
  const { id, stopReason, round, tally, options, usage } = crawl;
  const notes = [...notesOf(crawl, webhook), ...destination.notes.map((note) => alertOf('destination', crawl, note))];
  return {
    id,
    name: options.name,
    status: crawl.status as CrawlStatus,
    stopReason,
    round,
    counts: tally.counts,
    reasons: tally.reasons,
    options: {
      seeds: crawl.seeds,
      ...(hideSecrets(optionsSchema, options) as Omit<Crawl['options'], 'seeds'>),
      maxPages: maxPagesOf(crawl),
    },
    seedCount: crawl.seedCount,
    joinedScope: crawl.joinedScope,
    presets: appsOf(crawl).map(({ app }) => ({ name: app.preset, base: app.base })),
    notes: notes.map((each) => (typeof each === 'string' ? each : each.note)),
    alerts: notes.filter((each) => typeof each !== 'string'),
    usage: presentUsage(usage),
    lastRound: presentRound(lastRoundOf(crawl)),
    webhookStatus: webhookStatusOf(crawl, webhook),
    destinationStatus: destination.status,
    stalledSince: stalledSinceOf(crawl),
    createdAt: isoOf(crawl.createdAt),
    finishedAt: timeOf(crawl.finishedAt),
    nextRoundAt: timeOf(crawl.nextRoundAt),
  };
}
