// One HTTP exchange, within its time-out and the isolate's memory.
import { type Body, readBody, UndecodableError } from '../../../../core/body/read.ts';
import { messageOf } from '../../../../core/crawl/errors.ts';
import type { Exchange, Fault, Outcome } from '../../../../core/crawl/messages.ts';
import { Hold } from '../../../platform/allowance.ts';
import { retryAfterMs } from '../schedule/health.ts';

const DEFAULT_HEADERS = {
  accept: 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8',
  'accept-encoding': 'gzip, deflate, br, zstd',
  // Otherwise `cache: 'no-store'` sends `no-cache`, to which Express never answers 304.
  'cache-control': 'max-age=0',
};
const KEPT_HEADER_CHARS = 8192;
const KEPT_VALUE_CHARS = 1024;
/** An unwanted body this small is read to its end, which keeps the connection and makes the gap start there. */
const DRAINED_BYTES = 64 * 1024;
/** A plain body whose length is declared, and no more than this, is read in one call. */
const WHOLE_READ_BYTES = 1024 * 1024;
const REDIRECTS = new Set([300, 301, 302, 303, 307, 308]);
/** Cloudflare's status for its numbered errors, which only the body tells apart. */
const NUMBERED_ERROR = 530;
const DNS_ERROR = /error\D{0,40}\b1016\b/i;
const TLS_FAULTS: Record<number, string> = {
  525: 'The TLS handshake with the server failed',
  526: "The server's TLS certificate is not valid",
};

export interface OutgoingRequest {
  url: string;
  headers: Record<string, string>;
  /** Makes it a POST. */
  body?: Uint8Array;
  timeoutMs: number;
  /** In place of the public internet. */
  through?: Fetcher;
  /** What to add if the request fails. */
  advice?: string | null;
  /** Why it is not to be made at all. */
  refusal?: string | null;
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

/** A header that was sent twice arrives joined by a comma and a space, and the first counts. */
export function locationOf({ status, headers }: Response): string | null {
  const joined = REDIRECTS.has(status) ? headers.get('location') : null;
  const [first = null, second = ''] = joined?.split(', ') ?? [];
  return second === first || /^(?:\/|https?:)/i.test(second) ? first : joined;
}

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

export const retryAfterIn = (headers: Headers): number | undefined =>
  retryAfterMs(headers.get('retry-after'), headers.get('date'), Date.now());

const isChallenge = ({ headers }: Response): boolean => headers.get('cf-mitigated')?.toLowerCase() === 'challenge';

/** Reads a body that is not wanted, and answers its text where that says what went wrong. */
async function drain({ status, headers, body }: Response): Promise<string> {
  const isTelling = status === NUMBERED_ERROR;
  const read = await readBody(body, isTelling ? headers.get('content-encoding') : null, DRAINED_BYTES).catch(
    () => null,
  );
  return isTelling && read ? new TextDecoder().decode(read.bytes) : '';
}

/** A fault of TLS or DNS that Cloudflare reports, which another try would meet again. */
function lastingFaultOf(status: number, errorPage: string): string | undefined {
  if (DNS_ERROR.test(errorPage)) return "The server's name could not be resolved in DNS (Cloudflare error 1016).";
  return TLS_FAULTS[status] && `${TLS_FAULTS[status]} (status ${status}).`;
}

function faultIn(response: Response, errorPage: string): Fault | null {
  const { status, headers } = response;
  const failed = (reason: Outcome['reason'], detail: string): Outcome => ({
    state: 'failed',
    reason,
    detail,
    response: exchangeOf(response),
  });
  if (isChallenge(response)) {
    return {
      outcome: failed('challenge', 'The site answered with a bot challenge in place of the page.'),
      final: true,
    };
  }
  const lasting = lastingFaultOf(status, errorPage);
  if (lasting) return { outcome: failed('network-error', lasting), final: true };
  if (status >= 520 && status <= 530)
    return { outcome: failed('network-error', `Cloudflare could not reach the server (status ${status}).`) };
  if (status !== 408 && status !== 429 && status < 500) return null;
  const wait = retryAfterIn(headers);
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
  { url, headers, body, timeoutMs, through }: OutgoingRequest,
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
      method: body ? 'POST' : 'GET',
      headers: { ...DEFAULT_HEADERS, ...headers },
      body,
      redirect: 'manual',
      cache: 'no-store',
      encodeResponseBody: 'manual',
      signal: timeout.controller.signal,
    });
    if (response.ok && !isChallenge(response)) return { response, body: await read(response, count) };
    const fault = faultIn(response, await drain(response));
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
  if (outgoing.refusal)
    return { fault: { outcome: { state: 'failed', reason: 'network-error', detail: outgoing.refusal }, final: true } };
  const answer = await exchange(outgoing, read);
  if (outgoing.advice && 'fault' in answer) answer.fault.outcome.detail += ` ${outgoing.advice}`;
  return answer;
}
