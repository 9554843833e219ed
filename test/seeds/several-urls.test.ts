import { expect, it, onTestFinished } from 'vitest';
import { vetSeed, vetSeeds } from '../../src/core/crawl/seeds.ts';
import { readSeedFile } from '../../src/core/seeds/read-seed-file.ts';
import { page, startApp } from '../support/runtime.ts';

const several = expect.stringContaining('more than one URL');

it.each([' ', ', ', ',', ';', '\t', '\n', '\r', '\u00a0', '?q=1 '])('refuses two URLs with %j between', (gap) => {
  const url = `https://a.test/${gap}https://b.test/`;
  for (const seed of [url, { url }]) expect(vetSeed(seed, () => null)).toEqual(several);
});

it.each([
  'https://web.archive.org/web/2020/https://a.test/',
  'https://a.test/in?next=https://b.test/',
  'https://a.test/?to=https://b.test/,https://c.test/',
  '\n https://a.test/annual report.pdf\r\n',
])('takes %j for one', (url) => expect(vetSeeds([url]).rejected).toEqual([]));

it("names a file's line, and not the second URL's password", () => {
  const file = Buffer.from('https://c.test/\nhttps://a.test/ https://me:s3cret@b.test/\nhttps://d.test/');
  expect(vetSeeds(readSeedFile(file)).rejected).toEqual([
    { seed: 'https://a.test/ https://***@b.test/', line: 2, message: several },
  ]);
});

it.each(['me:s3cret@b.test', 'ftp://me:s3cret@b.test'])('hides the password of %s on a second line', (second) => {
  expect(vetSeeds([`https://a.test/\n${second}`, 'https://c.test/']).rejected).toMatchObject([
    { seed: 'https://a.test/\n***@b.test' },
  ]);
});

it('rejects them in JSON, and still edits a crawl that holds such a seed', async () => {
  const app = await startApp();
  onTestFinished(() => app.stop());
  const site = app.site({ '*': page('any') });
  const joined = [' ', ','].map((gap) => `${site.url('/')}${gap}${site.url('/b')}`);
  // These spellings are stored as the joined ones once were.
  const stored = [joined[0].replace(' ', '%20'), joined[1].replace(/(,https?:)\/\//, '$1\\\\')];
  const { id, rejected } = await app.client.createCrawl({ seeds: [site.url(), ...joined, ...stored], delayMs: 0 });
  expect(rejected).toMatchObject(joined.map((seed) => ({ seed, message: several })));
  await app.completed(id);
  expect((await app.pages(id)).map(({ url }) => url)).toEqual(expect.arrayContaining([stored[0], joined[1]]));
  expect((await app.client.updateCrawl(id, { maxPages: 9 })).options.maxPages).toBe(9);
  await app.client.dropSeeds(id, joined);
});
