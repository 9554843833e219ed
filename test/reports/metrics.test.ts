import { expect, onTestFinished, test } from 'vitest';
import { isAtRest } from '../faults/trial.ts';
import { page, startApp, until } from '../support/runtime.ts';

test('the metrics go through the crawls once, and the oldest jobs give way at the limit', async () => {
  const app = await startApp({ tickSeconds: 3600 });
  onTestFinished(() => app.stop());
  const { id } = await app.crawl({ seeds: [app.site({ '/': page('home') }).url()] });
  await until(() => isAtRest(app, id));
  const callsOf = async (request) => {
    // A database's first use migrates it.
    await request();
    await app.probe.reset();
    await request();
    return (await app.probe.report()).meters.d1Calls;
  };
  // One more for the size of each database.
  expect(await callsOf(() => app.client.metrics())).toBe((await callsOf(() => app.client.listCrawls())) + 2);

  await app.probe.sql(
    `INSERT INTO crawls (id, version, status, record)
      SELECT value, -1, status, json_set(record, '$.id', value, '$.job', json('{"type":"crawl"}'))
      FROM crawls, json_each(?) ORDER BY key`,
    JSON.stringify(Array.from({ length: 1300 }, (_, n) => `job${n}`)),
  );
  const shown = [...new Set((await app.client.metrics()).match(/(?<=crawl=")\w+/g))];
  expect(shown).toEqual([id, ...Array.from({ length: 999 }, (_, n) => `job${1299 - n}`)]);
});
