import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { toReadable } from '../../src/core/search/indexed-text.ts';
import { parseQuery } from '../../src/core/search/query.ts';
import { type App, page, startApp, until } from '../support/runtime.ts';
import type { Site } from '../support/site.ts';

const article = (title: string, text: string, head = '') =>
  `<title>${title}</title>${head}<main><p>${text}</p></main><footer>Imprint</footer>`;
const PAGES = {
  '/title': article('Backups', `A long page. ${'Other words fill it. '.repeat(200)}`),
  '/body': article('Notes', 'Backup, backup and backup again. Crème brûlée is served in the evening.'),
  '/zh': article('说明', '网络爬虫需要进行正规化，并支持HTTP协议。'),
  '/ja': article('案内', '東京の天気は晴れです。サーバーを再起動します。'),
  '/hidden': article('Backup secrets', 'Nobody may find this.', '<meta name="robots" content="noindex">'),
  '/plain.txt': 'A walrus in plain text',
  '/zeros': article('Zeros', `${'0 '.repeat(245_000)} The Ospreys were fishing. ${'0 '.repeat(1000)}`),
  '/long': article('Long', `${'字'.repeat(600_000)}`),
};

let app: App;
let site: Site;
let id: string;
const start = async (search: boolean) => {
  const own = app.site({ ...PAGES, '/': page('home', ...Object.keys(PAGES)) });
  return [own, (await app.crawl({ seeds: [own.url()], search })).id] as const;
};
const find = async (q: string, crawl = id) =>
  (await app.client.search(crawl, q)).map(({ url }) => new URL(url).pathname);

beforeAll(async () => {
  app = await startApp();
  [site, id] = await start(true);
});
afterAll(() => app.stop());

test.each([
  ['backup', ['/title', '/body']],
  ['creme BRULEE', ['/body']],
  ['"served in the evening"', ['/body']],
  ['"evening the in served"', []],
  ['backup walrus', []],
  ['walrus', ['/plain.txt']],
  ['imprint', []],
  ['爬虫', ['/zh']],
  ['虫爬', []],
  ['网络协议', ['/zh']],
  ['ＨＴＴＰ协议', ['/zh']],
  ['天気', ['/ja']],
  ['東京 サーバー', ['/ja']],
  ['字字', ['/long']],
  ['title: backup OR NOT', []],
  ['', []],
])('%j finds %j', async (query, expected) => expect(await find(query)).toEqual(expected));

test('a hit has its title, and a snippet as the page spelled it', async () => {
  expect(await app.client.search(id, '爬虫')).toEqual([
    {
      url: site.url('/zh'),
      title: '说明',
      snippet: '网络爬虫需要进行正规化，并支持HTTP协议。',
      matches: [{ start: 2, end: 4 }],
    },
  ]);
  expect((await app.client.search(id, 'page'))[0].snippet).toMatch(/^A long page\. Other.{180,210}\w…$/);
  expect(await find(id)).toEqual([]);
});

test.each(['OSPREYS', 'fished', '"were fishing" 0'])('a long page has a snippet at %s', async (query) => {
  expect((await app.client.search(id, query))[0].snippet).toMatch(/^….*The Ospreys were fishing.*…$/);
});

test.each([
  ['/zeros', Array.from({ length: 10 }, (_, count) => `"${'0 '.repeat(count + 1)}"`).join(' ')],
  ['/zeros', `zeros ${Array.from({ length: 31 }, (_, count) => `0${'.'.repeat(count)},0`).join(' ')}`],
  ['/long', Array.from({ length: 10 }, (_, count) => '字'.repeat(count + 1)).join(' ')],
  ['/long', '字'.repeat(64)],
])('overlapping phrases find %s, a page of equal words', async (path, query) =>
  expect(await find(query)).toEqual([path]),
);

test('a repeated term counts once, and a long phrase and a pile of accents are cut', () => {
  expect(parseQuery('0 0 0').asTyped).toEqual([['0']]);
  expect(parseQuery(`"${'0 '.repeat(400)}"`).asTyped[0][0].match(/0/g)).toHaveLength(64);
  expect(toReadable(`x${'\u0301\u0316'.repeat(1000)}`)).toHaveLength(31);
});

test('any text is a query', async () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 4 }),
    fc.constantFrom('"', '*', '(', ')', ':', '^', '{', ' ', '\0', 'AND', 'NEAR', '-', 'backup'),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 8 }), async (pieces) => {
      expect(await find(pieces.join(''))).toBeInstanceOf(Array);
    }),
    { seed: 7, numRuns: 60 },
  );
});

test('search can be switched on later, follows recrawls, and goes with its crawl', async () => {
  const [own, other] = await start(false);
  await expect(find('backup', other)).rejects.toThrow(/no index/);
  const requests = own.requests.length;
  await app.client.updateCrawl(other, { search: true });
  await app.completed(other);
  expect(own.requests).toHaveLength(requests);
  expect((await app.client.search(other, 'walrus')).map(({ url }) => url)).toEqual([own.url('/plain.txt')]);

  Object.assign(own.routes, {
    '/title': { status: 404 },
    '/body': article('Notes', 'Only a heron now.'),
    '/hidden': article('Backup secrets', 'Nobody may find this.'),
    '/zh': { status: 403 },
  });
  await app.client.recrawl(other);
  await app.completed(other);
  expect([await find('backup', other), await find('heron', other), await find('爬虫', other)]).toEqual([
    ['/hidden'],
    ['/body'],
    ['/zh'],
  ]);

  await app.client.deleteCrawl(other);
  const index = await app.miniflare.getD1Database('SEARCH');
  await until(async () => (await index.prepare('SELECT DISTINCT crawl FROM documents').all()).results.length === 1);
  await index.prepare(`INSERT INTO words (words, rank) VALUES ('integrity-check', 1)`).run();
  expect(await find('backup')).toEqual(['/title', '/body']);
});

test('the main database has no virtual table, so that it can be exported', async () => {
  expect(await app.probe.sql(`SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL%'`)).toEqual([]);
});
