// Gets a browser from the binding, by the two requests that Cloudflare's own Puppeteer makes.
import { GUARDRAILS } from './confinement.ts';
import { RenderFailure } from './failure.ts';

const ENDPOINT = 'https://browser.invalid/v1/devtools/browser';
/** Browser Run closes a browser that has had no command for this long, as when its object was evicted. */
const KEEP_ALIVE_MS = 30_000;
/** The local runtime's answer when the installed browser does not start. */
const CANNOT_START = 501;

async function refusalOf(response: Response): Promise<RenderFailure> {
  const { status } = response;
  const said = (await response.text()).trim().slice(0, 500);
  if (status === CANNOT_START) return new RenderFailure('no-browser', said);
  // A 429 is about launches or open browsers, unless the Free plan's minutes are used up for the day.
  const mayPass = status === 429 ? !/time limit/i.test(said) : status >= 500;
  const detail = `Browser Run answered ${status} (${said}). See its limits and usage in Cloudflare's dashboard.`;
  return new RenderFailure(mayPass ? 'busy' : 'no-browser', detail);
}

export async function acquire(binding: Fetcher): Promise<WebSocket> {
  const created = await binding.fetch(`${ENDPOINT}?keep_alive=${KEEP_ALIVE_MS}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ guardrails: GUARDRAILS }),
  });
  if (!created.ok) throw await refusalOf(created);
  const { sessionId } = await created.json<{ sessionId: string }>();
  const { webSocket } = await binding.fetch(`${ENDPOINT}/${sessionId}`, { headers: { upgrade: 'websocket' } });
  if (!webSocket) throw new RenderFailure('busy', 'The browser started, but took no connection.');
  return webSocket;
}
