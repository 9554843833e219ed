import { decodeText } from '../body/charset.ts';
import { isHtml } from '../body/media-type.ts';
import { readPage } from '../html/read-page.ts';
import { refreshTarget } from '../html/refresh.ts';
import { agentTokenOf } from '../robots/agent.ts';
import { normalizeUrl } from '../url/normalize.ts';
import type { UrlRecord } from './url-records.ts';
import { baseOf } from './url-records.ts';

/** The links that a stored page gave when it was fetched. Without its body, only a Refresh header's. */
export function linksOfStored(row: UrlRecord, body: Uint8Array | null, userAgent: string): string[] {
  const { stored, response, ignoresMeta } = row.page;
  if (!stored) return [];
  const { content } = stored;
  if (content.nofollow && !ignoresMeta) return content.forwardsTo ? [content.forwardsTo] : [];
  const base = baseOf(row, content);
  const refresh = refreshTarget((stored.response ?? response)?.headers.refresh ?? '');
  const links = refresh ? [normalizeUrl(refresh, base).url].filter((url) => url !== null) : [];
  if (!body || !isHtml(content.type)) return links;
  const { text, encoding } = decodeText(body, content.typeHeader ?? null);
  return links.concat(readPage(text, base, encoding, agentTokenOf(userAgent)).links);
}
