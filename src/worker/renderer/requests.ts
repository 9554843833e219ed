// Reads the requests that the browser has paused, and answers them. None is ever let through.
import { Buffer } from 'node:buffer';
import { encodingOf } from '../../core/body/charset.ts';
import type { RenderRequest, Resource, ResourceRequest } from '../../core/render/messages.ts';
import { PAGE_HEADERS, REACHES_OUT } from './confinement.ts';
import type { Connection } from './connection.ts';

export interface PausedRequest {
  requestId: string;
  frameId: string;
  resourceType: string;
  request: { url: string; urlFragment?: string; method: string; headers: Record<string, string>; postData?: string };
}

type Reply = NonNullable<Resource>;

const KINDS: Record<string, ResourceRequest['kind']> = {
  Script: 'script',
  Stylesheet: 'style',
  XHR: 'data',
  Fetch: 'data',
};
/** The body arrives decoded, and the hosts do the caching. */
const OF_THE_TRANSFER = /^(?:content-(?:encoding|length)|transfer-encoding|cache-control)$/i;
const NO_BODY = new Uint8Array();

const lowerCased = (headers: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));

/** Null for what adds nothing to a page's text, or never ends. */
export function resourceRequestOf({ resourceType, request }: PausedRequest): ResourceRequest | null {
  const { url, method, postData: body } = request;
  const headers = lowerCased(request.headers);
  // A JSON module has no type of its own.
  const isModule = resourceType === 'Other' && headers.accept?.startsWith('application/json');
  const kind = isModule ? 'data' : KINDS[resourceType];
  const isUnneeded = headers.accept === 'text/event-stream' || 'sec-purpose' in headers;
  return kind && !isUnneeded && /^https?:/.test(url) ? { kind, url, method, headers, body } : null;
}

/** No OPTIONS is sent to a site. The answer to the request itself must still allow the page's origin. */
export function preflightReplyTo({ request }: PausedRequest): Reply | null {
  const asked = lowerCased(request.headers);
  const method = asked['access-control-request-method'];
  if (request.method !== 'OPTIONS' || !method) return null;
  const headers = {
    'access-control-allow-origin': asked.origin ?? '*',
    'access-control-allow-credentials': 'true',
    'access-control-allow-methods': method,
    'access-control-allow-headers': asked['access-control-request-headers'] ?? '*',
  };
  return { status: 204, headers, body: NO_BODY };
}

export const redirectTo = (location: string): Reply => ({ status: 307, headers: { location }, body: NO_BODY });

/** The charset is named outright, so that the browser reads the bytes as the crawler does. */
export function documentOf({ body, typeHeader }: RenderRequest): Reply {
  const headers = {
    'content-type': `text/html; charset=${encodingOf(body, typeHeader, true)}`,
    ...PAGE_HEADERS,
    'cache-control': 'no-store',
  };
  return { status: 200, headers, body };
}

export function replyOf({ kind }: ResourceRequest, resource: Reply): Reply {
  const kept = Object.entries(resource.headers).filter(
    ([name]) => !OF_THE_TRANSFER.test(name) && !REACHES_OUT.test(name),
  );
  // The tab would keep scripts and styles for its next page.
  return {
    ...resource,
    headers: { ...Object.fromEntries(kept), ...(kind !== 'data' && { 'cache-control': 'no-store' }) },
  };
}

export function refuse(connection: Connection, { requestId }: PausedRequest): void {
  // Any other reason would put an error page in the place of a page that tries to leave.
  connection.tell('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
}

export function fulfil(connection: Connection, paused: PausedRequest, { status, headers, body }: Reply): void {
  const params = {
    requestId: paused.requestId,
    responseCode: status,
    // Without one, a status that the browser has no name for is refused.
    responsePhrase: status === 200 ? 'OK' : 'Status',
    responseHeaders: Object.entries(headers).map(([name, value]) => ({ name, value })),
    body: Buffer.from(body.buffer, body.byteOffset, body.length).toString('base64'),
  };
  connection.send('Fetch.fulfillRequest', params).catch(() => refuse(connection, paused));
}
