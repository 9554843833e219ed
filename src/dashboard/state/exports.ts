// Downloads of exports, which go on whatever view is open.
import { formatBytes } from '../../client/format.ts';
import type { ExportQuery } from '../../client/index.ts';
import { gather, saveFile } from './download.ts';
import { api, onSignOut } from './session.ts';
import { Store } from './store.ts';

export interface Download {
  crawl: string;
  progress?: string;
  failure?: string;
  /** While it is under way. */
  stop?(): void;
}

/** By the name of the file. */
export const downloads = new Store<Record<string, Download>>({});

export function forgetDownload(name: string): void {
  const { [name]: _, ...others } = downloads.value;
  downloads.set(others);
}

export async function startDownload(crawl: string, name: string, query: ExportQuery): Promise<void> {
  if (downloads.value[name]?.stop) return;
  const controller = new AbortController();
  const { signal } = controller;
  const stop = (): void => controller.abort();
  const show = (state: Omit<Download, 'crawl'>): void =>
    downloads.set({ ...downloads.value, [name]: { crawl, ...state } });
  addEventListener('beforeunload', (event) => event.preventDefault(), { signal });
  signal.addEventListener('abort', onSignOut(stop));
  show({ progress: 'Starting…', stop });
  try {
    const chunks = api(signal).export(crawl, query);
    const file = await gather(chunks, (bytes) => show({ progress: `${formatBytes(bytes)} so far…`, stop }));
    saveFile(name, file);
    show({ progress: `Downloaded ${formatBytes(file.size)}` });
  } catch (error) {
    show(signal.aborted ? { progress: 'Stopped' } : { failure: (error as Error).message });
  }
  stop();
}
