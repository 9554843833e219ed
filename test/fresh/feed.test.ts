import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { workspace } from '../cli/workspace.ts';
import { isAtRest } from '../faults/trial.ts';
import { type App, page, startApp, until } from '../support/runtime.ts';
import { startLoopbackSite } from '../support/site.ts';

const secret = `whsec_${btoa('a key for these tests')}`;
const paths = Array.from({ length: 30 }, (_, n) => `/${n}`);

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const newSite = () => app.site(({ path }) => (/^\/\d*$/.test(path) ? page(path, ...paths) : undefined));

test('a cursor neither skips nor repeats, and belongs to its crawl', async () => {
  const [{ id }, other] = await Promise.all([newSite(), newSite()].map((site) => app.crawl({ seeds: [site.url()] })));
  const whole = await app.client.listChanges(id);
  expect(new Set(whole.changes.map(({ url }) => url)).size).toBe(31);
  expect(await Array.fromAsync(app.client.changes(id, { limit: 7 }))).toEqual(whole.changes);
  expect(await app.client.listChanges(id, { cursor: whole.nextCursor })).toEqual({
    changes: [],
    nextCursor: whole.nextCursor,
    hasMore: false,
  });
  const newest = await app.client.listChanges(id, { order: 'newest', limit: 20 });
  const older = await app.client.listChanges(id, { order: 'newest', limit: 20, cursor: newest.nextCursor });
  expect([newest.hasMore, older.hasMore]).toEqual([true, false]);
  expect([...newest.changes, ...older.changes]).toEqual(whole.changes.toReversed());
  await expect(app.client.listChanges(other.id, { cursor: whole.nextCursor })).rejects.toMatchObject({ status: 400 });
});

test('a cursor older than the retention gets a 410', async () => {
  const { id } = await app.crawl({ seeds: [newSite().url()] });
  await until(async () => (await app.probe.sql('SELECT 1 FROM crawls WHERE id = ? AND wake_at IS NULL', id)).length);
  await app.probe.sql('UPDATE changes SET at = 0 WHERE crawl = ?', id);
  const { nextCursor } = await app.client.listChanges(id, { limit: 1 });
  await app.probe.sql(`UPDATE crawls SET record = json_set(record, '$.createdAt', 0) WHERE id = ?`, id);
  await app.client.recrawl(id);
  const error = await until(() =>
    app.client.listChanges(id, { cursor: nextCursor }).then(
      () => null,
      (cause) => cause,
    ),
  );
  expect(error).toMatchObject({ status: 410, code: 'cursor-expired', message: expect.stringContaining('30 days') });
  await expect(app.client.listChanges(id, { cursor: nextCursor, order: 'newest' })).rejects.toMatchObject({
    status: 410,
  });
  expect((await app.client.listChanges(id)).changes).toEqual([]);
});

test('webhooks are signed, retried under one id, in order, and show their failure', async () => {
  const hook = app.site(() => ({ status: hook.requests.length === 1 ? 500 : 204 }));
  const { id } = await app.crawl({ seeds: [newSite().url()], webhook: { url: hook.url('/in'), secret } });
  const crawl = await until(async () => {
    const now = await app.client.getCrawl(id);
    return now.webhookStatus.pending === 0 && now;
  });
  const events = hook.requests.map(({ body, headers }) => ({
    id: headers['webhook-id'],
    ...new Webhook(secret).verify(body, headers),
  }));
  expect(events[1]).toEqual(events[0]);
  expect(events.slice(1).flatMap(({ data }) => data.changes ?? [])).toEqual((await app.client.listChanges(id)).changes);
  expect(events.at(-1)).toMatchObject({ type: 'crawl.completed', data: { crawl: id, round: 1 } });
  expect(crawl.webhookStatus.lastFailure.message).toContain('500');
  expect(JSON.stringify([crawl, app.logs])).not.toContain(secret);
});

test('a webhook obeys the address guard, and a mended one gets what was missed', async () => {
  const [inside, outside] = [app.site(() => 'ok', { hostname: 'localhost' }), app.site(() => 'ok')];
  const { id } = await app.crawl({ seeds: [newSite().url()], webhook: { url: inside.url(), secret } });
  const failure = await until(async () => (await app.client.getCrawl(id)).webhookStatus.lastFailure);
  expect([failure.message, inside.requests]).toEqual([expect.stringContaining('private address'), []]);
  await app.client.updateCrawl(id, { webhook: { url: outside.url(), secret } });
  await until(() => outside.requests.some(({ body }) => body.includes('crawl.completed')));
  expect(outside.requests.flatMap(({ body }) => JSON.parse(body).data.changes ?? [])).toHaveLength(31);
});

