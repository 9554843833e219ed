// Which of a page's requests may be made, in what form, and what its scripts are shown of the answers.

import { normalizeLink } from '../url/normalize.ts';
import { isMutation, isQuery, queryBodyOf } from './graphql.ts';
import type { Resource, ResourceRequest } from './messages.ts';

export const RESOURCE_LIMITS = { requests: 300, hosts: 20, bytes: 10 * 1024 * 1024, pageBytes: 30 * 1024 * 1024 };
const MAX_POST_CHARS = 100_000;
const MAX_HEADER_CHARS = 8192;

/** The crawler's own to set, and those that make a server take a request for another. */
const WITHHELD =
  /^(?:host|connection|keep-alive|te|trailer|expect|upgrade|cookie2?|user-agent|range|accept-encoding|content-(?:length|encoding)|transfer-encoding|cache-control|pragma|forwarded|(?:if|sec|cf|proxy|x-forwarded)-.*|x-(?:original|rewrite)-.*|.*method.*)$/;
const NOT_SHOWN =
  /^(?:content-(?:encoding|length)|transfer-encoding|connection|keep-alive|alt-svc|(?:www|proxy)-authenticate|nel|report-to|reporting-endpoints|clear-site-data|strict-transport-security|refresh|expires)$/;

type Vetted = { send: ResourceRequest } | { answer: Resource } | { refusal: string };

function allowing({ origin = '*' }: Record<string, string>): Record<string, string> {
  return { 'access-control-allow-origin': origin, 'access-control-allow-credentials': 'true' };
}

/** Apollo's and urql's clients answer this by sending the query's text. */
function askForText(headers: Record<string, string>): Resource {
  const errors = [{ message: 'PersistedQueryNotFound', extensions: { code: 'PERSISTED_QUERY_NOT_FOUND' } }];
  const body = new TextEncoder().encode(JSON.stringify({ errors }));
  return { status: 200, headers: { ...allowing(headers), 'content-type': 'application/json' }, body };
}

function postedQuery({ body = '' }: ResourceRequest, type: string): ReturnType<typeof queryBodyOf> {
  if (body.length > MAX_POST_CHARS) return null;
  if (type === 'application/graphql') return isQuery(body) ? { body } : null;
  return /^application\/(?:graphql\+)?json$/.test(type) ? queryBodyOf(body) : null;
}

export function vetRequest(asked: ResourceRequest): Vetted {
  const url = normalizeLink(asked.url);
  if (url === null) return { refusal: 'It is no http or https URL that can be requested.' };
  const given = Object.entries(asked.headers).map(([name, value]) => [name.toLowerCase(), value] as const);
  const headers = Object.fromEntries(
    given.filter(([name, value]) => !WITHHELD.test(name) && /^[\t\x20-\x7e]*$/.test(value)),
  );
  const method = asked.method.toUpperCase();
  if (JSON.stringify(headers).length > MAX_HEADER_CHARS) return { refusal: 'Its headers are too long.' };
  const writes = [...new URL(url).searchParams].some(
    ([name, value]) =>
      (/^_method$/i.test(name) && !/^get$/i.test(value)) || (/^query$/i.test(name) && isMutation(value)),
  );
  if (method === 'GET' && !writes) return { send: { kind: asked.kind, url, method, headers } };
  const type = headers['content-type']?.replace(/;.*/, '').trim().toLowerCase() ?? '';
  const query = method === 'POST' && !writes ? postedQuery(asked, type) : null;
  if (query === 'hash-only') return { answer: askForText(headers) };
  // Under another charset the server would read other text than was checked.
  if (query) return { send: { kind: 'data', url, method, headers: { ...headers, 'content-type': type }, ...query } };
  return { refusal: 'Only a GET, or a GraphQL query by POST, is sent.' };
}

/** `answer` has no cookies. A script that is kept for the round was first asked for by some other page. */
export function shownTo({ kind, headers: asked }: ResourceRequest, answer: NonNullable<Resource>): Resource {
  const headers = Object.fromEntries(Object.entries(answer.headers).filter(([name]) => !NOT_SHOWN.test(name)));
  const isShared = kind !== 'data' && 'access-control-allow-origin' in headers;
  return { ...answer, headers: { ...headers, ...(isShared && allowing(asked)), 'cache-control': 'no-store' } };
}
