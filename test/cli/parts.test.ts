import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Command } from 'commander';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isInstalled } from '../../bin/launcher/dependencies.js';
import { isNewEnough } from '../../bin/launcher/node.js';
import { Client } from '../../src/client/index.ts';
import { optionsSchema } from '../../src/core/crawl/options.ts';
import { addLoginFlags, loginFromFlags } from '../../src/laptop/cli/login-flags.ts';
import { addOptionFlags, optionsFromFlags } from '../../src/laptop/cli/option-flags.ts';
import { ProgressMeter } from '../../src/laptop/cli/progress.ts';
import { printable } from '../../src/laptop/cli/terminal.ts';
import { workspace } from './workspace.ts';

test('the launcher knows which Node versions will do', () => {
  const versions = ['v18.20.0', 'v20.20.2', 'v22.9.0', 'v22.18.1', 'v22.19.0', 'v23.11.0', 'v24.0.0'];
  expect(versions.filter(isNewEnough)).toEqual(['v22.19.0', 'v24.0.0']);
});

test('dependencies are installed again only when they differ from the lock file', () => {
  const { dir } = workspace();
  const save = (file, packages) => writeFileSync(join(dir, file), JSON.stringify({ packages }));
  const wanted = (version) => ({ '': {}, 'node_modules/a': { version }, 'node_modules/other-os': { optional: true } });
  save('package-lock.json', wanted('1'));
  expect(isInstalled(dir)).toBe(false);
  mkdirSync(join(dir, 'node_modules/a'), { recursive: true });
  save('node_modules/.package-lock.json', { 'node_modules/a': { version: '1' } });
  expect(isInstalled(dir)).toBe(true);
  save('package-lock.json', wanted('2'));
  expect(isInstalled(dir)).toBe(false);
});

test('every crawl option has a flag', async () => {
  const flags = `--scope any --include a --exclude b --no-sitemaps --allow-private --traps off --ignore-scheme
    --ignore-param p --max-pages 1 --max-depth 0 --max-seconds 1 --max-bytes 1 --delay 0 --concurrency 2
    --max-crawl-delay 1 --robots-match substring --purpose search --user-agent me --header A:b:c --timeout 1 --retries 0
    --retry-delay 0 --search --min-interval 5 --webhook https://hook.test --webhook-secret whsec_a2V5 --preset none
    --meta-robots ignore --render always --max-browser-seconds 60 --login http://a.test/in --login-field user[name]=me
    --name mine --only main --without nav --field price=b --keep-versions 2
    --destination meilisearch --destination-url http://engine.test --destination-index i --destination-header K:v`;
  const command = addLoginFlags(addOptionFlags(new Command())).parse(flags.split(/\s+/), { from: 'user' });
  const options = { ...optionsFromFlags(command), login: await loginFromFlags(command.opts()) };
  expect(optionsSchema.parse(options)).toMatchObject({
    headers: { A: 'b:c' },
    sitemaps: false,
    recrawl: { adaptive: true, minSeconds: 5 },
    dedupe: { ignoreScheme: true, ignoreParams: ['p'] },
  });
});

test('no control character is printed, and JSON keeps its meaning', async () => {
  expect(printable('a\u001b[2J\r\u009b\u202eé')).toBe('a\\u001b[2J\\u000d\\u009b\\u202eé');
  const property = fc.property(fc.string({ unit: 'binary-ascii' }), (text) => {
    expect(printable(text)).not.toMatch(/\p{Cc}/u);
    expect(JSON.parse(printable(JSON.stringify(text)))).toBe(text);
  });
  await fc.assert(property, { seed: 1 });
});

test('time left counts only the pages that the limit has room for', () => {
  const meter = new ProgressMeter();
  const crawl = (fetched) => ({
    status: 'running',
    options: { maxPages: 300 },
    counts: { fetched, queued: 5000, redirected: 0, failed: 0, skipped: 2 },
  });
  expect(meter.read(crawl(100), 0).text).toBe('102 done, 5,000 queued');
  expect(meter.read(crawl(120), 10_000).text).toBe('122 done, 5,000 queued, 2.0 pages/s, 1.5 minutes left');
});

function clientOf(answer: (query: URLSearchParams) => Response) {
  return new Client({ url: 'https://api.test/', fetch: async (url) => answer(new URL(url).searchParams) });
}

test('the client follows cursors through lists and exports', async () => {
  const lists = clientOf((query) =>
    Response.json(query.has('cursor') ? { pages: [3], nextCursor: null } : { pages: [1, 2], nextCursor: 'c' }),
  );
  expect(await Array.fromAsync(lists.pages('id'))).toEqual([1, 2, 3]);
  const parts = clientOf((query) =>
    query.get('cursor') === 'c' ? new Response('two') : new Response('one ', { headers: { 'Next-Cursor': 'c' } }),
  );
  expect(String(await buffer(parts.export('id', { format: 'jsonl' })))).toBe('one two');
});

test("the client's errors carry status and code, also when the answer is not the API's", async () => {
  const refusing = clientOf(() => Response.json({ error: { code: 'conflict', message: 'No.' } }, { status: 409 }));
  await expect(refusing.pause('id')).rejects.toMatchObject({ status: 409, code: 'conflict', message: 'No.' });
  for (const status of [200, 502]) {
    const stranger = clientOf(() => new Response('<html>', { status }));
    await expect(stranger.getCrawl('id')).rejects.toMatchObject({ status, code: 'unexpected-response' });
  }
});

test('a seed file is the body, and the rest of the request moves to the query and a header', async () => {
  let sent: Request;
  const fetch = async (url, init) => {
    sent = new Request(url, init);
    return Response.json({});
  };
  const request = { seeds: ['a.test', 'b.test'], delayMs: 0, exclude: ['*.pdf'] };
  const file = { type: 'text/csv', content: 'url\nc.test' };
  await new Client({ url: 'https://api.test', fetch }).createCrawl(request, { file });
  expect(new URL(sent.url).search).toBe('?seed=a.test&seed=b.test&delayMs=0&secretOptions=true');
  expect(sent.headers.get('edgecrawl-secret-options')).toBe('{"exclude":["*.pdf"]}');
  expect([sent.headers.get('content-type'), await sent.text()]).toEqual([file.type, file.content]);
});
