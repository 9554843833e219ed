// One crawl under one plan of faults, and what must be true of it whatever the plan.
import { expect } from 'vitest';
import type { Crawl, CrawlRequest } from '../../src/client/index.ts';
import { type App, gaps, until } from '../support/runtime.ts';
import { PLAN_HEADER, type Plan } from '../support/worker/protocol.ts';
import type { World } from './world.ts';

export const QUICK_AUDITS = { vars: { AUDIT_SECONDS: '1' } };
export const PATIENCE_SECONDS = Number(process.env.PATIENCE_SECONDS ?? 240);

/** Creates a crawl that suffers `plan` from its first request on, trying again as a client would. */
export async function beginUnder(app: App, plan: Plan, request: CrawlRequest): Promise<string> {
  await app.probe.setPlan(plan);
  const headers = { [PLAN_HEADER]: plan.name, 'idempotency-key': plan.name };
  return until(async () => {
    const response = await app.request('POST', '/v1/crawls', { delayMs: 0, ...request }, headers);
    const answer = await response.json();
    expect(response.ok || response.status >= 500, JSON.stringify(answer)).toBe(true);
    return answer.id;
  });
}

/** Reads can fail too, so each is made until it succeeds. */
export const persistently = <Value>(read: () => Promise<Value>) => until(() => read().catch(() => undefined));

export const isAtRest = async (app: App, id: string) =>
  (await app.probe.sql('SELECT 1 FROM crawls WHERE id = ? AND wake_at IS NULL', id)).length > 0;

export function roundCompleted(app: App, id: string, round = 1): Promise<Crawl> {
  let last: Crawl | undefined;
  const isCompleted = async () => {
    await new Promise((resolve) => setTimeout(resolve, 200));
    last = await persistently(() => app.client.getCrawl(id));
    // A cancelled crawl is at rest once the cron has no more to do with it.
    const isOver = last.status === 'completed' || (last.status === 'cancelled' && (await isAtRest(app, id)));
    return (
      isOver &&
      last.round >= round &&
      (last.status === 'completed' ? last : persistently(() => app.client.getCrawl(id)))
    );
  };
  return until(isCompleted, PATIENCE_SECONDS).catch(async (cause) => {
    const sql = `SELECT wake_at, wakes, json_remove(record, '$.history', '$.options', '$.usage') AS record FROM crawls WHERE id = ?`;
    const logs = app.logs.filter(({ crawl }) => crawl === id).slice(-5);
    throw new Error(`Not completed: ${JSON.stringify([await app.probe.sql(sql, id), logs])}`, { cause });
  });
}

export async function expectCountsToEqualRows(app: App, crawl: Crawl): Promise<void> {
  const counts = { queued: 0, fetched: 0, redirected: 0, failed: 0, skipped: 0 };
  const reasons = {};
  for (const { state, reason } of await persistently(() => app.pages(crawl.id))) {
    counts[state]++;
    if (reason) reasons[reason] = (reasons[reason] ?? 0) + 1;
  }
  expect({ counts: crawl.counts, reasons: crawl.reasons }).toEqual({ counts: { ...counts, queued: 0 }, reasons });
}

/** Waits until the bucket holds the packs that rows point to, and no others but those that `isExcused`. */
export async function expectNoLeakedPacks(
  app: App,
  id: string,
  isExcused = async (_key: string) => false,
): Promise<void> {
  const difference = async () => {
    const [keys, rows] = [await app.probe.keys(`${id}/`), await app.probe.rows(id)];
    const versions = await app.probe.sql('SELECT pack FROM versions WHERE crawl = ? AND pack NOT NULL', id);
    const used = [...rows.flatMap(({ page }) => page.stored?.body?.pack ?? []), ...versions.map(({ pack }) => pack)];
    const odd = [...new Set(keys).symmetricDifference(new Set(used))];
    const excused = await Promise.all(odd.map(isExcused));
    return odd.filter((_, index) => !excused[index]);
  };
  // Collection backs off after each failure, so a few in a row take minutes.
  await until(async () => (await difference()).length === 0, 240).catch(() => undefined);
  expect(await difference()).toEqual([]);
}

export function expectPoliteness({ sites, gapsMs }: World): void {
  for (const [index, site] of sites.entries()) {
    expect(Math.min(...gaps(site)), `the least gap on ${site.hostname}`).toBeGreaterThanOrEqual(gapsMs[index]);
    expect(site.paths().filter((path) => path.startsWith('/private/'))).toEqual([]);
  }
}

/** What a user sees of a round, and what the sites saw, with the world's name taken out. */
export async function observe(app: App, world: World, crawl: Crawl) {
  const anonymous = (text: string) => text.replaceAll(world.name, 'world');
  const bodyOf = async (url: string) => anonymous(await (await app.client.content(crawl.id, url)).text());
  const pages = {};
  for (const { url, state, reason, httpStatus, title, depth } of await persistently(() => app.pages(crawl.id))) {
    const body = state === 'fetched' ? await persistently(() => bodyOf(url)) : null;
    // Only a depth limit makes a shorter path reach the pages beyond it.
    pages[anonymous(url)] = { state, reason, httpStatus, title, body, depth: crawl.options.maxDepth && depth };
  }
  const feed = await persistently(() => Array.fromAsync(app.client.changes(crawl.id, { limit: 20 })));
  const changes = feed.map(({ type, url }) => anonymous(`${type} ${url}`)).sort();
  const hits = crawl.options.search ? await persistently(() => app.client.search(crawl.id, 'slow')) : [];
  const found = hits.map(({ url, title }) => anonymous(`${url} ${title}`)).sort();
  const requests = world.sites.flatMap((site) => site.paths().map((path) => anonymous(site.url(path)))).sort();
  return { result: { stopReason: crawl.stopReason, pages, changes, found }, requests };
}
export type Observation = Awaited<ReturnType<typeof observe>>;
