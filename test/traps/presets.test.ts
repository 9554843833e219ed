import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { installationsOf, kindOf } from '../../src/core/traps/apps.ts';
import { PRESETS } from '../../src/core/traps/presets/index.ts';
import { presetSchema } from '../../src/core/traps/presets/schema.ts';
import { recognise } from '../../src/core/traps/recognise.ts';
import { type App, startApp } from '../support/runtime.ts';
import { html, range, words } from './sites.ts';

const ORIGIN = 'http://site.test';
const MEDIAWIKI = { generator: 'MediaWiki 1.43.1' };
const WORDPRESS = (root: string) => ({ link: `<${ORIGIN}${root}>; rel="https://api.w.org/"` });

/** A page with its signs and links, the base, and what the preset makes of some URLs. */
const CASES = {
  'MediaWiki with pretty URLs beside its scripts': [
    '/wiki/Team/Rota',
    MEDIAWIKI,
    ['/wiki/Spezial:Letzte_%C3%84nderungen', '/wiki/Kategorie:Team', '/w/index.php?title=Team/Rota&action=edit'],
    '/w/',
    {
      skip: [
        '/w/index.php?title=Rota&oldid=4',
        '/wiki/Spezial:Linkliste/Rota',
        '/wiki/Rota?action=raw',
        '/w/api.php?x=1',
      ],
      list: ['/wiki/Kategorie:Team', '/w/index.php?title=Category%3ATeam&pagefrom=M'],
      none: ['/wiki/Talk:Rota', '/wiki/C%2B%2B', '/tracker/list?action=show'],
    },
  ],
  'MediaWiki with plain URLs in a folder': [
    '/it/mw/index.php?title=Rota',
    MEDIAWIKI,
    ['/it/mw/index.php?title=Special:RecentChanges'],
    '/it/mw/',
    {
      page: ['/it/mw/index.php?title=Talk:Rota'],
      skip: ['/it/mw/index.php?title=Special:Random', '/it/mw/index.php?diff=5&title=Rota'],
    },
  ],
  'MediaWiki at the root, beside other applications': [
    '/index.php?title=Rota',
    MEDIAWIKI,
    ['/index.php?title=Special:RecentChanges'],
    '/',
    {
      skip: ['/Rota?action=history', '/Rota?redirect=no'],
      none: ['/old/doku.php?id=rota&do=backlink', '/desk/ticket?action=show&id=4', '/go?redirect=/desk'],
    },
  ],
  'Forgejo in a folder': [
    '/git/ops/docs/issues/4',
    { keywords: 'git,forge,forgejo' },
    ['/git/explore/repos', '/git/assets/licenses.txt'],
    '/git/',
    {
      page: [
        '/git/ops/docs',
        '/git/ops/docs/pulls/3',
        '/git/ops/docs/wiki/History',
        '/git/ops/docs/src/branch/main/a/b.md',
      ],
      list: ['/git/ops', '/git/ops/docs/issues?page=2&sort=oldest&state=all', '/git/ops/docs/src/branch/main/a'],
      skip: [
        '/git/ops/docs/pulls/3/files',
        '/git/ops/docs/src/commit/ab12/a.md',
        '/git/ops/docs/src/branch/old',
        '/git/user/logout',
      ],
    },
  ],
  'Gitea with an owner named admin, and dots in its folders': [
    '/admin/handbook',
    { keywords: 'go,git,self-hosted,gitea' },
    ['/explore/repos'],
    '/',
    {
      page: [
        '/admin/handbook',
        '/admin/handbook/issues/1',
        '/a/b/src/branch/main/README.MD',
        '/a/b/src/branch/main/v1.2/a.md',
      ],
      list: ['/a/b/src/branch/main/docs/v1.2', '/a/b/src/branch/main/conf.d', '/a/b/src/branch/main/Acme.Billing'],
      skip: [
        '/-/admin/users',
        '/admin',
        '/admin/config',
        '/admin/users/1',
        '/a/b/src/branch/main/v1.2/a.go',
        '/a/b/src/branch/main/Logo.PNG',
      ],
    },
  ],
  'WordPress with pages named like its feeds': [
    '/about/',
    WORDPRESS('/wp-json/'),
    [],
    '/',
    {
      skip: ['/feed/', '/comments/feed/', '/animals/feed/atom/', '/feed/rss2/'],
      none: ['/docs/embed/', '/animals/feed/cattle/'],
    },
  ],
  'WordPress with pretty URLs in a folder': [
    '/news/2026/01/hello/',
    WORDPRESS('/news/wp-json/'),
    [],
    '/news/',
    {
      list: ['/news/2026/01/', '/news/tag/a/page/2/'],
      skip: ['/news/hello/?replytocom=4', '/news/hello/feed/', '/news/wp-login.php?action=logout', '/news/?s=a'],
      none: ['/news/2026/01/hello/', '/news/about/'],
    },
  ],
  'WordPress with plain URLs': [
    '/?p=7',
    WORDPRESS('/index.php?rest_route=/'),
    ['/?cat=1'],
    '/',
    {
      page: ['/?p=7', '/?page_id=2'],
      list: ['/?paged=2', '/?cat=1', '/?m=202601'],
      skip: ['/?feed=rss2', '/?p=7&replytocom=1'],
    },
  ],
};

