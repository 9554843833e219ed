// Makes the data folder that upgrade.test.ts opens, with a release's own code and test helpers:
//   node test/upgrade/make-folder.ts CHECKOUT test/fixtures/release-0.1.0.json.br
import { globSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { brotliCompressSync } from 'node:zlib';
import { addSites, doneRequestOf, requestOf } from './sites.ts';

const [checkout, target] = process.argv.slice(2).map((path) => resolve(path));
const { startApp, until } = await import(join(checkout, 'test/support/runtime.ts'));
const app = await startApp();
const sites = addSites(app);
sites.hook.routes = () => ({ status: 500 });

/** Starts a crawl whose messages of one type are all lost, which leaves its work in the middle. */
async function stuck(name, type, more) {
  await app.probe.setPlan({ name, rates: { 'message.drop': 1 }, only: [type] });
  const response = await app.request('POST', '/v1/crawls', requestOf(sites[name], more), { 'x-test-plan': name });
  await until(async () => (await app.probe.report()).struck[name]['message.drop']);
  return (await response.json()).id;
}

const ids = {
  done: (await app.client.createCrawl(doneRequestOf(sites), { idempotencyKey: 'once' })).id,
  limited: (await app.crawl(requestOf(sites.limited, { maxPages: 5 }))).id,
  paused: (await app.begin(requestOf(sites.paused, { delayMs: 500 }))).id,
  unrecorded: await stuck('unrecorded', 'run'),
  undelivered: await stuck('undelivered', 'leases'),
  unindexed: await stuck('unindexed', 'advance', { search: true }),
};
await until(() => sites.paused.paths().length >= 4);
await app.client.pause(ids.paused);
await until(async () => (await app.client.host('paused.test')).status === 'idle');
await until(async () => (await app.client.getCrawl(ids.unindexed)).counts.fetched === 5);
await app.completed(ids.done);
await until(async () => (await app.client.getCrawl(ids.done)).webhookStatus.nextAttemptAt);

const seen = {
  crawl: await app.client.getCrawl(ids.done),
  pages: await app.pages(ids.done),
  changes: await app.client.listChanges(ids.done),
  hits: await app.client.search(ids.done, 'about'),
};
await app.miniflare.dispose();

const files = {};
for (const name of globSync('state/**', { cwd: app.dataDir })) {
  const file = join(app.dataDir, name);
  if (/-(wal|shm)$/.test(name) || !statSync(file).isFile()) continue;
  // Closing it folds the write-ahead log in.
  if (name.endsWith('.sqlite')) {
    const database = new DatabaseSync(file);
    database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    database.close();
  }
  files[name] = readFileSync(file).toString('hex');
}
writeFileSync(target, brotliCompressSync(JSON.stringify({ ids, seen, files })));
process.exit(0);
