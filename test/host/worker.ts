// The test Worker, with routes that look inside host objects and the memory allowance.
import { Hold, isMemoryTight } from '../../src/worker/platform/allowance.ts';
import worker, { Host as GuardedHost } from '../support/worker/main.ts';

export * from '../support/worker/main.ts';

export class Host extends GuardedHost {
  async stored() {
    const { storage } = this.ctx;
    const tables = storage.sql.exec("SELECT name FROM sqlite_master WHERE type = 'table'").toArray();
    return { tables: tables.map(({ name }) => name), alarm: await storage.getAlarm() };
  }

  count(kind) {
    return this.ctx.storage.sql.exec('SELECT 1 FROM documents WHERE kind = ?', kind).toArray().length;
  }

  /** All that the first release stored in an object that was only probed. */
  leaveEmptyTable() {
    this.ctx.storage.sql.exec('CREATE TABLE documents (kind, name, part, version, body)');
  }

  async evict() {
    await this.ctx.storage.sync();
    this.ctx.abort('Evicted by a test.');
  }

  /** As Cloudflare treats an instance that it has replaced: it runs on, and its storage throws. */
  supersede() {
    this.ctx.storage.sql.exec = () => {
      throw new Error('This instance is no longer current.');
    };
  }

  hold(kind, bytes, lifeMs) {
    new Hold(kind).add(bytes, Date.now() + lifeMs);
    return isMemoryTight();
  }

  isMemoryTight() {
    return isMemoryTight();
  }
}

export default {
  ...worker,
  async fetch(request, env, context) {
    if (new URL(request.url).pathname !== '/__host') return worker.fetch(request, env, context);
    const [name, method, ...args] = await request.json();
    const answer = await env.HOSTS.getByName(name)
      [method](...args)
      .catch(String);
    return Response.json(answer ?? null);
  },
};
