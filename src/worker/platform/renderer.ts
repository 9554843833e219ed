// Calls to the renderers: a small pool of objects, each with one browser.
import type { Load, RenderAnswer, RenderRequest } from '../../core/render/messages.ts';
import { type Env, type RendererObject, settingsOf } from './env.ts';
import { log } from './log.ts';

/** How long a page waits for a tab when every browser is full. */
const WAIT_MS = 30_000;

const NONE_INSTALLED =
  'No browser was found. Install Chromium or Chrome, or set EDGECRAWL_BROWSER to the path of one, and start edgecrawl again.';
const NONE_BOUND =
  'This deployment has no browser. Add the two lines [browser] and binding = "BROWSER" to wrangler.toml, and deploy again.';
const NO_RENDERERS =
  'wrangler.toml is from an earlier release, and lacks the Renderer object. `edgecrawl deploy` prints the lines to add.';

function poolOf(env: Env): RendererObject[] {
  const stubOf = (place: number): unknown => env.RENDERERS.getByName(`renderer-${place}`);
  return Array.from({ length: settingsOf(env).maxBrowsers }, (_, place) => stubOf(place) as RendererObject);
}

/** Never throws. Each browser is billed while it is open, so a second starts only when the first is full. */
export async function renderPage(env: Env, request: RenderRequest, load: Load): Promise<RenderAnswer> {
  if (!env.BROWSER) return { failure: 'no-browser', detail: env.LOCAL ? NONE_INSTALLED : NONE_BOUND, browserMs: 0 };
  if (!env.RENDERERS) return { failure: 'no-browser', detail: NO_RENDERERS, browserMs: 0 };
  try {
    const pool = poolOf(env);
    for (const renderer of pool.length > 1 ? pool : []) {
      const answer = await renderer.render(request, load, 0);
      if (answer) return answer;
    }
    const answer = await pool[Math.floor(Math.random() * pool.length)]?.render(request, load, WAIT_MS);
    return answer ?? { failure: 'busy', detail: 'Every tab of the browser was in use.', browserMs: 0 };
  } catch (error) {
    log('warn', 'renderer-failed', { crawl: request.crawl, error });
    return { failure: 'busy', detail: 'The browser could not be reached.', browserMs: 0 };
  }
}

/** Ends a crawl's open pages as `busy`, for a pause, a cancel or a deletion. Never throws. */
export async function stopRendering(env: Env, crawl: string): Promise<void> {
  if (env.BROWSER && env.RENDERERS) await Promise.allSettled(poolOf(env).map((renderer) => renderer.abandon(crawl)));
}
