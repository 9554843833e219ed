import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { healthSchema } from '../../src/core/crawl/resources.ts';
import { startApp, until } from '../support/runtime.ts';

const BINDINGS = ['DB', 'SEARCH', 'BODIES', 'HOSTS', 'READY', 'FETCHED', 'WEBHOOKS', 'DESTINATIONS'];

describe.concurrent('/healthz', () => {
  it('checks every binding, with no token', async ({ onTestFinished }) => {
    const app = await startApp();
    onTestFinished(() => app.stop());
    const response = await fetch(`${app.url}/healthz`);
    expect(response.status).toBe(200);
    expect(healthSchema.parse(await response.json())).toMatchObject({
      ok: true,
      hasToken: true,
      checks: Object.fromEntries([...BINDINGS, 'variables'].map((name) => [name, 'ok'])),
    });
  });

  it('names what is missing or broken, and keeps the cause for the log', async ({ onTestFinished }) => {
    const main = join(import.meta.dirname, 'broken-bindings.ts');
    const app = await startApp({ main, vars: { HOST_KEY: 'planet' } });
    onTestFinished(() => app.stop());
    const response = await fetch(`${app.url}/healthz`);
    expect(response.status).toBe(503);
    expect(await response.text()).not.toMatch(/planet|on fire/);
    expect(await app.client.health()).toMatchObject({
      ok: false,
      checks: { DB: 'ok', BODIES: 'missing', SEARCH: 'failed', variables: 'failed' },
    });
    await until(() => JSON.stringify(app.logs).includes('on fire'));
  });
});
