// One HTTP exchange, within its time-out and the isolate's memory.
import { type Body, readBody, UndecodableError } from '../../../../core/body/read.ts';
import { messageOf } from '../../../../core/crawl/errors.ts';
import type { Exchange, Fault, Outcome } from '../../../../core/crawl/messages.ts';
import { Hold } from '../../../platform/allowance.ts';
import { retryAfterMs } from '../schedule/health.ts';

const ACCEPT = 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8';
const KEPT_HEADER_CHARS = 8192;
const KEPT_VALUE_CHARS = 1024;
/** An unwanted body this small is read to its end, which keeps the connection and makes the gap start there. */
const DRAINED_BYTES = 64 * 1024;
/** A plain body whose length is declared, and no more than this, is read in one call. */
const WHOLE_READ_BYTES = 1024 * 1024;
const REDIRECTS = new Set([300, 301, 302, 303, 307, 308]);

export interface OutgoingRequest {
  url: string;
  headers: Record<string, string>;
  timeoutMs: number;
  /** In place of the public internet. */
  through?: Fetcher;
  /** What to add if the request fails. */
  advice?: string | null;
}

/** `body` is what the reader made of a 2xx response. */
export type Answer<Read> =
  { response: Response; body?: Read; undecodable?: string } | { fault: Fault; response?: Response };

/** Call `count` with each chunk's size, and await what it answers. */
export type Reader<Read> = (response: Response, count: (bytes: number) => Promise<void> | undefined) => Promise<Read>;

export function upTo(maxBytes: number): Reader<Body> {
  return async (response, count) => {
    const { headers } = response;
    const encoding = headers.get('content-encoding');
    const declared = encoding === null && !headers.has('transfer-encoding') ? headers.get('content-length') : null;
    const length = Number(declared ?? Number.NaN);
    if (!(length <= Math.min(maxBytes, WHOLE_READ_BYTES))) return readBody(response.body, encoding, maxBytes, count);
    await count(length);
    return { bytes: new Uint8Array(await response.arrayBuffer()), truncated: false };
  };
}

export const locationOf = ({ status, headers }: Response): string | null =>
  REDIRECTS.has(status) ? headers.get('location') : null;

/** The status and headers to keep. Cookies are credentials, and are left out. */
export function exchangeOf(response: Response): Exchange {
  const headers: [string, string][] = [];
  let chars = 0;
  for (const [name, value] of response.headers) {
    const size = name.length + Math.min(value.length, KEPT_VALUE_CHARS);
    if (name === 'set-cookie' || chars + size > KEPT_HEADER_CHARS) continue;
    chars += size;
    headers.push([name, value.slice(0, KEPT_VALUE_CHARS)]);
  }
  return { status: response.status, headers: Object.fromEntries(headers) };
}

function faultIn(response: Response): Fault | null {
  const { status, headers } = response;
  const failed = (reason: Outcome['reason'], detail: string): Outcome => ({
    state: 'failed',
    reason,
    detail,
    response: exchangeOf(response),
  });
  if (headers.get('cf-mitigated')?.toLowerCase() === 'challenge') {
    return {
      outcome: failed('challenge', 'The site answered with a bot challenge in place of the page.'),
      final: true,
    };
  }
  if (status >= 520 && status <= 530)
    return { outcome: failed('network-error', `Cloudflare could not reach the server (status ${status}).`) };
  if (status !== 408 && status !== 429 && status < 500) return null;
  const wait = retryAfterMs(headers.get('retry-after'), headers.get('date'), Date.now());
  const asked = wait === undefined ? '' : `, with a Retry-After of ${Math.ceil(wait / 1000)} s`;
  return { outcome: failed('http-error', `The server answered ${status}${asked}.`), retryAfterMs: wait };
}

/** The runtime's own words for the two commonest faults mislead. */
function describeFailure(error: unknown, hasAnswered: boolean): string {
  const message = messageOf(error).replace(/; reference = \w+/, '');
  if (/connection lost/i.test(message))
    return `The connection was ${hasAnswered ? 'cut during the response' : 'refused, or cut before any answer'}.`;
  if (message.includes('InvalidContentType')) return 'The server does not speak TLS on this port. Try http://.';
  return `The request failed: ${message.slice(0, 200)}`;
}

/** Time spent waiting for memory is not the server's, so the clock stops for it. */
class Timeout {
  readonly controller = new AbortController();
  #timer: ReturnType<typeof setTimeout>;
  endsAt: number;

  constructor(ms: number) {
    this.endsAt = Date.now() + ms;
    this.#timer = setTimeout(() => this.controller.abort(), ms);
  }

  async stopFor(wait: Promise<void>): Promise<void> {
    const left = this.endsAt - Date.now();
    this.clear();
    await wait;
    this.endsAt = Date.now() + left;
    this.#timer = setTimeout(() => this.controller.abort(), left);
  }

  clear(): void {
    clearTimeout(this.#timer);
  }
}

async function exchange<Read>(
  { url, headers, timeoutMs, through }: OutgoingRequest,
  read: Reader<Read>,
): Promise<Answer<Read>> {
  const timeout = new Timeout(timeoutMs);
  const hold = new Hold('reader');
  const count = (bytes: number): Promise<void> | undefined => {
    hold.add(bytes, timeout.endsAt + 1000);
    return hold.askForRoom() ? undefined : timeout.stopFor(hold.waitForRoom());
  };
  let response: Response | undefined;
  try {
    response = await (through ?? globalThis).fetch(url, {
      headers: { accept: ACCEPT, 'accept-encoding': 'gzip, deflate, br, zstd', ...headers },
      redirect: 'manual',
      cache: 'no-store',
      encodeResponseBody: 'manual',
      signal: timeout.controller.signal,
    });
    const fault = faultIn(response);
    if (response.ok && !fault) return { response, body: await read(response, count) };
    await readBody(response.body, null, DRAINED_BYTES).catch(() => undefined);
    return fault ? { fault, response } : { response };
  } catch (error) {
    if (timeout.controller.signal.aborted) {
      return {
        fault: {
          outcome: {
            state: 'failed',
            reason: 'timeout',
            detail: `The response did not end within timeoutMs, ${timeoutMs}.`,
          },
        },
      };
    }
    if (response && error instanceof UndecodableError) return { response, undecodable: error.message };
    const detail = describeFailure(error, response !== undefined);
    return { fault: { outcome: { state: 'failed', reason: 'network-error', detail } } };
  } finally {
    timeout.clear();
    hold.release();
  }
}

export async function request<Read>(outgoing: OutgoingRequest, read: Reader<Read>): Promise<Answer<Read>> {
  const answer = await exchange(outgoing, read);
  if (outgoing.advice && 'fault' in answer) answer.fault.outcome.detail += ` ${outgoing.advice}`;
  return answer;
}
