import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { startWeb } from '../support/site.ts';
import { until } from '../support/until.ts';
import { offlineEnv, ROOT, scratchFolder, succeed, WRANGLER } from './programs.ts';
import { readUpload, startUpload } from './upload.ts';

const COPIES = 4;
/** Compressed. It is the least that Cloudflare's limits have allowed a plan of late. */
const MAX_WORKER_BYTES = 3_000_000;
const migrationsIn = (folder: string) => readdirSync(join(ROOT, folder)).filter((name) => name.endsWith('.sql'));

test("the checkout's bundle starts on empty databases, when first requests race to migrate them", async () => {
  const dir = scratchFolder();
  const file = join(dir, 'upload');
  const dryRun = [WRANGLER, 'deploy', '--dry-run', '--outfile', file];
  const { stderr } = await succeed(process.execPath, dryRun, { cwd: ROOT, env: offlineEnv(dir) });
  expect(stderr).not.toContain('WARNING');

  const upload = await readUpload(readFileSync(file));
  const code = upload.modules.flatMap(({ path, contents }) => (path.endsWith('.map') ? [] : contents)).join('');
  expect(gzipSync(code).length).toBeLessThan(MAX_WORKER_BYTES);
  expect(code.includes('"Adobe-Japan1-UCS2.bcmap"')).toBe(true);
  // A dry run has created no database, so it has no ids.
  upload.metadata.bindings = upload.metadata.bindings.map((binding) =>
    ['DB', 'SEARCH'].includes(binding.name) ? { name: binding.name, type: 'd1', database_id: binding.name } : binding,
  );
  const wrapper = readFileSync(join(import.meta.dirname, 'in-step.js'), 'utf8');
  upload.modules.unshift({ type: 'ESModule', path: '/in-step.js', contents: wrapper });
  const web = await startWeb();
  const barrier = web.add(({ path }) => until(() => barrier.hits(path) === COPIES && 'Go'), {
    hostname: 'barrier.test',
  });
  const miniflare = await startUpload(upload, { dataDir: dir, web, secrets: { EDGECRAWL_TOKEN: 't' }, copies: COPIES });
  onTestFinished(() => miniflare.dispose().then(web.close));

  const copies = await Promise.all(Array.from({ length: COPIES }, (_, index) => miniflare.getWorker(`copy-${index}`)));
  const ask = (copy, path) => copy.fetch(`http://worker${path}`, { headers: { authorization: 'Bearer t' } });
  const answers = await Promise.all(copies.map((copy) => ask(copy, '/healthz')));
  expect(answers.map(({ status }) => status)).toEqual(Array(COPIES).fill(200));
  expect([barrier.hits('/DB'), barrier.hits('/SEARCH')]).toEqual([COPIES, COPIES]);
  expect(await (await ask(copies[1], '/v1/crawls')).json()).toEqual({ crawls: [], nextCursor: null });

  for (const [binding, folder] of [
    ['DB', 'migrations'],
    ['SEARCH', 'migrations/search'],
  ]) {
    const { results } = await (await miniflare.getD1Database(binding)).prepare('SELECT name FROM d1_migrations').all();
    expect(results.map(({ name }) => name)).toEqual(migrationsIn(folder));
  }
  const [script] = /\/assets\/[\w-]+\.js/.exec(await (await ask(copies[0], '/')).text());
  expect((await ask(copies[0], script)).headers.get('content-type')).toContain('javascript');
});
