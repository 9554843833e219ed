// An edit of a crawl's options. Whatever the old ones ruled out is judged again.

import { requireLoginAtSeed, signInPageOf } from '../../core/crawl/logins.ts';
import type { Options } from '../../core/crawl/options.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import { adaptiveOf, appsOf } from '../../core/crawl/records.ts';
import type { Reason } from '../../core/crawl/states.ts';
import { newWebhookState } from '../../core/crawl/webhook.ts';
import { PRESETS } from '../../core/traps/presets/index.ts';
import { siteOf } from '../../core/url/parts.ts';
import { readSites } from '../store/sites.ts';
import { addWebhook, removeWebhook, resumeWebhook } from '../store/webhooks.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';
import { editDestination } from './destination.ts';
import { planEditScan, planIndexing, planRekeying, planRevisits, reopenSkipped } from './plan.ts';
import { markIndexed } from './reports.ts';
import { limitReached, reopen, requireNotCancelled } from './status.ts';

type Name = keyof Options;

/** With this many edits of `content` under way, every page counts as changed. */
export const FORMER_RULES = 4;

/** The refusals that an edit of each option may undo. */
const REOPENS: Partial<Record<Name, Reason[]>> = {
  maxPages: ['page-limit'],
  maxSeconds: ['time-limit'],
  maxDepth: ['depth-limit'],
  maxCrawlDelayMs: ['crawl-delay-too-long'],
  include: ['excluded', 'trap'],
  exclude: ['excluded'],
  traps: ['trap'],
  preset: ['trap'],
  headers: ['unsafe-link'],
  login: ['unsafe-link'],
  metaRobots: ['trap'],
  dedupe: ['trap'],
};

/** These decide whether a stored page is indexable. */
const RULES_ON_STORED: Name[] = ['include', 'exclude', 'maxDepth', 'metaRobots'];

/** A mended webhook gets what its predecessor missed, and at once. */
function editWebhook(tx: CrawlTransaction, isChanged: boolean): void {
  const { id, options, tally } = tx.crawl;
  if (options.webhook) {
    tx.statements.push(addWebhook(id, newWebhookState(tally.lastChange)), resumeWebhook(id, isChanged));
    tx.wakesWebhook = true;
  } else if (isChanged) tx.statements.push(...removeWebhook(id));
}

function editSearch(tx: CrawlTransaction): void {
  const { crawl, now } = tx;
  crawl.sweeps = crawl.sweeps.filter(({ type }) => type !== 'index');
  if (crawl.options.search) {
    planIndexing(crawl);
    reopen(crawl, now);
  } else markIndexed(tx, crawl.index.queued);
}

/** Links that the old options ruled out have no row, so they can only be read again from the stored pages. */
function needsLinksAgain(crawl: CrawlRecord, before: Options, changed: Name[], reasons: Reason[]): boolean {
  const { options, tally } = crawl;
  // With no depth limit, a shorter path is not passed on to a fetched page's links. A first limit must catch up.
  const needsDepths =
    before.maxDepth === null && changed.includes('maxDepth') && (crawl.finishedAt === null || !!limitReached(crawl));
  return (
    needsDepths ||
    before.exclude.some((pattern) => !options.exclude.includes(pattern)) ||
    (before.include.length > 0 && changed.includes('include')) ||
    changed.includes('preset') ||
    changed.includes('traps') ||
    (crawl.apps.length > 0 && reasons.includes('trap')) ||
    before.dedupe.ignoreParams.some((name) => !options.dedupe.ignoreParams.includes(name)) ||
    ((changed.includes('maxPages') || changed.includes('dedupe')) && tally.droppedLinks + tally.droppedBefore > 0)
  );
}

function judgeAgain({ crawl, now }: CrawlTransaction, before: Options, changed: Name[]): void {
  const { tally, revisits, options } = crawl;
  // A new password makes no link safe, and must leave a completed crawl ready for its next round.
  const isSameReach = (name: Name): boolean =>
    name === 'login'
      ? before.login?.url === options.login?.url
      : name === 'headers' && Object.keys(options.headers ?? {}).length > 0;
  const reasons = changed.flatMap((name) => (isSameReach(name) ? [] : (REOPENS[name] ?? [])));
  const relink = needsLinksAgain(crawl, before, changed, reasons);
  const isLimitEdited = changed.includes('maxPages') || changed.includes('maxSeconds');
  const hasRevisitsToPlan = isLimitEdited && revisits.hasUnvisited;
  const isLimitMoved = crawl.ending !== null && reasons.includes(crawl.ending);
  if (!relink && !isLimitMoved && !hasRevisitsToPlan && !reasons.some((reason) => tally.reasons[reason])) return;
  crawl.repairsAfter = undefined;
  if (hasRevisitsToPlan) {
    revisits.scans = 0;
    planRevisits(crawl);
  }
  // Those that still find no room are counted again.
  if (relink) Object.assign(tally, { droppedLinks: 0, droppedBefore: 0 });
  // What was left out by a limit is judged again too, so that the crawl still says why it stopped.
  reopenSkipped(crawl, [...reasons, 'page-limit', 'time-limit'], relink);
  reopen(crawl, now);
}

