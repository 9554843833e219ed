// What a user may do to a crawl at any moment. Each request is made until it is known to have taken effect.
import { setTimeout as sleep } from 'node:timers/promises';
import { type App, until } from '../support/runtime.ts';

const EDITS = [
  { exclude: ['/docs/**'] },
  { exclude: ['/broken', '/shop/**', '/one'] },
  { exclude: [] },
  { include: ['/blog/**'] },
  { include: ['/shop/**', '/docs/**', '/'] },
  { include: [] },
  { maxDepth: 1 },
  { maxDepth: null },
  { maxPages: 8 },
  { maxPages: null },
  { maxSeconds: 0.01 },
  { maxSeconds: null },
  { maxCrawlDelayMs: 100 },
  { search: false },
];
const UNDONE = {
  exclude: [],
  include: [],
  maxDepth: null,
  maxPages: null,
  maxSeconds: null,
  maxCrawlDelayMs: 300_000,
  search: true,
};

/** A 409 says that the crawl's status does not allow it, which may be because an earlier try went through. */
const insist = (app: App, method: string, path: string, body?: unknown) =>
  until(async () => {
    const response = await app.request(method, `/v1/crawls/${path}`, body);
    await response.arrayBuffer();
    return response.ok || response.status === 409;
  });

/** It ends with nothing ruled out, so the crawl must end as one that had only that last edit. */
export async function editAndPause(app: App, id: string, random: (() => number) | null): Promise<void> {
  for (let step = 0; random && step < 12; step++) {
    await sleep(random() * 500);
    const choice = random();
    if (choice < 0.7) await insist(app, 'PATCH', id, EDITS[Math.floor(random() * EDITS.length)]);
    else await insist(app, 'POST', `${id}/${choice < 0.82 ? 'pause' : 'resume'}`);
  }
  await insist(app, 'PATCH', id, UNDONE);
  await insist(app, 'POST', `${id}/resume`);
}

export async function cancelSoon(app: App, id: string, random: (() => number) | null): Promise<void> {
  if (!random) return;
  // A schedule lets it be cancelled even if it has completed.
  await insist(app, 'PATCH', id, { recrawl: { everySeconds: 86_400 } });
  await sleep(random() * 3000);
  if (random() < 0.3) await insist(app, 'POST', `${id}/pause`);
  await insist(app, 'POST', `${id}/cancel`);
}
