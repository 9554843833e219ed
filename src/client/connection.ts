import { ApiError } from './errors.ts';
import { type Call, type Query, queryString } from './requests.ts';

export interface ClientOptions {
  /** The Worker's address. Empty in a browser means the page's own origin. */
  url: string;
  token?: string;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

/** How the client's calls reach the Worker. */
export class Connection {
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.#options = options;
  }

  protected async list<Item>(path: string, field: string, query?: Query): Promise<Item[]> {
    return (await this.json<Record<string, Item[]>>('GET', path, { query }))[field] ?? [];
  }

  protected async json<Answer>(method: string, path: string, call?: Call): Promise<Answer> {
    const response = await this.send(method, path, call);
    if (!response.headers.get('content-type')?.includes('json')) throw ApiError.unexpected(response);
    return (await response.json()) as Answer;
  }

  protected async send(method: string, path: string, call: Call = {}): Promise<Response> {
    const { query = {}, json, file, idempotencyKey } = call;
    const { url, token, fetch: send = fetch } = this.#options;
    const headers = new Headers(call.headers);
    // `Headers` and `fetch` would refuse these too, but they quote the secret.
    if (token && /[\0\r\n\u0100-\uffff]/.test(token.trim()))
      throw new TypeError('The token holds a line break, or another character that a header cannot carry.');
    if (!this.#options.fetch && /^[^/]*@|:.*@/s.test(url.replace(/^https?:\/\//i, '')))
      throw new TypeError("The client's url cannot hold a password. Give the API's token as `token`.");
    if (token) headers.set('authorization', `Bearer ${token.trim()}`);
    if (idempotencyKey) headers.set('idempotency-key', idempotencyKey);
    if (file || json) headers.set('content-type', file?.type ?? 'application/json');
    const body = file?.content ?? JSON.stringify(json);
    const response = await send(url.replace(/\/+$/, '') + path + queryString(query), { method, headers, body });
    if (!response.ok && response.status !== call.alsoAccept) throw await ApiError.from(response);
    return response;
  }
}