test.each(PRESETS)('$name has the form that users write', (preset) => {
  expect(presetSchema.parse(preset)).toEqual(preset);
});

test.each(Object.entries(CASES))('recognises %s', (_name, [page, signs, links, base, kinds]) => {
  const found = recognise(
    'auto',
    ORIGIN + page,
    signs,
    links.map((link) => ORIGIN + link),
  );
  expect(found.base).toBe(ORIGIN + base);
  const ours = PRESETS.find(({ name }) => name === found.preset);
  for (const choice of ['auto', structuredClone(ours)]) {
    const [installation] = installationsOf([found], choice);
    for (const [kind, paths] of Object.entries(kinds))
      for (const path of paths) expect([path, kindOf(installation, ORIGIN + path) ?? 'none']).toEqual([path, kind]);
  }
});

test("the Worker's engine reads Gitea's endings in any case", async () => {
  const app = await startApp();
  const files = ['README.MD', 'Logo.PNG'].map((name) => `/admin/docs/src/branch/main/${name}`);
  const head = '<meta name="keywords" content="gitea">';
  const site = app.site(({ path }) => head + html(path, `<p>${words(path)}</p>`, ['/explore/repos', ...files]));
  await app.crawl({ seeds: [site.url()], sitemaps: false });
  await app.stop();
  expect(files.map((path) => site.hits(path))).toEqual([1, 0]);
});

describe("a user's preset", () => {
  let app: App;
  beforeAll(async () => {
    app = await startApp();
  });
  afterAll(() => app.stop());

  const preset = {
    name: 'desk',
    base: '/desk/',
    rules: [
      { is: 'page', path: 'ticket/\\d+' },
      { is: 'list', path: 'queue' },
      { is: 'skip', path: '.*', anyQuery: true },
    ],
    entries: [{ url: 'queue' }],
  };
  const desk = () =>
    app.site(({ path }) => {
      const links = { '/': ['/desk/ticket/0'], '/desk/queue': range(3, (n) => `/desk/ticket/${n}`) }[path];
      return /\.(txt|xml)$/.test(path)
        ? undefined
        : html(path, `<p>${words(path)}</p>`, links ?? (/\d$/.test(path) ? [`${path}/audit`] : []));
    });
  const indexable = async (id: string) =>
    (await app.pages(id))
      .filter((page) => page.indexable)
      .map(({ url }) => new URL(url).pathname)
      .sort();
  const WANTED = ['/', ...range(3, (n) => `/desk/ticket/${n}`)];

  test('applies from the start', async () => {
    const site = desk();
    const { id, presets } = await app.crawl({ seeds: [site.url()], preset });
    expect([presets, await indexable(id)]).toEqual([[{ name: 'desk', base: site.url('/desk/') }], WANTED]);
    expect(site.paths()).toHaveLength(5);
  });

  test('applies to stored pages when an edit adds it, and lets go when one takes it away', async () => {
    const { id } = await app.crawl({ seeds: [desk().url()] });
    await app.client.updateCrawl(id, { preset });
    await app.completed(id);
    expect(await indexable(id)).toEqual(WANTED);
    await app.client.updateCrawl(id, { preset: 'none' });
    await app.completed(id);
    expect(await indexable(id)).toHaveLength(8);
  });

  test.each([
    [{ rules: [{ is: 'page', path: '(?!a)b' }] }, /preset\.rules\[0\]\.path: is not a regular expression/],
    [{ rules: [{ is: 'follow', path: 'a' }] }, /preset\.rules\[0\]\.is/],
    [{ entries: [{ url: 'http://elsewhere.test/' }] }, /preset\.entries\[0\]\.url: must be relative/],
    [{ follow: [] }, /preset\.follow: not an option/],
  ])('is refused by the name of its mistake: %j', async (mistake, message) => {
    await expect(app.begin({ seeds: ['http://site.test/'], preset: { ...preset, ...mistake } })).rejects.toThrow(
      message,
    );
  });
});
