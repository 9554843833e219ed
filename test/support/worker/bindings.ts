// Each binding, wrapped: held to its limits, metered, and made to fail where a plan says so.
import { realNow, thawAfter } from './clock.ts';
import { enrol, mishandle, saboteurOf, unreliably } from './faults.ts';
import { bytesOf, check, countSubrequest, invocations, meters, rowBytesOf } from './limits.ts';
import type { Service } from './protocol.ts';

/** What Queues add to each message, and the size that they bill as one. */
const MESSAGE_OVERHEAD_BYTES = 100;
const BILLED_MESSAGE_BYTES = 64_000;

/** Every distinct statement that each D1 binding has run, with its number of parameters. */
export const statements = new Map<string, { binding: string; parameters: number }>();
export const pretence: { databaseBytes?: number } = {};
const lastWrites = new Map<string, number>();

async function call<Value>(service: Service, method: string, clues: unknown[], io: () => Promise<Value>) {
  countSubrequest(service === 'd1');
  return thawAfter(unreliably(saboteurOf(clues), service, method, io));
}

/** `real`, with some members replaced. */
function overlay(real, members: object) {
  return new Proxy(real, {
    get: (_, name) => members[name] ?? (typeof real[name] === 'function' ? real[name].bind(real) : real[name]),
  });
}

function wrapDatabase(db: D1Database, binding: string) {
  const batch = async (list: { sql: string; values: unknown[] }[]) => {
    for (const { sql, values } of list) {
      check('bytes a D1 row', rowBytesOf(values));
      statements.set(sql, { binding, parameters: values.length });
    }
    const values = list.flatMap((each) => each.values);
    if (list[0].sql.startsWith('INSERT OR IGNORE INTO crawls')) enrol(values[0]);
    return call('d1', 'batch', values, async () => {
      const saboteur = saboteurOf(values);
      saboteur?.refuseIfPoisoned(values, binding);
      meters.d1Calls++;
      const results = await db.batch(list.map((each) => db.prepare(each.sql).bind(...each.values)));
      // The only objects that call D1 are coordinators.
      const object = invocations.getStore()?.object;
      if (object && saboteur?.strikes('coordinator.crash')) object.abort('Crashed by a test.');
      for (const { meta, results: rows } of results) {
        meters.rowsWritten += meta.rows_written;
        meta.size_after = pretence.databaseBytes ?? meta.size_after;
        for (const row of rows) check('bytes a D1 row', rowBytesOf(Object.values(row)));
      }
      return results;
    });
  };
  const prepare = (sql: string, values: unknown[] = []) => {
    const all = async () => (await batch([{ sql, values }]))[0];
    const first = async (column?: string) => {
      const [row] = (await all()).results;
      return (column ? row?.[column] : row) ?? null;
    };
    const raw = async () => (await all()).results.map(Object.values);
    return { sql, values, bind: (...bound) => prepare(sql, bound), all, run: all, first, raw };
  };
  return overlay(db, { prepare, batch, exec: (sql) => call('d1', 'exec', [], () => db.exec(sql)) });
}

function wrapBucket(bucket: R2Bucket, binding: string) {
  const plain = (method: string) => (target, options) =>
    call('r2', method, [target?.prefix ?? target], () => {
      if (method === 'list') meters.r2Writes++;
      return bucket[method](target, options);
    });
  const put = async (key: string, body, options) => {
    check('bytes an R2 key', bytesOf(key));
    const name = `${binding} ${key}`;
    check('R2 writes a second to a key', realNow() - (lastWrites.get(name) ?? 0) < 1000 ? 2 : 1);
    return call('r2', 'put', [key], async () => {
      lastWrites.set(name, realNow());
      const delayMs = saboteurOf([key])?.plan.r2DelayMs;
      if (delayMs) await scheduler.wait(delayMs);
      const object = await bucket.put(key, body, options);
      meters.r2Writes++;
      meters.bytesInFlight -= object?.size ?? 0;
      return object;
    });
  };
  return overlay(bucket, { put, get: plain('get'), head: plain('head'), list: plain('list'), delete: plain('delete') });
}

function wrapQueue(queue: Queue) {
  const sendBatch = async (given: Iterable<MessageSendRequest>, options?: QueueSendBatchOptions) => {
    const messages = [...given];
    const sizes = messages.map(({ body }) => bytesOf(JSON.stringify(body)) + MESSAGE_OVERHEAD_BYTES);
    check('messages a sendBatch', messages.length);
    check('bytes a message', Math.max(...sizes));
    check(
      'bytes a sendBatch',
      sizes.reduce((sum, size) => sum + size, 0),
    );
    for (const each of [options, ...messages]) check('seconds of message delay', each?.delaySeconds ?? 0);
    const bodies = messages.map(({ body }) => body);
    await call('queue', 'sendBatch', bodies, async () => {
      for (const size of sizes) meters.messages += Math.ceil(size / BILLED_MESSAGE_BYTES);
      // Repeats could take one batch past the limits.
      const handled = messages.map(mishandle);
      for (const copy of [0, 1]) {
        const batch = handled.flatMap((copies) => copies[copy] ?? []);
        if (batch.length > 0) await queue.sendBatch(batch, options);
      }
    });
  };
  return overlay(queue, { sendBatch, send: (body, options) => sendBatch([{ body, ...options }]) });
}

function wrapNamespace(namespace: DurableObjectNamespace) {
  const wrapStub = (stub) =>
    new Proxy(stub, {
      get(_, name) {
        if (typeof name !== 'string' || ['id', 'name', 'then'].includes(name)) return stub[name];
        return (...args) => call('host', name, args, async () => stub[name](...args));
      },
    });
  return overlay(namespace, {
    get: (...args) => wrapStub(namespace.get(...args)),
    getByName: (...args) => wrapStub(namespace.getByName(...args)),
  });
}

const WRAPPERS = {
  D1Database: wrapDatabase,
  R2Bucket: wrapBucket,
  WorkerQueue: wrapQueue,
  DurableObjectNamespace: wrapNamespace,
};
const wrapped = new WeakMap<object, object>();

/** Bindings are known by their kind, so a new one needs nothing here. Other kinds pass through. */
export function wrapEnv<Env extends object>(env: Env): Env {
  if (!wrapped.has(env)) {
    const entries = Object.entries(env).map(([name, real]) => [
      name,
      WRAPPERS[real?.constructor?.name]?.(real, name) ?? real,
    ]);
    wrapped.set(env, Object.fromEntries(entries));
  }
  return wrapped.get(env) as Env;
}
