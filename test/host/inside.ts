import { type App, startApp } from '../support/runtime.ts';

export const startInspectedApp = () => startApp({ main: 'test/host/worker.ts' });

/** Calls a method of the host object in worker.ts. An error comes back as text. */
export async function inside(app: App, object: string, method: string, ...args: unknown[]) {
  return (await app.request('POST', '/__host', [object, method, ...args])).json();
}
