// Answers that were held back in case they were a wall's: they are dropped if so, and recorded if not.

import type { Result } from '../../../core/crawl/messages.ts';
import { isDocument } from '../../../core/crawl/readable.ts';
import { maxPagesOf } from '../../../core/crawl/records.ts';
import type { UrlRecord } from '../../../core/crawl/url-records.ts';
import { REPROCESS } from '../../../core/crawl/url-records.ts';
import { LEAST_PAGES } from '../../../core/crawl/watch.ts';
import { fetchAgain } from '../../lifecycle/lost-bodies.ts';
import { reopenSkipped } from '../../lifecycle/plan.ts';
import { type Answer, applyAnswers } from '../../pipeline/4-record/record.ts';
import { leaveAlone, standingOf } from '../../pipeline/4-record/walls.ts';
import { readHeld } from '../../store/row-lists.ts';
import { readWitnesses } from '../../store/urls.ts';
import type { CrawlTransaction } from '../../transaction/transaction.ts';

const ROWS_A_COMMIT = 500;
/** Witnesses are chosen among so many, since documents are often served from outside a wall. */
const CANDIDATES = 500;

/** Has a few of the site's other pages requested, once a round, to see if they now show the same. Answers whether it did. */
async function callWitnesses(tx: CrawlTransaction, name: string): Promise<boolean> {
  const { crawl } = tx;
  const wanted = standingOf(tx, name)?.witnessesWanted;
  // `/refetch` asks for some pages and no others.
  if (!wanted || crawl.completions || crawl.status !== 'running') return false;
  const site = tx.editSite(name);
  if (site.witnessRound === crawl.round) return false;
  site.witnessRound = crawl.round;
  // A page that the round has requested already takes no more of its budget.
  const hasBudget = crawl.ending === null && crawl.tally.spent + LEAST_PAGES <= maxPagesOf(crawl);
  const candidates = await readWitnesses(tx.db, crawl.id, name, hasBudget ? 0 : crawl.round, CANDIDATES);
  const pages = candidates.filter(({ page }) => !isDocument(page.stored?.content ?? {}));
  const found = (pages.length >= wanted ? pages : candidates).slice(0, LEAST_PAGES);
  if (found.length < wanted) return false;
  for (const row of await tx.adopt(found)) fetchAgain(tx, { ...row, page: { ...row.page, isWitness: true } });
  return true;
}

/** The pages that its host had left alone get their turn after all. */
function resumeIfMistaken(tx: CrawlTransaction, name: string): void {
  const { crawl } = tx;
  const standing = standingOf(tx, name);
  if (!standing?.hasStoppedInVain || !crawl.walls?.some(({ site }) => site === name)) return;
  crawl.walls = crawl.walls.filter(({ site }) => site !== name);
  if (crawl.status !== 'cancelled') reopenSkipped(crawl, ['host-blocked'], false);
}

function release(tx: CrawlTransaction, row: UrlRecord): Answer[] {
  const { held, ...page } = row.page;
  if (!held) return [];
  const result: Result = { ...held.result, held: undefined };
  const hasLinks = held.result.held === 'all' && result.content !== undefined;
  tx.put({ ...row, chores: row.chores | (hasLinks ? REPROCESS.relink : 0), page });
  return [{ result, batch: { pack: held.pack === undefined ? undefined : { key: held.pack, bytes: 0 } } }];
}

export async function reviewHeld(tx: CrawlTransaction): Promise<void> {
  const ids = await readHeld(tx.db, tx.crawl.id, tx.sized(ROWS_A_COMMIT));
  await tx.load(ids);
  const rows = ids.flatMap(({ key }) => tx.get(key) ?? []);
  const answers: Answer[] = [];
  await Promise.all(
    [...Map.groupBy(rows, ({ site }) => site)].map(async ([site, own]) => {
      if (await callWitnesses(tx, site)) return;
      resumeIfMistaken(tx, site);
      const wall = standingOf(tx, site)?.wall;
      if (wall) for (const row of own) leaveAlone(tx, row, wall.type, wall.detail);
      else answers.push(...own.flatMap((row) => release(tx, row)));
    }),
  );
  await tx.load(answers.flatMap(({ result: { redirectTo } }) => (redirectTo ? tx.idOf(redirectTo) : [])));
  await applyAnswers(tx, answers);
}
