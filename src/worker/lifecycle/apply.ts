// The commands by which a crawl comes to agree with a file of settings. Its caller has checked them as a whole.

import { isDeepStrictEqual } from 'node:util';
import type { ApplyCommand } from '../../core/crawl/commands.ts';
import type { Seed } from '../../core/crawl/seeds.ts';
import { levelOf } from '../../core/crawl/tiers.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';
import { editOptions } from './edit.ts';
import { LOADING_MS, requireNotCancelled } from './status.ts';

export function adoptSettings(tx: CrawlTransaction, { patch, basicLogins, applied, isLoading }: ApplyCommand): void {
  const { crawl, now } = tx;
  requireNotCancelled(crawl, 'be edited');
  if (Object.keys(patch).length > 0) editOptions(tx, patch);
  if (!isDeepStrictEqual(basicLogins ?? {}, crawl.basicLogins ?? {})) crawl.epoch++;
  crawl.basicLogins = basicLogins;
  crawl.applied = applied;
  if (isLoading === undefined) return;
  crawl.loadingUntil = isLoading ? now + LOADING_MS : null;
  crawl.request.admitted ||= !isLoading;
}

/** Giving a seed again can only raise its priority, and only while it waits. This sets it. */
export async function prioritize(tx: CrawlTransaction, seeds: Pick<Seed, 'url' | 'level'>[]): Promise<void> {
  await tx.load(seeds.map(({ url }) => tx.idOf(url)));
  for (const { url, level } of seeds) {
    const row = tx.get(tx.idOf(url).key);
    if (!row?.page.seed || (levelOf(row.tier) === level && row.page.givenLevel === undefined)) continue;
    tx.put({ ...row, tier: row.tier - levelOf(row.tier) + level, page: { ...row.page, givenLevel: undefined } });
  }
  if (tx.changedRows().some(({ lease }) => lease !== null)) tx.crawl.epoch++;
}
