// Routes for tests. They use the bare bindings, so they suffer no faults and move no meters.
import { Database } from '../../../src/worker/store/database.ts';
import { readSlice, startingAfter } from '../../../src/worker/store/scans.ts';
import { pretence, statements } from './bindings.ts';
import { setPlan, struck } from './faults.ts';
import { meters, noMeters, violations } from './limits.ts';
import { CONTROL_PATH, type Report } from './protocol.ts';

async function queryPlans(env): Promise<Record<string, string[]>> {
  const plans = {};
  for (const [sql, { binding, parameters }] of statements) {
    if (!/^\s*(SELECT|INSERT|UPDATE|DELETE|WITH|REPLACE)/i.test(sql)) continue;
    const explain = env[binding].prepare(`EXPLAIN QUERY PLAN ${sql}`).bind(...new Array(parameters).fill(1));
    plans[sql.replace(/\s+/g, ' ')] = (await explain.all()).results.map(({ detail }) => detail);
  }
  return plans;
}

const COMMANDS = {
  report: (): Report => ({ violations, meters, struck }),
  reset() {
    Object.assign(meters, noMeters());
    statements.clear();
  },
  plan: (_env, plan) => setPlan(plan),
  pretend: (_env, facts) => Object.assign(pretence, facts),
  queryPlans,
  async sql(env, { sql, values, binding = 'DB' }) {
    const statement = env[binding].prepare(sql).bind(...values);
    return (await statement.all()).results;
  },
  async rows(env, crawl) {
    const db = new Database(env.DB);
    return (await readSlice(db, crawl, startingAfter(null), null, 100_000)).rows;
  },
  removePacks: ({ BODIES }, keys) => BODIES.delete(keys),
  keys: async ({ BODIES }, prefix) => (await BODIES.list({ prefix })).objects.map(({ key }) => key),
};

export async function control(request: Request, env: object): Promise<Response> {
  const command = COMMANDS[new URL(request.url).pathname.slice(CONTROL_PATH.length)];
  return Response.json((await command(env, await request.json())) ?? null);
}
