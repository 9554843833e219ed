// An edit loses nothing, whenever it comes.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { finished, held, hub, numbered } from '../crawl/checks.ts';
import { beginUnder } from '../faults/trial.ts';
import { type App, page, redirect, startApp, until, withEtag } from '../support/runtime.ts';

let app: App;
beforeAll(async () => {
  app = await startApp({ vars: { AUDIT_SECONDS: '1' } });
});
afterAll(() => app.stop());

test.concurrent('an exclude lifted while the linking page is being revisited finds its links', async () => {
  const site = app.site(hub([], { '/': withEtag(page('home', '/a')) }));
  const { id } = await app.crawl({ seeds: [site.url()], exclude: ['/a'], sitemaps: false });
  const revisit = held({ status: 304 });
  site.routes['/'] = revisit.route;
  await app.client.recrawl(id);
  await until(() => site.hits('/') === 2);
  await app.client.updateCrawl(id, { exclude: [] });
  revisit.open();
  expect((await finished(app, id)).fates).toEqual({ '/': 'fetched', '/a': 'fetched' });
});

test.concurrent('a pending retry that an include rules out is excluded, and counts once when it comes back', async () => {
  const site = app.site(hub(['/down'], { '/down': { status: 503 } }));
  const { id } = await app.begin({ seeds: [site.url()], retryDelayMs: 600_000, maxPages: 2, sitemaps: false });
  await until(() => site.hits('/down'));
  await app.client.updateCrawl(id, { include: ['/docs/**'] });
  expect((await finished(app, id)).fates['/down']).toBe('excluded');
  site.routes['/down'] = page('up again');
  await app.client.updateCrawl(id, { include: [] });
  expect((await finished(app, id)).fates['/down']).toBe('fetched');
});

test.concurrent('a refusal that was on its way during the edit that undoes it is judged again', async () => {
  const site = app.site(hub([], { '/robots.txt': 'User-agent: *\nCrawl-delay: 0.2' }));
  const plan = { name: 'slow-results', rates: { 'message.drop': 1 }, only: ['run'] };
  const id = await beginUnder(app, plan, { seeds: [site.url()], maxCrawlDelayMs: 100, sitemaps: false });
  await until(async () => (await app.probe.report()).struck[plan.name]['message.drop']);
  await app.client.updateCrawl(id, { maxCrawlDelayMs: 1000 });
  await app.probe.setPlan({ name: plan.name });
  expect((await finished(app, id)).fates).toEqual({ '/': 'fetched' });
});

test.concurrent('links that found no room are still found after a round of 304s', async () => {
  const home = withEtag(page('home', ...numbered('/p/', 5200)));
  const site = app.site({ '/': home, '/robots.txt': 'User-agent: *\nDisallow: /p/' });
  const { id } = await app.crawl({ seeds: [site.url()], maxPages: 1000, traps: 'off' });
  await app.client.recrawl(id);
  expect((await app.completed(id)).notes.join()).toContain('200 links were not kept');
  await app.client.updateCrawl(id, { maxPages: 10_000 });
  expect(await app.completed(id)).toMatchObject({
    counts: { skipped: 5200 },
    notes: [expect.stringMatching(/^robots.txt forbids 5200 more URLs/)],
  });
});

test.concurrent('a page that was cut is downloaded whole once maxBytes is raised, though it would answer 304', async () => {
  const site = app.site({ '/': withEtag(page('long '.repeat(100))) });
  const { id } = await app.crawl({ seeds: [site.url()], maxBytes: 200 });
  await app.client.updateCrawl(id, { maxBytes: 10_000 });
  await app.client.recrawl(id);
  expect((await finished(app, id)).pages).toMatchObject([{ truncated: false }]);
});

test.concurrent('an adaptive schedule set under a low limit plans a visit to every known page', async () => {
  const { id } = await app.crawl({ seeds: [app.site(hub(numbered('/p/', 12))).url()] });
  await app.client.updateCrawl(id, { maxPages: 3, recrawl: { adaptive: true, minSeconds: 3600 } });
  await until(async () => (await app.pages(id)).every(({ nextVisitAt }) => Date.parse(nextVisitAt) > Date.now()));
  await app.client.cancel(id);
});

test.concurrent('a redirect that turns round is no loop, though its old half was not revisited first', async () => {
  const site = app.site({ '/a': page('text', '/b'), '/b': redirect('/a', 301) });
  const { id } = await app.crawl({ seeds: [site.url('/a')], sitemaps: false });
  site.routes = { '/a': redirect('/b', 301), '/b': page('text') };
  await app.client.updateCrawl(id, { maxPages: 1 });
  await app.client.recrawl(id);
  expect((await finished(app, id)).fates).toEqual({ '/a': 'redirected', '/b': 'page-limit' });
});
