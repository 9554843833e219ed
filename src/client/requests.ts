// The parts that the client's requests are made of.
import type { CrawlRequest, Paging, SeedFile } from './types.ts';

export type Query = Record<string, string | number | boolean | string[] | undefined>;

export interface Call {
  query?: Query;
  json?: unknown;
  file?: SeedFile;
  headers?: Record<string, string>;
  idempotencyKey?: string;
  alsoAccept?: number;
}

export function crawlPath(id: string): string {
  return `/v1/crawls/${encodeURIComponent(id)}`;
}

export function queryString(query: Query): string {
  const parameters = new URLSearchParams();
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values ?? []].flat()) parameters.append(name, String(value));
  }
  return parameters.size > 0 ? `?${parameters}` : '';
}

/** A seed file is the body, so the rest of the request moves to the query, or to a header if it may hold a secret. */
export function seedCall(request: CrawlRequest, file: SeedFile | undefined): Call {
  if (!file) return { json: request };
  const { seeds = [], ...options } = request;
  // One with an @ may hold a password.
  const arePlain = seeds.every((seed): seed is string => typeof seed === 'string' && !seed.includes('@'));
  const query: Query = arePlain ? { seed: seeds } : {};
  const nested: Record<string, unknown> = arePlain ? {} : { seeds };
  for (const [name, value] of Object.entries(options)) {
    if (typeof value === 'object') nested[name] = value;
    else query[name] = value;
  }
  if (Object.keys(nested).length === 0) return { file, query };
  // Cloudflare's logs hide a header with "secret" in its name. A Worker too old to read it refuses `secretOptions`,
  // where it would otherwise crawl without these options.
  return { file, query: { ...query, secretOptions: true }, headers: { 'edgecrawl-secret-options': asciiJson(nested) } };
}

function asciiJson(value: unknown): string {
  return JSON.stringify(value).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export async function* everyList<ListQuery extends Paging, List extends { nextCursor: string | null }>(
  query: ListQuery,
  load: (query: ListQuery) => Promise<List>,
): AsyncGenerator<List> {
  let { cursor }: Paging = query;
  do {
    const list = await load({ ...query, cursor });
    yield list;
    cursor = list.nextCursor ?? undefined;
  } while (cursor);
}
