import { randomInt } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { pdf, text } from '../documents/make-pdf.ts';
import { isAtRest, QUICK_AUDITS } from '../faults/trial.ts';
import { type App, redirect, startApp, until } from '../support/runtime.ts';

let app: App;
beforeAll(async () => {
  app = await startApp(QUICK_AUDITS);
});
afterAll(() => app.stop());

const pathsOf = (count) => Array.from({ length: count }, (_, n) => `/page/${n}`);
const wordOf = (path) => path.replace(/\d/g, (digit) => 'bcdfghjklm'[digit]).replace(/\W/g, 'o');
const html = (title, body) => `<title>${title}</title><main><h1>${title}</h1>${body}</main>`;
const article = (path, more = '') => html('Notes', `<p>All about ${wordOf(path)} and its uses. ${more}</p>`);
const signIn = ({ path }) =>
  html('Login required', `<p>To view this page, ${path}, <a href="/login?next=${path}">log in</a> before 5 pm.</p>`);
const GONE = html('Withdrawn', '<p>We no longer sell this.</p>');

/** `state.wall` answers in place of the site, whenever it has an answer. */
async function crawlOf(count, options = {}) {
  const paths = pathsOf(count);
  const state = { wall: null, links: paths };
  const site = app.site((visit) => {
    if (visit.path === '/robots.txt' || visit.path === '/sitemap.xml') return undefined;
    const links = visit.path === '/' ? state.links.map((path) => `<a href="${path}">more</a>`).join(' ') : '';
    return state.wall?.(visit) ?? article(visit.path, links);
  });
  const { id } = await app.crawl({ seeds: [site.url(), ...(options.others ?? [])], retries: 0, ...options.crawl });
  let cursor = (await app.client.listChanges(id, { cursor: 'now' })).nextCursor;
  async function settle() {
    const { stopReason, notes, counts } = await app.completed(id);
    await until(() => isAtRest(app, id));
    const { changes, nextCursor } = await app.client.listChanges(id, { cursor, limit: 1000 });
    cursor = nextCursor;
    expect(Object.values(counts).reduce((a, b) => a + b)).toBe((await app.pages(id)).length);
    const requests = site.paths().length;
    site.requests.length = 0;
    const feed = changes.map(({ type, url }) => `${type} ${new URL(url).pathname}`).sort();
    return { stopReason, notes, requests, feed };
  }
  site.requests.length = 0;
  return {
    id,
    site,
    paths,
    state,
    settle,
    indexed: async () => (await Array.fromAsync(app.client.pages(id, { indexable: true }))).length,
    async round(wall, query = {}) {
      state.wall = wall;
      await app.client.recrawl(id, query);
      return settle();
    },
  };
}

/** Links PDFs from the home page, and crawls them. `file` answers for them alone. */
async function addDocuments(c, count) {
  const files = pathsOf(count).map((path) => `/${wordOf(path)}.pdf`);
  const headers = { 'content-type': 'application/pdf' };
  const file = ({ path }) =>
    files.includes(path) ? { headers, body: pdf([text(`A report on ${path}`, 72, 700)]) } : undefined;
  c.state.links = [...c.paths, ...files];
  await c.round(file);
  return { files, file };
}

