import { toUtf8 } from '../body/charset.ts';
import { isHtml } from '../body/media-type.ts';
import { type PageReading, readPage } from '../html/read-page.ts';
import { refreshTarget } from '../html/refresh.ts';
import { agentTokenOf } from '../robots/agent.ts';
import { normalizeUrl } from '../url/normalize.ts';
import { isRendered, readableOf } from './readable.ts';
import { baseOf, type UrlRecord } from './url-records.ts';

/** The fast pass over a stored page's readable part, if it is HTML. */
export function readStored(row: UrlRecord, body: Uint8Array | null, userAgent: string): PageReading | null {
  const { stored } = row.page;
  const part = stored && readableOf(stored);
  if (!body || !part || !isHtml(part.type)) return null;
  const { utf8, encoding } = toUtf8(body, part.typeHeader ?? null);
  return readPage(utf8, baseOf(row, stored.content), encoding, agentTokenOf(userAgent), isRendered(stored.content));
}

/** The links that a stored page gave when it was fetched. Without a reading, only a Refresh header's. */
export function linksOfStored(row: UrlRecord, reading: PageReading | null): string[] {
  const { stored, response, ignoresMeta } = row.page;
  if (!stored) return [];
  const { content } = stored;
  if (content.nofollow && !ignoresMeta) return content.forwardsTo ? [content.forwardsTo] : [];
  const refresh = refreshTarget((stored.response ?? response)?.headers.refresh ?? '');
  const links = refresh ? [normalizeUrl(refresh, baseOf(row, content)).url].filter((url) => url !== null) : [];
  return links.concat(reading?.links ?? []);
}
