import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { writeDistantCopy } from '../../bench/crawlers/edgecrawl/distant-copy.ts';
import { readConfig } from '../../src/laptop/local/config.ts';
import { startRuntime } from '../../src/laptop/local/runtime.ts';
import { ROOT, scratchFolder } from '../deploy/programs.ts';

const MS = 7;

/** Counts the waits that each call causes. Its object is of whatever classes wrangler.toml names. */
const workerFor = (classes: string[]) => `
import { DurableObject } from 'cloudflare:workers';
let waits = 0;
const realSetTimeout = setTimeout;
globalThis.setTimeout = (callback, ms) => ((waits += Number(ms === ${MS})), realSetTimeout(callback, ms));
class Reader extends DurableObject { read() { return this.env.BODIES.head('key'); } }
${classes.map((name) => `export class ${name} extends Reader {}`).join('\n')}
export default {
  scheduled() {},
  queue() {},
  async fetch(_, { DB, BODIES, READY, HOSTS }) {
    const calls = {
      first: () => DB.prepare('SELECT ?').bind(1).first(),
      batch: () => DB.batch([DB.prepare('SELECT 1'), DB.prepare('SELECT ?').bind(2)]),
      session: () => DB.withSession().prepare('SELECT 1').all(),
      put: () => BODIES.put('other', 'text'),
      send: () => READY.send({}),
      'an object, and its own call': () => HOSTS.get(HOSTS.idFromName('a')).read(),
    };
    const counts = {};
    for (const [name, call] of Object.entries(calls)) {
      waits = 0;
      await call();
      counts[name] = waits;
    }
    return Response.json(counts);
  },
};`;

test('a distant copy waits once before each call to a binding, in handlers and in objects', async () => {
  const dir = scratchFolder();
  const [checkout, copy] = [join(dir, 'checkout'), join(dir, 'copy')];
  const config = readConfig();
  mkdirSync(checkout);
  symlinkSync(join(ROOT, 'node_modules'), join(checkout, 'node_modules'));
  writeFileSync(join(checkout, 'wrangler.toml'), stringify({ ...config, main: 'own.js' }));
  writeFileSync(join(checkout, 'own.js'), workerFor(Object.keys(config.exports)));
  writeDistantCopy(checkout, copy, MS);

  const runtime = await startRuntime({ dataDir: join(dir, 'data'), main: join(copy, 'distant-main.js') });
  onTestFinished(runtime.stop);
  expect(await (await fetch(runtime.url)).json()).toEqual({
    first: 1,
    batch: 1,
    session: 1,
    put: 1,
    send: 1,
    'an object, and its own call': 2,
  });
});
