// Random histories of a site and of its crawl's options, with crashes. SEEDS chooses how many.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { isAtRest, QUICK_AUDITS } from '../faults/trial.ts';
import { type App, page, redirect, startApp, until } from '../support/runtime.ts';
import { seededRandom } from '../support/worker/protocol.ts';

const SEEDS = Number(process.env.SEEDS ?? (import.meta.env.MODE === 'soak' ? 60 : 6));
const STEPS = 7;
const PATHS = Array.from({ length: 10 }, (_, n) => `/p${n}`);

let app: App;
beforeAll(async () => {
  app = await startApp(QUICK_AUDITS);
});
afterAll(() => app.stop());

const article = (n, head = '') =>
  `<title>Notes</title>${head}<main><h1>Notes</h1><p>Aubergine word${n}.</p><p class="side">Aside${n % 2}</p></main>`;

function history(seed) {
  const random = seededRandom(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  // Few wordings, so that pages are often copies.
  const wording = () => Math.floor(random() * 12);
  const answers = [
    ...Array(4).fill(() => article(wording())),
    () => article(wording(), `<link rel="canonical" href="${pick(PATHS)}">`),
    () => article(wording(), '<meta name="robots" content="noindex">'),
    () => `<meta http-equiv="refresh" content="0; url=${pick(PATHS)}">`,
    () => '<title>Page not found</title><p>This page does not exist.</p>',
    () => ({ status: pick([403, 404, 500]) }),
    () => ({ body: '' }),
    () => redirect(pick(PATHS), pick([301, 302])),
  ];
  const walls = ['<title>Sign in</title><p>Give your password.</p>', { status: 401 }, redirect('/login')];
  const wall = () => (random() < 0.25 ? pick(walls) : null);
  const patches = [
    () => ({ exclude: [pick(PATHS), pick(PATHS)] }),
    () => ({ exclude: [] }),
    () => ({ content: pick([null, { without: ['.side'] }, { only: ['p'] }]) }),
    () => ({ keepVersions: pick([1, 3]) }),
    () => ({ maxPages: pick([6, 100]) }),
  ];
  return { pick, wall, answer: () => pick(answers)(), patch: () => pick(patches)(), first: () => article(wording()) };
}

async function expectAgreement(id, replica) {
  await app.completed(id);
  await until(() => isAtRest(app, id));
  for (let hasMore = true; hasMore; ) {
    const list = await app.client.listChanges(id, {
      indexable: true,
      content: 'markdown',
      cursor: replica.cursor,
      limit: 4,
    });
    for (const { type, url, markdown } of list.changes) {
      expect(replica.pages.has(url), `${type} ${url}`).toBe(type !== 'added');
      if (type === 'removed') replica.pages.delete(url);
      else replica.pages.set(url, markdown);
    }
    ({ hasMore, nextCursor: replica.cursor } = list);
  }
  const exported = await Array.fromAsync(app.client.pagesWith(id, 'markdown', { indexable: true }));
  expect(replica.pages).toEqual(new Map(exported.map(({ url, markdown }) => [url, markdown])));
  const listed = await Array.fromAsync(app.client.pages(id, { indexable: true }));
  expect(listed.map(({ url }) => url)).toEqual(exported.map(({ url }) => url));
  for (const word of ['Aubergine', 'Aside1', 'word3']) {
    const hits = await app.client.search(id, word, { limit: 50 });
    const holders = exported.filter(({ markdown }) => markdown.includes(word));
    expect(hits.map(({ url }) => url).sort()).toEqual(holders.map(({ url }) => url).sort());
  }
  const texts = exported.map(({ markdown }) => markdown).filter((markdown) => markdown.includes('Aubergine'));
  expect(new Set(texts).size).toBe(texts.length);
  const [{ live, used }] = await app.probe.sql(
    `SELECT (SELECT total(live) FROM packs WHERE crawl = ?1) AS live, (SELECT total(length) FROM versions WHERE crawl = ?1) AS used`,
    id,
  );
  expect(live - used).toBe(
    (await app.probe.rows(id)).reduce((sum, { page }) => sum + (page.stored?.body?.length ?? 0), 0),
  );
}

test('replaying the indexable feed equals the export, and search finds the same pages', {
  timeout: 600_000,
}, async () => {
  const trials = await Promise.all(
    Array.from({ length: SEEDS }, async (_, seed) => {
      const story = history(seed + 1);
      const site = app.site({
        '/': page('home', ...PATHS),
        ...Object.fromEntries(PATHS.map((path) => [path, story.first()])),
      });
      const { id } = await app.crawl({ seeds: [site.url()], search: true, retries: 0, traps: 'off' });
      return { id, site, routes: site.routes, story, replica: { pages: new Map(), cursor: undefined } };
    }),
  );
  for (let step = 0; step < STEPS; step++) {
    await Promise.all(
      trials.map(async ({ id, site, routes, story: { pick, wall, answer, patch } }) => {
        for (let edits = 0; edits < 4; edits++) routes[pick(PATHS)] = answer();
        const shown = wall();
        site.routes = shown ? { '*': shown, '/robots.txt': '' } : routes;
        const [edit, erased] = [patch(), pick([site.url(pick(PATHS)), null, null, null])];
        await app.client.recrawl(id);
        await app.client.updateCrawl(id, edit);
        if (erased) await app.client.erase(id, erased);
      }),
    );
    if (step % 3 === 1) await app.restart();
    await Promise.all(trials.map(({ id, replica }) => expectAgreement(id, replica)));
  }
});
