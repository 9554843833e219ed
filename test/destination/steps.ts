import type { Crawl } from '../../src/client/index.ts';
import { type App, page, until } from '../support/runtime.ts';

type Status = NonNullable<Crawl['destinationStatus']>;

export const article = (title: string, html: string, head = ''): string =>
  `<!doctype html><title>${title}</title>${head}<main>${html}</main>`;
export const fee = (euros: number): string => article('Fees', `<p>The fee is <b>${euros}</b> euros.</p>`);

/** Pages at these paths, and a home page that links to them and to /fees. */
export const routesFor = (...paths: string[]): Record<string, string | { status: number }> => ({
  '/': page('home', '/fees', ...paths),
  '/fees': fee(10),
  ...Object.fromEntries(paths.map((path) => [path, page(path)])),
});

export const crawlWhen = (app: App, id: string, test: (status: Status) => unknown): Promise<Crawl> =>
  until(async () => {
    const crawl = await app.client.getCrawl(id);
    return test(crawl.destinationStatus) && crawl;
  }, 80);

export const settled = (app: App, id: string): Promise<Crawl> => crawlWhen(app, id, ({ pending }) => pending === 0);
export const failing = (app: App, id: string): Promise<Crawl> => crawlWhen(app, id, (status) => status.nextAttemptAt);

export async function recrawl(app: App, id: string): Promise<void> {
  await app.client.recrawl(id);
  await app.completed(id);
}

/** Ends the wait before a retry, or for a dead consumer's turn to lapse. */
export const skipWait = (app: App, id: string): Promise<unknown> =>
  app.probe.sql(`UPDATE destinations SET wake_at = 1, state = json_set(state, '$.notBefore', 0) WHERE crawl = ?`, id);
