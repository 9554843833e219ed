// Makes crawls agree with their settings. All are planned before any is touched, so that a mistake changes nothing.

import { isDeepStrictEqual } from 'node:util';
import type { ApplyResult } from '../../../core/apply/resources.ts';
import { inCrawl, type Settings } from '../../../core/apply/settings.ts';
import { MAX_URLS_A_COMMAND } from '../../../core/crawl/options.ts';
import type { CrawlRecord } from '../../../core/crawl/records.ts';
import { slicesOf } from '../../../core/crawl/slices.ts';
import type { CrawlStatus } from '../../../core/crawl/states.ts';
import { readNames } from '../../store/crawl-lists.ts';
import type { Caller } from '../caller.ts';
import { command } from '../crawls.ts';
import { createCrawl, sendSeeds } from '../seeds.ts';
import { type Plan, planCrawl } from './plan.ts';

type Outcome = Pick<CrawlRecord, 'id' | 'status'>;

/**
 * Nothing is dispatched until the last step, so no new seed is fetched under the old options, nor an old one under the new.
 * Seeds are added before others are dropped, so that the part of the scope that they share is never gone.
 */
async function changeSeeds(caller: Caller, crawl: CrawlRecord, plan: Plan): Promise<Outcome> {
  const { basicLogins, applied, seeds } = plan;
  const { dedupe, ...patch } = plan.patch;
  const step = { type: 'apply', basicLogins, applied } as const;
  const added = seeds.added.map(({ url, asWritten, level }) => ({ url, asWritten, level }));
  const hiddenKeys = [...new Set([...applied.hiddenKeys, ...(crawl.applied?.hiddenKeys ?? [])])];
  await command(caller, crawl, { ...step, patch, applied: { ...applied, hiddenKeys }, isLoading: true });
  await sendSeeds(caller, crawl, added, false);
  for (const slice of slicesOf([...added, ...seeds.moved], MAX_URLS_A_COMMAND))
    await command(caller, crawl, { type: 'prioritize', seeds: slice });
  for (const slice of slicesOf(seeds.dropped, MAX_URLS_A_COMMAND))
    await command(caller, crawl, { type: 'drop-seeds', urls: slice.map(({ url }) => url) });
  // The steps above find rows by their old keys, under which some of the new seeds may have been one.
  const edited = await command(caller, crawl, { ...step, patch: dedupe ? { dedupe } : {}, isLoading: false });
  return dedupe ? sendSeeds(caller, edited, added) : edited;
}

async function carryOut(caller: Caller, plan: Plan): Promise<Outcome> {
  const { crawl, settings, changes, patch, seeds, basicLogins, applied } = plan;
  if (!crawl) {
    const options = { ...settings.options, name: settings.name };
    return createCrawl(caller, { options, given: options, seeds: settings.seeds, applied }, null);
  }
  if (Object.values(seeds).some(({ length }) => length > 0)) return changeSeeds(caller, crawl, plan);
  const isNoted = isDeepStrictEqual(applied.hiddenKeys, crawl.applied?.hiddenKeys ?? []);
  if (changes.length === 0 && isNoted) return crawl;
  return command(caller, crawl, { type: 'apply', patch, basicLogins, applied });
}

export async function applySettings(
  caller: Caller,
  all: Settings[],
  { dryRun, credential }: { dryRun: boolean; credential: string },
): Promise<ApplyResult> {
  const plans: Plan[] = [];
  for (const settings of all)
    plans.push(await planCrawl(caller, settings, credential).catch((error) => inCrawl(settings.name, error)));
  const names = await readNames(caller.context, caller.principal.crawls);

  const crawls: ApplyResult['crawls'] = [];
  for (const plan of plans) {
    const { crawl, changes, settings } = plan;
    const { name } = settings;
    const outcome = dryRun ? crawl : await carryOut(caller, plan).catch((error) => inCrawl(name, error));
    const action = !crawl ? 'created' : changes.length > 0 ? 'changed' : 'unchanged';
    crawls.push({ name, id: outcome?.id ?? null, status: (outcome?.status as CrawlStatus) ?? null, action, changes });
  }
  return { dryRun, crawls, others: names.filter((other) => !all.some(({ name }) => name === other)) };
}
