import { expect, onTestFinished, test } from 'vitest';
import { page, startApp } from '../support/runtime.ts';

test('lastRound and /metrics say what each round cost and changed', async () => {
  const app = await startApp();
  onTestFinished(() => app.stop());
  const site = app.site({ '/': page('home', '/a', '/b'), '/a': page('a'), '/b': page('b') });
  const name = 'a "quoted" \\ name';
  const first = await app.crawl({ seeds: [site.url()], name });
  expect(first.lastRound).toMatchObject({
    round: 1,
    added: 3,
    modified: 0,
    removed: 0,
    usage: first.usage,
    stopReason: 'exhausted',
  });

  Object.assign(site.routes, { '/a': page('another text'), '/b': { status: 410 } });
  expect((await app.client.recrawl(first.id)).lastRound).toMatchObject({ round: 1, added: 3 });
  const { lastRound, usage } = await app.completed(first.id);
  expect(lastRound).toMatchObject({ round: 2, added: 0, modified: 1, removed: 1 });
  expect(lastRound.usage.rowsWritten).toBeGreaterThan(0);
  expect(lastRound.usage.rowsWritten).toBeLessThanOrEqual(usage.rowsWritten - first.usage.rowsWritten);
  expect((await app.client.refetch(first.id, [site.url()])).lastRound).toMatchObject({ round: 2, modified: 1 });

  const metrics = await app.client.metrics();
  expect(metrics).toContain(
    `edgecrawl_crawl_last_round_changes{crawl="${first.id}",name=${JSON.stringify(name)},type="removed"} 1\n`,
  );
  expect(metrics).toMatch(/^edgecrawl_database_size_bytes\{binding="SEARCH"\} \d+$/m);
});
