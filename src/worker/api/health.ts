import { VERSION } from '../../core/crawl/options.ts';
import { type Health, healthSchema } from '../../core/crawl/resources.ts';
import type { CoordinatorObject } from '../platform/env.ts';
import { type Env, settingsOf } from '../platform/env.ts';
import { log } from '../platform/log.ts';
import { bindingsOf, openDatabase } from '../store/databases.ts';
import type { DatabaseKind } from '../store/migrate.ts';
import type { App } from './route.ts';

/** The route is open and each check is billed, so a good answer is given again for this long. */
const FRESH_MS = 10_000;
/** No hostname has a space in it. */
const PROBE = 'health check';

const checkDatabases = (env: Env, kind: DatabaseKind): Promise<unknown> =>
  Promise.all(
    bindingsOf(env, kind).map((binding) => openDatabase({ env, databases: new Map() }, kind, binding).size()),
  );

const CHECKS = {
  DB: (env) => checkDatabases(env, 'DB'),
  SEARCH: (env) => checkDatabases(env, 'SEARCH'),
  BODIES: ({ BODIES }) => BODIES.head(PROBE),
  HOSTS: ({ HOSTS }) => HOSTS.getByName(PROBE).report(PROBE),
  CRAWLS: ({ CRAWLS }) => (CRAWLS.getByName(PROBE) as unknown as CoordinatorObject).ping(),
  READY: ({ READY }) => READY.metrics(),
  FETCHED: ({ FETCHED }) => FETCHED.metrics(),
  INDEX: ({ INDEX }) => INDEX.metrics(),
  WEBHOOKS: ({ WEBHOOKS }) => WEBHOOKS.metrics(),
  DOCUMENTS: ({ DOCUMENTS }) => DOCUMENTS.metrics(),
  DESTINATIONS: ({ DESTINATIONS }) => DESTINATIONS.metrics(),
} satisfies Partial<Record<keyof Env, (env: Env) => Promise<unknown>>>;

let lastGood: { at: number; health: Health } | undefined;

/** Anyone may ask, so a failure's cause goes to the log alone. */
async function resultOf(name: string, check: () => unknown): Promise<'ok' | 'failed'> {
  try {
    await check();
    return 'ok';
  } catch (error) {
    log('error', 'health-check-failed', { detail: name, error });
    return 'failed';
  }
}

async function healthOf(env: Env): Promise<Health> {
  const bindings = await Promise.all(
    Object.entries(CHECKS).map(async ([name, check]) => [
      name,
      env[name as keyof Env] ? await resultOf(name, () => check(env)) : 'missing',
    ]),
  );
  const checks: Health['checks'] = {
    ...Object.fromEntries(bindings),
    variables: await resultOf('variables', () => settingsOf(env)),
  };
  return {
    ok: Object.values(checks).every((result) => result === 'ok'),
    version: VERSION,
    checks,
    hasToken: !!env.EDGECRAWL_TOKEN?.trim(),
  };
}

export function addHealthRoute(app: App): void {
  const content = { 'application/json': { schema: healthSchema } };
  app.openAPIRegistry.registerPath({
    method: 'get',
    path: '/healthz',
    summary: 'Check the bindings',
    responses: { 200: { description: 'All is well', content }, 503: { description: 'A check failed', content } },
  });
  app.get('/healthz', async ({ env }) => {
    if (lastGood && Date.now() - lastGood.at < FRESH_MS) return Response.json(lastGood.health);
    const health = await healthOf(env);
    if (health.ok) lastGood = { at: Date.now(), health };
    return Response.json(health, { status: health.ok ? 200 : 503 });
  });
}
