// The Worker with a route that calls `renderPage`, in a host's place. The test's web answers each load.
import { renderPage, stopRendering } from '../../../src/worker/platform/renderer.ts';
import worker from '../worker/main.ts';

export * from '../worker/main.ts';

async function load({ kind, url, method, headers, body }) {
  const response = await fetch(url, {
    method,
    headers: { ...headers, 'x-kind': kind },
    body,
    redirect: 'manual',
  }).catch(() => null);
  return (
    response && { status: response.status, headers: Object.fromEntries(response.headers), body: await response.bytes() }
  );
}

export default {
  ...worker,
  async fetch(request, env, context) {
    const { pathname } = new URL(request.url);
    if (pathname === '/stop-rendering') return Response.json((await stopRendering(env, await request.json())) ?? null);
    if (pathname !== '/render') return worker.fetch(request, env, context);
    const asked = await request.json();
    return Response.json(await renderPage(env, { ...asked, body: Uint8Array.fromBase64(asked.body) }, load));
  },
};
