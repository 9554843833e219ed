import { expect, test } from 'vitest';
import { LoadLimit } from '../../src/worker/renderer/load-limit.ts';

test('the same data is loaded three times, and then repeated up to 4 MiB', async () => {
  let loads = 0;
  const limit = new LoadLimit(async () => {
    loads++;
    return { status: 200, headers: {}, body: new Uint8Array(1024 * 1024) };
  });
  const request = { kind: 'data', method: 'GET', url: 'https://a.test/settings.json' };
  const answers = await Promise.all(Array.from({ length: 50 }, () => limit.load(request)));
  expect([loads, answers.filter(Boolean).length]).toEqual([3, 7]);
  expect(limit.withheld).toMatchObject([{ url: request.url }]);
});
