import { titleHashOf } from '../../../core/changes/digest.ts';
import { isStub, STRIKES } from '../../../core/crawl/indexable.ts';
import type { Comparable, Content } from '../../../core/crawl/messages.ts';
import { type Item, type Lease, MESSAGE_BYTES, type ReadyMessage } from '../../../core/crawl/messages.ts';
import type { Options } from '../../../core/crawl/options.ts';
import { isRendered } from '../../../core/crawl/readable.ts';
import type { UrlRules } from '../../../core/crawl/rules.ts';
import type { SiteRecord } from '../../../core/crawl/site-records.ts';
import { jsonBytes, slicesOf } from '../../../core/crawl/slices.ts';
import type { PageRecord, UrlRecord } from '../../../core/crawl/url-records.ts';
import { isSitemap, urlOf } from '../../../core/crawl/url-records.ts';
import { mayBeDocument, READER_VERSION } from '../../../core/documents/kinds.ts';
import { shapeOf } from '../../../core/traps/shape.ts';

/** Leaves room in a message for the lease's own fields. */
export const LEASE_ITEM_BYTES = MESSAGE_BYTES - 10_000;
/** Each is a call to an object, and a consumer takes ten messages at once. */
const LEASES_A_MESSAGE = 50;

function comparableOf({ content, body }: NonNullable<PageRecord['stored']>): Comparable {
  const { digest, type, typeHeader, bytes, base, isBlank, derived, readerVersion } = content;
  const { noText, truncated, unrendered, keptVisits } = content;
  return {
    digest,
    type,
    typeHeader,
    bytes,
    base,
    isBlank,
    derived,
    readerVersion,
    noText,
    truncated,
    unrendered,
    keptVisits,
    title: titleHashOf(content.title),
    body,
  };
}

/** An earlier release stored it, and could not read it as well. */
const isUnread = ({ type, readerVersion }: Content): boolean => readerVersion !== READER_VERSION && mayBeDocument(type);

const tellingOf = (headers: Record<string, string> = {}): Record<string, string> =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => name === 'x-robots-tag' || name === 'refresh'));

function whyWanted(row: UrlRecord, site: SiteRecord, rules: UrlRules): Item['wanted'] {
  if (site.shapes[row.shape]?.isReopened) return 'reopened';
  const kind = isSitemap(row) ? undefined : rules.kindOf(urlOf(row));
  return kind === 'list' || kind === 'page-or-list' ? 'preset' : undefined;
}

export function itemOf(row: UrlRecord, site: SiteRecord, { maxBytes, render }: Options, rules: UrlRules): Item {
  const { url, asWritten, seed, stray, referrer, barren, role, trail, stored, response, strikes, isWitness } = row.page;
  const isWhole =
    stored?.body && !(stored.content.truncated && stored.content.bytes < maxBytes) && !isUnread(stored.content);
  const validators = isWhole ? (stored.response ?? response)?.headers : undefined;
  return {
    url: urlOf(row),
    key: url === undefined ? undefined : row.key,
    asWritten,
    tier: row.tier,
    depth: row.depth,
    shape: row.shape,
    seed,
    strayFrom: stray && referrer ? shapeOf(referrer) : undefined,
    wanted: whyWanted(row, site, rules),
    trail,
    since: isSitemap(row) ? row.page.fetchedAt : undefined,
    isWitness,
    known: stored && {
      hash: isWhole ? stored.content.hash : '',
      fingerprint: stored.content.fingerprint,
      barren,
      isOut: isStub(stored.content) || stored.content.isBlank || (strikes?.count ?? 0) >= STRIKES || undefined,
      role: role === 'preset' ? undefined : role,
      noindex: stored.content.noindex,
      etag: validators?.etag,
      lastModified: validators?.['last-modified'],
      headers:
        render === 'always' || isRendered(stored.content) || stored.content.unrendered
          ? tellingOf(validators)
          : undefined,
      stored: comparableOf(stored),
    },
  };
}

export function leaseOf(site: SiteRecord, id: number, epoch: number, items: Item[]): Lease {
  return {
    site: site.site,
    object: site.object ?? site.site,
    id,
    floor: site.floor,
    epoch,
    seedOrigins: site.seedOrigins,
    items,
  };
}

export function leaseMessages(crawl: string, leases: Lease[]): ReadyMessage[] {
  const weigh = (lease: Lease): number => Math.max(jsonBytes(lease), MESSAGE_BYTES / LEASES_A_MESSAGE);
  return slicesOf(leases, MESSAGE_BYTES, weigh).map((part) => ({ type: 'leases', crawl, leases: part }));
}