/** Which stored pages an edit has a browser to offer to. */
function toRender(crawl: CrawlRecord, before: Options): 'missed' | 'all' | undefined {
  const { options, tally, hasUnmarkedShells } = crawl;
  const { render, maxBrowserSeconds } = options;
  if (render === 'never') return undefined;
  if (render !== before.render && before.render !== 'always') {
    crawl.hasUnmarkedShells = undefined;
    return render === 'always' || hasUnmarkedShells ? 'all' : 'missed';
  }
  // Pages that the old cap left out may still be on their way.
  const mayBeCapped = tally.unrendered?.cap || crawl.status !== 'completed';
  return maxBrowserSeconds > before.maxBrowserSeconds && mayBeCapped ? 'missed' : undefined;
}

/** Stored pages may now be ruled out or in, read differently, or have too many versions. */
function judgeStored({ crawl, now }: CrawlTransaction, before: Options, changed: Name[]): void {
  const { tally, options, sweeps, formerRules } = crawl;
  const reread = changed.includes('content');
  if (reread) {
    const isUnderWay = tally.chores > 0 || sweeps.some(({ type }) => type === 'edit');
    crawl.formerRules = {
      rules: [...((isUnderWay && formerRules?.rules) || []), before.content].slice(-FORMER_RULES),
      epoch: crawl.epoch,
    };
  }
  const render = toRender(crawl, before);
  const isRuledAnew = render !== undefined || changed.some((name) => RULES_ON_STORED.includes(name));
  if (tally.lastChange === 0 || !(reread || isRuledAnew || options.keepVersions < before.keepVersions)) return;
  planEditScan(crawl, reread, render);
  reopen(crawl, now);
}

export async function requireSeedAtLogin(tx: CrawlTransaction, login: NonNullable<Options['login']>): Promise<void> {
  const [site] = await readSites(tx.db, tx.crawl.id, [siteOf(signInPageOf(login))]);
  requireLoginAtSeed({ login }, site?.seedOrigins ?? []);
}

export function editOptions(tx: CrawlTransaction, patch: Partial<Options>): void {
  const { crawl } = tx;
  requireNotCancelled(crawl, 'be edited');
  const before = crawl.options;
  const options = { ...before, ...patch };
  const changed = (Object.keys(patch) as Name[]).filter(
    (name) => JSON.stringify(options[name]) !== JSON.stringify(before[name]),
  );
  // The same login, given again, says that the account is in order and may be tried.
  if (patch.login && !changed.includes('login')) changed.push('login');
  if (changed.includes('login')) {
    crawl.loginEdits = (crawl.loginEdits ?? 0) + 1;
    crawl.isSignInUnconfirmed = undefined;
  }
  crawl.options = options;
  if (patch.preset !== undefined && crawl.keepsFirstPresets) {
    crawl.keepsFirstPresets = undefined;
    if (!changed.includes('preset')) changed.push('preset');
  }
  // They are recognised again from the stored pages. Until then, those of ours that still apply keep their URLs out.
  if (changed.includes('preset'))
    crawl.apps = appsOf(crawl).flatMap(({ app, preset }) =>
      PRESETS.includes(preset) && typeof before.preset === 'string' && typeof options.preset === 'string' ? app : [],
    );
  editWebhook(tx, changed.includes('webhook'));
  editDestination(tx, patch);
  if (changed.length === 0) return;
  crawl.trusted = options.include.filter(
    (pattern) => crawl.trusted.includes(pattern) || !before.include.includes(pattern),
  );
  crawl.epoch++;
  crawl.hasUnplannedPages ||= changed.includes('recrawl') && adaptiveOf(crawl) !== null;
  if (changed.includes('search')) editSearch(tx);
  judgeAgain(tx, before, changed);
  judgeStored(tx, before, changed);
  if (!changed.includes('dedupe')) return;
  planRekeying(crawl, before.dedupe.ignoreParams);
  reopen(crawl, tx.now);
}
