// The lists of fingerprints, against a Map, in the runtime's own D1.
import { hash } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Database, statement } from '../../src/worker/store/database.ts';
import { readOriginals, saveOriginals } from '../../src/worker/store/originals.ts';
import { type App, startApp } from '../support/runtime.ts';

let app: App;
let db: Database;
beforeAll(async () => {
  app = await startApp();
  await app.client.listCrawls();
  db = new Database(await app.miniflare.getD1Database('DB'));
});
afterAll(() => app.stop());

const printOf = (number) => hash('sha256', String(number)).slice(0, 32);
const range = (from, count) => Array.from({ length: count }, (_, at) => from + at);
const urlOf = (number) => `https://example.com/articles/"${number}",${'a\\'.repeat(number % 40)}`;

async function save(crawl, entries) {
  const { statements, rows } = await saveOriginals(db, crawl, new Map(entries));
  await db.batch(statements);
  return rows;
}

test('they say what a Map would, through commits of every size, in a fraction of a row each', async () => {
  const crawl = { id: 'sizes' };
  const model = new Map();
  let [made, rows] = [0, 0];
  for (const size of [1, 40, 200, 3, 3000, 50, 50, 900, 7, 2500, 120, 120, 120]) {
    const added = range(made, size).map((number) => [printOf(number), urlOf(number)]);
    const edited = range(0, made)
      .filter((number) => number % 97 === size % 97)
      .map((number) => [printOf(number), number % 2 ? null : urlOf(size)]);
    made += size;
    rows += await save(crawl, [...added, ...edited]);
    for (const [print, url] of [...added, ...edited]) url === null ? model.delete(print) : model.set(print, url);
  }
  expect(await readOriginals(db, crawl.id, range(0, made + 50).map(printOf))).toEqual(model);
  expect(rows / made).toBeLessThan(0.2);
  expect(await readOriginals(db, 'another', [printOf(0)])).toEqual(new Map());
});

test('pages that change round after round take no more room', async () => {
  const crawl = { id: 'churn' };
  for (let round = 0; round < 30; round++)
    await save(crawl, [
      ...range(round * 400 - 400, 400).map((number) => [printOf(number), null]),
      ...range(round * 400, 400).map((number) => [printOf(number), urlOf(number)]),
    ]);
  const sql = 'SELECT count(*) AS lists FROM original_lists WHERE crawl = ?';
  expect(await db.rows(statement(sql, crawl.id))).toEqual([{ lists: 17 }]);
  expect((await readOriginals(db, crawl.id, range(0, 12_000).map(printOf))).size).toBe(400);
});

test('fingerprints that share their leading digits make no long row', async () => {
  const crawl = { id: 'alike' };
  const entries = range(0, 1000).map((number) => [number.toString(16).padStart(32, '0'), urlOf(number)]);
  await save(crawl, entries);
  const sql = 'SELECT max(length(fingerprints) + length(urls)) AS chars FROM original_lists WHERE crawl = ?';
  expect((await db.rows(statement(sql, crawl.id)))[0].chars).toBeLessThanOrEqual(24_000);
  expect(await readOriginals(db, crawl.id, [...new Map(entries).keys()])).toEqual(new Map(entries));
});

test('rows of the first release hold until they are given up or replaced', async () => {
  const crawl = { id: 'upgraded' };
  const [kept, dropped, replaced] = range(0, 3).map(printOf);
  const sql = 'INSERT INTO originals VALUES (?, ?, ?)';
  await db.batch([kept, dropped, replaced].map((print) => statement(sql, crawl.id, print, 'old')));
  await save(crawl, [
    [dropped, null],
    [replaced, 'new'],
  ]);
  const found = await readOriginals(db, crawl.id, [kept, dropped, replaced]);
  expect(Object.fromEntries(found)).toEqual({ [kept]: 'old', [replaced]: 'new' });
});
