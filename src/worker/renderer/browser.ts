// One browser: its tabs, and the interception of every request that it makes.
import { acquire } from './acquire.ts';
import { Connection, within } from './connection.ts';
import { RenderFailure } from './failure.ts';
import { type PausedRequest, refuse } from './requests.ts';
import { Tab } from './tab.ts';

export const TABS = 6;
/** Keeps the browser open while a page waits for its host's pace. */
const HEARTBEAT_MS = 10_000;
const SILENCE_MS = 30_000;
const CLOSING_MS = 2000;

export class Browser {
  readonly #connection: Connection;
  readonly #heartbeat: ReturnType<typeof setInterval>;
  readonly #tabs = new Set<Tab>();
  /** Oldest first. A tab serves one crawl only. `isClean` settles once its last page has been wiped. */
  readonly #spare: { tab: Tab; crawl: string; isClean: Promise<boolean> }[] = [];

  private constructor(socket: WebSocket) {
    this.#connection = new Connection(socket, {
      onEvent: (method, params, sessionId) => this.#route(method, params, sessionId),
      onClose: () => {
        clearInterval(this.#heartbeat);
        for (const tab of this.#tabs) tab.onEvent('Inspector.detached');
      },
    });
    this.#heartbeat = setInterval(() => void this.isAlive(), HEARTBEAT_MS);
  }

  static async launch(binding: Fetcher): Promise<Browser> {
    const browser = new Browser(await acquire(binding));
    // On the browser and not on each tab, so that it covers whatever a page may open.
    await browser.#expectAnswer('Fetch.enable');
    return browser;
  }

  /** A browser that does not answer is closed. */
  isAlive(): Promise<boolean> {
    return this.#expectAnswer('Browser.getVersion');
  }

  async takeTab(crawl: string): Promise<Tab> {
    const place = this.#spare.findIndex((each) => each.crawl === crawl);
    const [spare] = place >= 0 || this.#tabs.size >= TABS ? this.#spare.splice(Math.max(0, place), 1) : [];
    if (spare?.crawl === crawl && (await spare.isClean)) return spare.tab;
    if (spare) this.discard(spare.tab);
    const tab = await within(SILENCE_MS, Tab.open(this.#connection));
    if (!tab) throw new RenderFailure('busy', 'The browser opened no tab.');
    this.#tabs.add(tab);
    return tab;
  }

  /** A new tab costs about three times the work of a used one. */
  keep(tab: Tab, crawl: string, origin: string): void {
    this.#spare.push({ tab, crawl, isClean: tab.wipe(origin) });
  }

  discard(tab: Tab): void {
    this.#tabs.delete(tab);
    tab.close();
  }

  /** Browser Run bills a browser that is only disconnected until it times out. */
  async close(): Promise<void> {
    await within(CLOSING_MS, this.#connection.send('Browser.close')).catch(() => undefined);
    this.#connection.close();
  }

  async #expectAnswer(method: string): Promise<boolean> {
    const answer = await within(SILENCE_MS, this.#connection.send(method)).catch(() => undefined);
    if (!answer) await this.close();
    return Boolean(answer);
  }

  #route(method: string, params: unknown, sessionId?: string): void {
    const tabs = [...this.#tabs];
    if (method === 'Fetch.requestPaused') {
      const paused = params as PausedRequest;
      const visitor = tabs.find((tab) => tab.frameId === paused.frameId)?.visitor;
      if (visitor) visitor.onRequest(paused);
      else refuse(this.#connection, paused);
    } else tabs.find((tab) => tab.sessionId === sessionId)?.onEvent(method);
  }
}
