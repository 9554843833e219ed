// A tab in a browser context of its own, so with its own cookies, storage, cache and process.
import { DEAD_PROXY, REMOVE_SOCKETS } from './confinement.ts';
import { type Connection, within } from './connection.ts';
import { START_AFRESH } from './page-scripts.ts';
import type { PausedRequest } from './requests.ts';

const WINDOW = { width: 1280, height: 1024 };
/** Each page leaves garbage behind, and the tab's clock some seconds further ahead. */
const PAGES_A_TAB = 50;
const WIPING_MS = 3000;
/** Lets time move on for a page that always has another task ready. */
const TASKS_AT_ONE_INSTANT = 1000;

export interface Visitor {
  onRequest(paused: PausedRequest): void;
  onCrash(): void;
}

interface Evaluated<Value> {
  result: { value: Value };
  exceptionDetails?: { text: string };
}

export class Tab {
  readonly connection: Connection;
  readonly sessionId: string;
  readonly frameId: string;
  readonly #browserContextId: string;
  #world?: number;
  #pages = 0;
  #onTimeUp?: () => void;
  visitor?: Visitor;

  private constructor(connection: Connection, browserContextId: string, targetId: string, sessionId: string) {
    this.connection = connection;
    this.#browserContextId = browserContextId;
    this.frameId = targetId;
    this.sessionId = sessionId;
  }

  static async open(connection: Connection): Promise<Tab> {
    const ask = (method: string, params: object): Promise<Record<string, string>> => connection.send(method, params);
    const { browserContextId = '' } = await ask('Target.createBrowserContext', {
      disposeOnDetach: true,
      ...DEAD_PROXY,
    });
    const { targetId = '' } = await ask('Target.createTarget', { url: 'about:blank', browserContextId, ...WINDOW });
    const { sessionId = '' } = await ask('Target.attachToTarget', { targetId, flatten: true });
    const tab = new Tab(connection, browserContextId, targetId, sessionId);
    await Promise.all([
      ask('Browser.setDownloadBehavior', { behavior: 'deny', browserContextId }),
      tab.#send('Page.enable'),
      tab.#send('Page.addScriptToEvaluateOnNewDocument', { source: REMOVE_SOCKETS }),
      tab.#send('Page.addScriptToEvaluateOnNewDocument', { source: START_AFRESH }),
    ]);
    return tab;
  }

  onEvent(method: string): void {
    if (method === 'Emulation.virtualTimeBudgetExpired') this.#onTimeUp?.();
    else if (method === 'Inspector.targetCrashed' || method === 'Inspector.detached') this.visitor?.onCrash();
  }

  async navigate(url: string, userAgent: string): Promise<void> {
    const [, , { errorText }] = await Promise.all([
      this.#send('Emulation.setUserAgentOverride', { userAgent }),
      this.#send('Emulation.setVirtualTimePolicy', { policy: 'pause' }),
      this.#send<{ errorText?: string }>('Page.navigate', { url }),
    ]);
    if (errorText) throw new Error(errorText);
  }

  /** Runs the page's timers for this long, without waiting for them. Its clock stands while anything loads. */
  async passTime(budget: number): Promise<void> {
    const timeUp = new Promise<void>((resolve) => {
      this.#onTimeUp = resolve;
    });
    await this.#send('Emulation.setVirtualTimePolicy', {
      policy: 'pauseIfNetworkFetchesPending',
      budget,
      maxVirtualTimeTaskStarvationCount: TASKS_AT_ONE_INSTANT,
    });
    await timeUp;
  }

  async evaluate<Value>(expression: string): Promise<Value> {
    const { frameId } = this;
    this.#world ??= (
      await this.#send<{ executionContextId: number }>('Page.createIsolatedWorld', { frameId })
    ).executionContextId;
    const params = { expression, contextId: this.#world, returnByValue: true, awaitPromise: true };
    const { result, exceptionDetails } = await this.#send<Evaluated<Value>>('Runtime.evaluate', params);
    if (exceptionDetails) throw new Error(exceptionDetails.text);
    return result.value;
  }

  /** Answers whether the tab can take another page. The last one leaves first, since it may write as it goes. */
  async wipe(origin: string): Promise<boolean> {
    const clear = async (): Promise<boolean> => {
      this.#world = undefined;
      await this.#send('Page.navigate', { url: 'about:blank' });
      await this.evaluate('0');
      this.#world = undefined;
      await Promise.all([
        this.#send('Storage.clearDataForOrigin', {
          origin,
          storageTypes: 'local_storage,indexeddb,cache_storage,file_systems',
        }),
        this.#send('Page.resetNavigationHistory'),
        this.connection.send('Storage.clearCookies', { browserContextId: this.#browserContextId }),
      ]);
      return true;
    };
    return ++this.#pages < PAGES_A_TAB && (await within(WIPING_MS, clear()).catch(() => false)) === true;
  }

  /** Ends its process too, however busy that is. */
  close(): void {
    this.connection.tell('Target.disposeBrowserContext', { browserContextId: this.#browserContextId });
    this.connection.forget(this.sessionId);
  }

  #send<Result>(method: string, params?: object): Promise<Result> {
    return this.connection.send(method, params, this.sessionId);
  }
}
