import { randomUUID } from 'node:crypto';
import type { Miniflare, V4WorkerOptions } from 'miniflare';
import type { WranglerConfig } from './config.ts';

const TRIGGER = `export default {
  async fetch(request, env) {
    if ((await request.text()) !== env.KEY) return new Response(null, { status: 404 });
    const { outcome } = await env.APP.scheduled({ cron: env.CRON, scheduledTime: new Date() });
    return new Response(outcome);
  },
};`;
const TRIGGER_HOST = 'cron.edgecrawl.invalid';

interface CronTrigger {
  worker: V4WorkerOptions;
  fire(miniflare: Miniflare): Promise<void>;
}

/** Miniflare never fires cron triggers, and its own route for firing them is open to anyone. This one needs a key. */
export function cronTrigger(config: WranglerConfig): CronTrigger {
  const key = randomUUID();
  return {
    worker: {
      name: 'cron',
      modules: true,
      script: TRIGGER,
      routes: [`${TRIGGER_HOST}/*`],
      compatibilityDate: config.compatibility_date,
      compatibilityFlags: ['service_binding_extra_handlers'],
      bindings: { KEY: key, CRON: config.triggers.crons[0] ?? '' },
      serviceBindings: { APP: config.name },
    },
    async fire(miniflare) {
      const response = await miniflare.dispatchFetch(`http://${TRIGGER_HOST}/`, { method: 'POST', body: key });
      const outcome = await response.text();
      if (outcome !== 'ok') throw new Error(`the cron handler ended with: ${outcome}`);
    },
  };
}

/** Runs `task` now and then every `seconds`, never twice at once. Returns a function that stops it. */
export function repeat(seconds: number, task: () => Promise<void>): () => void {
  let running = false;
  const runIfIdle = (): void => {
    if (running) return;
    running = true;
    void task().finally(() => {
      running = false;
    });
  };
  const timer = setInterval(runIfIdle, seconds * 1000);
  runIfIdle();
  return () => clearInterval(timer);
}