test('a 410 stops a webhook, and any edit resumes it with nothing lost', async () => {
  let status = 410;
  const hook = app.site(() => ({ status }));
  const { id } = await app.crawl({ seeds: [newSite().url()], webhook: { url: hook.url(), secret } });
  await until(async () => (await app.client.getCrawl(id)).webhookStatus.isDisabled);
  await app.client.recrawl(id);
  const stopped = await app.completed(id);
  expect(stopped.webhookStatus).toMatchObject({ pending: 33, nextAttemptAt: null });
  expect([stopped.notes.join(), hook.requests.length]).toEqual([expect.stringContaining('410'), 1]);

  status = 204;
  await app.client.updateCrawl(id, {});
  await until(async () => (await app.client.getCrawl(id)).webhookStatus.pending === 0);
  const events = hook.requests.slice(1).map(({ body }) => JSON.parse(body));
  expect(events.flatMap(({ data }) => data.changes ?? [])).toHaveLength(31);
  expect(events.flatMap(({ data }) => data.round ?? [])).toEqual([1, 2]);
});

test('a webhook obeys Retry-After, and a short key works with a note', async () => {
  const hook = app.site(() => ({ status: 429, headers: { 'retry-after': '7200' } }));
  const { id } = await app.crawl({ seeds: [newSite().url()], webhook: { url: hook.url(), secret: 'whsec_c2hvcnQ=' } });
  const { lastFailure, nextAttemptAt } = await until(async () => {
    const { webhookStatus } = await app.client.getCrawl(id);
    return webhookStatus.lastFailure && webhookStatus;
  });
  expect(Date.parse(nextAttemptAt) - Date.parse(lastFailure.at)).toBe(7_200_000);
  expect((await app.client.getCrawl(id)).notes.join()).toContain('24 bytes');
  await app.client.deleteCrawl(id);
});

test('webhooks that hang are sent five at a time, commit nothing to their crawls, and hold up no deletion', async () => {
  const gate = Promise.withResolvers<void>();
  const hook = app.site(() => gate.promise.then(() => 'ok'));
  const request = () => ({ seeds: [app.site({ '/': page('alone') }).url()], webhook: { url: hook.url(), secret } });
  const [deleted, ...crawls] = await Promise.all(Array.from({ length: 9 }, () => app.crawl(request())));
  await app.client.deleteCrawl(deleted.id);
  await until(async () => (await app.probe.sql('SELECT 1 FROM crawls WHERE id = ?', deleted.id)).length === 0);
  for (const { id } of crawls) await until(() => isAtRest(app, id));
  expect(hook.requests.filter(({ endedAt }) => endedAt === Infinity).length).toBeLessThanOrEqual(5);

  const revisions = () =>
    Promise.all(crawls.map(({ id }) => app.probe.sql('SELECT revision FROM crawls WHERE id = ?', id)));
  const before = await revisions();
  gate.resolve();
  for (const { id } of crawls) await until(async () => (await app.client.getCrawl(id)).webhookStatus.pending === 0);
  expect(await revisions()).toEqual(before);
});

test('the command line recrawls, lists changes since a cursor, follows them, and searches', async ({
  onTestFinished,
}) => {
  const site = await startLoopbackSite({ '/': page('herons') });
  onTestFinished(site.close);
  const { run, json, start } = workspace();
  const { id } = await json('crawl', site.url(), '--delay', '0', '--search');
  const { changes, nextCursor } = await json('changes');
  expect(changes).toMatchObject([{ type: 'added', url: site.url() }]);

  const follower = start(['changes', id, '--since', nextCursor, '--follow']);
  site.routes['/'] = page('walruses');
  expect((await run('recrawl', id)).status).toBe(0);
  await follower.says(/modified +http/);
  follower.signalGroup('SIGINT');
  expect(await follower.ended).toMatchObject({
    stdout: expect.not.stringContaining('added'),
    stderr: expect.stringContaining('--since'),
  });
  expect((await run('search', id, 'walruses')).stdout).toContain(`1. walruses\n   ${site.url()}`);
});
