// A Worker that goes up to each limit, or past it, and hides the error.
import { DurableObject } from 'cloudflare:workers';
import { guardHandlers, guardObject } from '../support/worker/guard.ts';

export const Host = guardObject(
  class extends DurableObject {
    async measure(text) {
      this.ctx.storage.sql.exec('SELECT length(?)', text);
    }
    async query(count) {
      await ACTS.d1Calls(this.env, count);
    }
  },
);

export class Coordinator extends DurableObject {}

const messages = (count, bytes) => Array.from({ length: count }, () => ({ body: 'x'.repeat(bytes) }));

const ACTS = {
  async d1Calls({ DB }, count) {
    for (let call = 0; call < count; call++) await DB.prepare('SELECT 1').first();
  },
  d1CallsInObject: ({ HOSTS }, count) => HOSTS.getByName('a').query(count),
  async subrequests({ BODIES }, count) {
    // A fetch of no URL counts like any other, and takes no time.
    for (let call = 1; call < count; call++) await fetch('').catch(() => undefined);
    await BODIES.head('key');
  },
  messageBytes: ({ READY }, bytes) => READY.send('x'.repeat(bytes)),
  batchBytes: ({ READY }, bytes) => READY.sendBatch(messages(4, bytes / 4)),
  batchCount: ({ READY }, count) => READY.sendBatch(messages(count, 1)),
  delay: ({ READY }, delaySeconds) => READY.send('x', { delaySeconds }),
  d1Value: ({ DB }, bytes) => DB.batch([DB.prepare('SELECT length(?)').bind('é'.repeat(bytes / 2))]),
  d1Row: ({ DB }, bytes) => DB.batch([DB.prepare('SELECT hex(zeroblob(?1)) a, hex(zeroblob(?1)) b').bind(bytes / 4)]),
  objectRow: ({ HOSTS }, bytes) => HOSTS.getByName('a').measure('é'.repeat(bytes / 2)),
  r2Key: ({ BODIES }, bytes) => BODIES.put('k'.repeat(bytes), ''),
  async r2Writes({ BODIES }, count) {
    await Promise.all(Array.from({ length: count }, () => BODIES.put(`written ${count} times`, '')));
  },
  async spin(_env, ms) {
    for (const end = Date.now() + ms; Date.now() < end; );
  },
  async clock({ DB }) {
    const start = Date.now();
    for (let round = 0; round < 300; round++) crypto.getRandomValues(new Uint8Array(65_536)).sort();
    const afterWork = [Date.now() - start, Date.parse(new Date().toISOString()) - start];
    await DB.prepare('SELECT 1').run();
    return { afterWork, movedAfterIo: Date.now() > start };
  },
};

export default guardHandlers({
  async fetch(request, env) {
    const [, act, amount] = new URL(request.url).pathname.split('/');
    const outcome = await ACTS[act](env, Number(amount)).then(
      (value) => (act === 'clock' ? value : 'allowed'),
      (error) => error.message,
    );
    return Response.json(outcome);
  },
  queue() {},
  scheduled() {},
});
