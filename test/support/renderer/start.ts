import { type AppOptions, startApp } from '../runtime.ts';

export const script = (body: string) => ({ headers: { 'content-type': 'text/javascript' }, body });
export const shell = (code: string): string => `<!doctype html><body><div id="root"></div><script>${code}</script>`;
/** The text of a rendered `shell`. */
export const textOf = (answer): string =>
  /<div id="root">(.*?)<\/div><script>/s.exec(answer.html)?.[1] ?? JSON.stringify(answer);

/** An app whose renderers can be called without a crawl. */
export async function startRenderer(options: AppOptions) {
  const app = await startApp({ main: 'test/support/renderer/main.ts', ...options });
  async function render(url: string, page: string | Uint8Array, more = {}) {
    const body = Buffer.from(page).toString('base64');
    const request = { crawl: 'one', url, body, userAgent: 'tester', timeoutMs: 30_000, budgetMs: 80_000, ...more };
    return (await app.request('POST', '/render', request)).json();
  }
  return Object.assign(app, { render });
}