describe.concurrent('walls', () => {
  test.each([
    ['a sign-in page', signIn, 'site-changed'],
    ['a notice', () => html('Back soon', `<p>Ticket ${crypto.randomUUID()}</p>`), 'site-changed'],
    [
      'a notice with references of its own',
      () => html('Maintenance', `<p>Request ${randomInt(1e5, 1e6)}, trace zq${randomInt(1e3)}wx.</p>`),
      'site-changed',
    ],
    [
      'a redirect',
      ({ path }) => (/^.login/.test(path) ? signIn({ path }) : redirect(`/login?next=${path}`, 302)),
      'site-changed',
    ],
    ['a redirect to another host', () => redirect(`http://sso.test/auth?state=${Math.random()}`, 307), 'site-changed'],
    ['a refresh', ({ path }) => `<meta http-equiv="refresh" content="0; url=/login?next=${path}">`, 'site-changed'],
    ['blank pages', () => ({ body: '' }), 'site-changed'],
    ['"not found" everywhere', () => html('Page not found', '<p>This page does not exist.</p>'), 'site-changed'],
    ['refusals', ({ path }) => ({ status: path.length % 2 ? 401 : 403 }), 'login-failed'],
  ])('%s changes nothing, and the round after it is clean', async (_, wall, stopReason) => {
    const c = await crawlOf(40);
    for (const _round of [2, 3]) {
      const round = await c.round(wall);
      expect(round).toMatchObject({ stopReason, feed: [] });
      expect(round.requests).toBeLessThan(15);
      expect(round.notes.join()).toContain(`${c.site.hostname} was left alone`);
    }
    expect(await c.indexed()).toBe(41);
    const page = await app.client.explain(c.id, c.site.url());
    expect(page).toMatchObject({
      state: 'fetched',
      title: 'Notes',
      version: 1,
      detail: expect.stringContaining('left alone'),
    });
    expect(await c.round(null)).toMatchObject({ stopReason: 'exhausted', feed: [], notes: [], requests: 41 });
  });

  test('404 everywhere is no wall', async () => {
    const round = await (await crawlOf(12)).round(() => ({ status: 404 }));
    expect([round.stopReason, round.feed.length]).toEqual(['exhausted', 13]);
  });

  test('other sites go on, and the webhook is told', async () => {
    const [other, hook] = [app.site({ '/': article('/') }), app.site(() => 'ok')];
    const webhook = { url: hook.url(), secret: `whsec_${btoa('k'.repeat(24))}` };
    const c = await crawlOf(3, { others: [other.url()], crawl: { webhook } });
    other.routes['/'] = article('/', 'Edited.');
    expect(await c.round(signIn)).toMatchObject({ stopReason: 'site-changed', feed: ['modified /'] });
    await until(() => hook.requests.some(({ body }) => body.includes('"stopReason":"site-changed"')));
  });

  test.each([30, 38, 40])('a wall that rises after %i of 41 pages is found', async (after) => {
    const c = await crawlOf(40);
    const round = await c.round((visit) => (c.site.paths().length > after ? signIn(visit) : undefined));
    expect(round).toMatchObject({ stopReason: 'site-changed', feed: [] });
  });

  test.each([
    ['first', (n) => n < 14],
    ['last', (n) => n >= 26],
  ])('a minority that truly becomes the same is reported, if it comes %s', async (_, isGone) => {
    const c = await crawlOf(40);
    const gone = c.paths.filter((_path, n) => isGone(n));
    expect(await c.round(({ path }) => (gone.includes(path) ? GONE : undefined))).toMatchObject({
      stopReason: 'exhausted',
      feed: gone.map((path) => `modified ${path}`).sort(),
    });
  });

  test('one edit to pages that differ only by their URL is no wall', async () => {
    const c = await crawlOf(0, { crawl: { traps: 'off' } });
    c.state.links = pathsOf(12);
    const edition =
      (word) =>
      ({ path }) =>
        path === '/' ? undefined : html(path, `<p>The ${word} edition.</p>`);
    await c.round(edition('first'));
    const round = await c.round(edition('second'));
    expect([round.stopReason, round.feed.length]).toEqual(['exhausted', 12]);
  });

  test('a notice that was stored is no wall for its new references', async () => {
    const c = await crawlOf(12);
    const notice = () => html('Members only', `<p>Please log in. Request ${randomInt(1e5, 1e6)}.</p>`);
    expect((await c.round(notice)).stopReason).toBe('site-changed');
    await c.round(notice, { accept: true });
    expect((await c.round(notice)).stopReason).toBe('exhausted');
  });

  test('documents outside a wall do not hide it, and a few that are refused make none', async () => {
    const c = await crawlOf(3);
    const { files, file } = await addDocuments(c, 9);
    expect(await c.round((visit) => file(visit) ?? signIn(visit))).toMatchObject({
      stopReason: 'site-changed',
      feed: [],
    });
    const refusing = (visit) => (files.slice(0, 5).includes(visit.path) ? { status: 403 } : file(visit));
    expect((await c.round(refusing)).stopReason).toBe('exhausted');
  });

  test('a wall that rises late is found although documents lie outside it', async () => {
    const c = await crawlOf(9);
    const { file } = await addDocuments(c, 4);
    const isLate = () => c.site.paths().filter((path) => path.startsWith('/page/')).length > 8;
    const round = await c.round((visit) => file(visit) ?? (isLate() ? signIn(visit) : undefined));
    expect(round).toMatchObject({ stopReason: 'site-changed', feed: [] });
  });

  test("a rewritten page's links are followed in the same round", async () => {
    const c = await crawlOf(3);
    const moved = html('Moved', '<p>See <a href="/new">here</a> instead.</p>');
    expect((await c.round(({ path }) => (path === '/page/1' ? moved : undefined))).feed).toEqual([
      'added /new',
      'modified /page/1',
    ]);
  });

  test('a page that was gone does not come back as the wall', async () => {
    const c = await crawlOf(4);
    await c.round(({ path }) => (path === '/page/0' ? { status: 404 } : undefined));
    expect(await c.round(signIn)).toMatchObject({ stopReason: 'site-changed', feed: [] });
  });

  test('/refetch finds a wall, and then knows it in a single page', async () => {
    const c = await crawlOf(12);
    c.state.wall = signIn;
    for (const paths of [c.paths.slice(0, 3), c.paths.slice(3, 4)]) {
      await app.client.refetch(
        c.id,
        paths.map((path) => c.site.url(path)),
      );
      expect(await c.settle()).toMatchObject({ stopReason: 'site-changed', feed: [], requests: paths.length });
    }
  });

  test('a round with a small budget keeps to it', async () => {
    const c = await crawlOf(12);
    await app.client.updateCrawl(c.id, { maxPages: 4 });
    await c.settle();
    expect(await c.round(signIn)).toMatchObject({ stopReason: 'site-changed', feed: [], requests: 4 });
  });

  test('adaptive rounds of a page or two overwrite nothing', async () => {
    const c = await crawlOf(5, { crawl: { delayMs: 300, recrawl: { adaptive: true, minSeconds: 1, maxSeconds: 2 } } });
    await until(async () => (await app.client.getCrawl(c.id)).round > 1);
    c.state.wall = signIn;
    const hasEnded = (reason) => async () => (await app.client.getCrawl(c.id)).stopReason === reason;
    await until(hasEnded('site-changed'));
    c.state.wall = null;
    await until(hasEnded('exhausted'));
    await app.client.updateCrawl(c.id, { recrawl: null });
    expect((await c.settle()).feed).toEqual([]);
  });

  test.each([
    ['pages', () => GONE, 1],
    ['refusals', () => ({ status: 403 }), 0],
  ])('once accepted, the new %s are recorded', async (_, wall, indexed) => {
    const c = await crawlOf(12);
    expect((await c.round(wall)).stopReason).not.toBe('exhausted');
    expect((await c.round(wall, { accept: true })).stopReason).toBe('exhausted');
    expect(await c.indexed()).toBe(indexed);
    expect(await c.round(wall)).toMatchObject({ stopReason: 'exhausted', feed: [] });
  });
});

test('the first pages of a wall are held through a crash', async () => {
  const c = await crawlOf(5);
  await app.client.updateCrawl(c.id, { delayMs: 700 });
  await c.settle();
  c.state.wall = signIn;
  await app.client.recrawl(c.id);
  await until(async () => (await app.client.explain(c.id, c.site.url())).detail?.includes('waits for the end'));
  await app.restart();
  expect(await c.settle()).toMatchObject({ stopReason: 'site-changed', feed: [] });
});
