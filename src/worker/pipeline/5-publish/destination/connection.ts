// Requests to a search engine. An engine or its proxy may echo the key, so none of its prose is ever passed on.

import { baseUrlOf } from '../../../../core/crawl/destination.ts';
import { messageOf } from '../../../../core/crawl/errors.ts';
import type { Destination } from '../../../../core/crawl/options.ts';
import { VERSION } from '../../../../core/crawl/options.ts';
import { HIDDEN } from '../../../../core/crawl/secrets.ts';
import type { Env } from '../../../platform/env.ts';
import { intranetFor } from '../../../platform/intranet.ts';
import { retryAfterIn } from '../../3-fetch/request/http.ts';

export const ENGINE_TIMEOUT_MS = 30_000;
const MAX_ANSWER_BYTES = 8 * 1024 * 1024;
const PROBE_TIMEOUT_MS = 1000;
const LONGEST_RETRY_AFTER_MS = 3_600_000;

export interface Answer {
  status: number;
  /** Undefined if the body is not JSON. */
  json: unknown;
  retryAfterMs?: number;
}

/** Nothing more can be written just now. */
export class EngineError extends Error {
  readonly retryAfterMs?: number;

  constructor(message: string, retryAfterMs?: number) {
    super(message);
    this.retryAfterMs = retryAfterMs;
  }
}

async function jsonOf({ body }: Response): Promise<unknown> {
  const pieces: Uint8Array[] = [];
  let bytes = 0;
  for await (const piece of body ?? []) {
    bytes += piece.length;
    if (bytes > MAX_ANSWER_BYTES) return undefined;
    pieces.push(piece);
  }
  try {
    return JSON.parse(Buffer.concat(pieces).toString());
  } catch {
    return undefined;
  }
}

export class Connection {
  readonly #destination: Destination;
  readonly #through: Fetcher | undefined;
  readonly #beforeRequest: () => Promise<void>;

  /** `beforeRequest` throws if this consumer may no longer write. */
  constructor(env: Env, destination: Destination, beforeRequest: () => Promise<void>) {
    this.#destination = destination;
    this.#through = intranetFor(env, new URL(destination.url).hostname, true);
    this.#beforeRequest = beforeRequest;
  }

  async ask(method: string, path: string, body?: string, type = 'application/json'): Promise<Answer> {
    await this.#beforeRequest();
    return this.#send(method, path, ENGINE_TIMEOUT_MS, body, type);
  }

  /** Makes a request whose answer is not needed. If none comes soon, the runtime drops the connection that it took. */
  async dropIfDead(path: string): Promise<void> {
    await this.#send('GET', path, PROBE_TIMEOUT_MS).catch(() => undefined);
  }

  async #send(method: string, path: string, timeoutMs: number, body?: string, type = ''): Promise<Answer> {
    const headers = new Headers({ ...this.#destination.headers, 'user-agent': `edgecrawl/${VERSION}` });
    if (body !== undefined) headers.set('content-type', type);
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(), timeoutMs);
    try {
      const init = { method, headers, body, redirect: 'manual', signal: controller.signal } as const;
      const response = await (this.#through ?? globalThis).fetch(baseUrlOf(this.#destination) + path, init);
      const waitMs = retryAfterIn(response.headers);
      const json = await jsonOf(response);
      return { status: response.status, json, retryAfterMs: Math.min(waitMs ?? 0, LONGEST_RETRY_AFTER_MS) };
    } catch (error) {
      if (controller.signal.aborted) throw new EngineError(`The engine gave no answer in ${timeoutMs / 1000} s.`);
      throw new EngineError(`The engine cannot be reached: ${this.#withoutKeys(messageOf(error)).slice(0, 200)}`);
    } finally {
      clearTimeout(timer);
    }
  }

  /** An engine's name for an error or a field, in brackets, or nothing if it is no mere name. */
  quote(name: string | undefined): string {
    return name && /^[\w.-]{1,80}$/.test(name) && this.#withoutKeys(name) === name ? ` (${name})` : '';
  }

  /** For an answer that was not the one expected. */
  errorFor({ status, retryAfterMs }: Answer, code: string | undefined): EngineError {
    const answered = `The engine answered ${status}${this.quote(code)}`;
    if (status < 300) return new EngineError(`${answered}, but not as ${this.#destination.type} does.`);
    if (status < 400) return new EngineError(`${answered}, and a redirect is not followed. Give its final address.`);
    const advice = status === 401 || status === 403 ? ' Check the key in destination.headers.' : '';
    return new EngineError(`${answered}.${advice}`, retryAfterMs);
  }

  /** The last word of a header's value is its key, with or without a scheme such as `Bearer`. */
  #withoutKeys(text: string): string {
    const keys = Object.values(this.#destination.headers ?? {}).flatMap((value) => /\S+(?=\s*$)/.exec(value) ?? []);
    return keys.reduce((rest, key) => rest.replaceAll(key, HIDDEN), text);
  }
}
