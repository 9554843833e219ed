import { afterAll, beforeAll, expect, test } from 'vitest';
import { finished, held, hub } from '../crawl/checks.ts';
import { FakeEngine } from '../destination/fake-engine.ts';
import { type App, page, startApp, until } from '../support/runtime.ts';
import { indexed } from './views.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const NONE = '<meta name="robots" content="noindex, nofollow">';
const intranet = () =>
  app.site(
    hub([], {
      '/robots.txt': 'User-agent: *\nDisallow: /private',
      '/': page('home', '/meta', '/header'),
      '/meta': NONE + page('meta', '/a', '/private'),
      '/header': { headers: { 'x-robots-tag': 'none' }, body: page('header', '/b') },
    }),
  );
const ALL = ['/', '/a', '/b', '/header', '/meta'];

test.concurrent('ignore indexes and follows marked pages, says how they are marked, and keeps to robots.txt', async () => {
  const site = intranet();
  const { id, notes } = await app.crawl({ seeds: [site.url('/meta'), site.url()], metaRobots: 'ignore', search: true });
  expect(await indexed(app, id)).toEqual(ALL);
  expect(await app.client.explain(id, '/meta')).toMatchObject({ noindex: true, indexable: true });
  expect(site.hits('/private')).toBe(0);
  expect(notes.join()).not.toContain('marked');
});

test.concurrent('an edit works both ways on what is stored, and fetches none of it again', async () => {
  const [site, engine] = [intranet(), new FakeEngine(app, 'opensearch')];
  const { id } = await app.crawl({ seeds: [site.url()], search: true, destination: engine.destination });
  expect(await indexed(app, id, engine)).toEqual(['/']);
  expect((await app.client.explain(id, '/a')).advice).toContain('metaRobots');

  await app.client.updateCrawl(id, { metaRobots: 'ignore' });
  expect(await indexed(app, id, engine)).toEqual(ALL);
  expect((await app.client.links(id, site.url('/a'))).links).toMatchObject([{ url: site.url('/meta') }]);
  await app.client.updateCrawl(id, { metaRobots: 'obey' });
  expect(await indexed(app, id, engine)).toEqual(['/', '/a', '/b']);
  expect(site.paths().sort()).toEqual(ALL);
});

test.concurrent('a nofollow page that is being fetched during the edit still gives its links', async () => {
  const home = held(NONE + page('home', '/a'));
  const site = app.site(hub([], { '/': home.route }));
  const { id } = await app.begin({ seeds: [site.url()], sitemaps: false });
  await until(() => site.hits('/'));
  await app.client.updateCrawl(id, { metaRobots: 'ignore' });
  home.open();
  expect((await finished(app, id)).fates).toEqual({ '/': 'fetched', '/a': 'fetched' });
});
