import { expect, test } from 'vitest';
import { z } from 'zod';
import { DEFAULT_OPTIONS, optionsSchema } from '../../src/core/crawl/options.ts';
import { cutoffsFor, mergeRanks } from '../../src/core/crawl/ranks.ts';
import { newCrawl } from '../../src/core/crawl/records.ts';
import { dropSecrets, hideSecrets, secret } from '../../src/core/crawl/secrets.ts';
import { upgradeCrawl } from '../../src/core/crawl/upgrade.ts';
import { authorize, OWNER } from '../../src/worker/operations/access.ts';
import { mayBeBadData, StorageError } from '../../src/worker/store/failures.ts';

test('a secret that a schema marks is hidden, however it is nested', () => {
  const key = secret(z.string().max(9), { sentTo: 'elsewhere' });
  const schema = z.object({
    plain: z.string().max(9),
    login: z
      .object({ url: z.string(), fields: z.record(z.string(), key) })
      .nullable()
      .describe('A login.'),
    list: z.array(z.union([z.number(), z.object({ key: key.optional() })])).default([]),
  });
  const given = {
    plain: 'seen',
    login: { url: 'u', fields: { name: 'a', constructor: 'b' } },
    list: [1, { key: 'c' }],
  };
  expect(hideSecrets(schema, given)).toEqual({
    plain: 'seen',
    login: { url: 'u', fields: { name: '[hidden]', constructor: '[hidden]' } },
    list: [1, { key: '[hidden]' }],
  });
  expect(dropSecrets(schema, given)).toEqual({ plain: 'seen', login: null, list: null });
});

test("hosts get the sites' secrets alone, and an answer none", () => {
  const options = { ...DEFAULT_OPTIONS, headers: { a: 'b' }, webhook: { url: 'http://a.test/', secret: 'c2VjcmV0' } };
  expect(dropSecrets(optionsSchema, options, 'sites')).toEqual({ ...options, webhook: null });
  expect(hideSecrets(optionsSchema, options)).toStrictEqual({
    ...options,
    headers: { a: '[hidden]' },
    webhook: { url: 'http://a.test/' },
  });
});

test("a later release's record is refused, not misread", () => {
  expect(() => upgradeCrawl({ ...newCrawl('a', DEFAULT_OPTIONS, '', 0), v: 99 })).toThrow(/version 99/);
});

test.each([
  ['D1_ERROR: Network connection lost.', 'outage'],
  ["Can't read from request stream because client disconnected.", 'outage'],
  ['D1 DB is overloaded. Requests queued for too long.', 'outage'],
  ["Your account has exceeded D1's free tier daily row write limit.", 'outage'],
  ['An error that no one has seen yet', 'outage'],
  ['D1 DB storage operation exceeded timeout which caused object to be reset.', 'too-heavy'],
  ["D1 DB's isolate exceeded its memory limit and was reset.", 'too-heavy'],
  ['D1 DB exceeded its CPU time limit and was reset.', 'too-heavy'],
  ['D1_ERROR: Exceeded maximum DB size.', 'full'],
  ["Your account has exceeded D1's maximum account storage limit", 'full'],
  ['database or disk is full: SQLITE_FULL', 'full'],
  ['string or blob too big: SQLITE_TOOBIG', 'refused'],
])('"%s" is %s', (message, kind) => {
  const error = new StorageError(new Error(message));
  expect([error.kind, mayBeBadData(error)]).toEqual([kind, kind === 'refused']);
});

test.each([
  [OWNER, 'write', undefined, undefined],
  [{ access: 'read', crawls: null }, 'read', 'a', undefined],
  [{ access: 'read', crawls: null }, 'write', 'a', 'forbidden'],
  [{ access: 'write', crawls: ['a'] }, 'write', 'a', undefined],
  [{ access: 'read', crawls: ['a'] }, 'write', 'b', 'not-found'],
  [{ access: 'write', crawls: ['a'] }, 'write', undefined, 'forbidden'],
])('%j asking to %s %s: %s', async (principal, need, crawl, code) => {
  expect(await Promise.try(() => authorize(principal, need, crawl)).catch((error) => error.code)).toBe(code);
});

test.each([
  [10, undefined],
  [9, [{ from: -1, rank: 7, quota: 4, share: 1 }]],
  [5, [{ from: -1, rank: 7, quota: 0, share: 1 }]],
  [1, [{ from: -1, rank: 2, quota: 1, share: 1 }]],
])('a budget of %d for ten known URLs is cut at %j', (wanted, cutoffs) => {
  const ranks = mergeRanks(
    [
      [7, 5],
      [2, 2],
      [2, 3],
    ],
    wanted,
  );
  expect(cutoffsFor(ranks, wanted, 0)?.slice(0, 1)).toEqual(cutoffs);
});
