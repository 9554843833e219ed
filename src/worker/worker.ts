import type { Message } from '../core/crawl/messages.ts';
import { app } from './api/app.ts';
import type { Env } from './platform/env.ts';
import { openContext } from './store/context.ts';
import { tick } from './triggers/cron.ts';
import { consume } from './triggers/queues.ts';

export { Coordinator } from './coordinator/coordinator.ts';
export { Host } from './pipeline/3-fetch/host.ts';
export { Renderer } from './renderer/renderer.ts';

export default {
  fetch: app.fetch,
  queue: (batch, env) => consume(openContext(env), batch),
  scheduled: (_controller, env) => tick(openContext(env)),
} satisfies ExportedHandler<Env, Message>;
