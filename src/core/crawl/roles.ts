// Which fetched pages are no content: by their preset where one has a rule for them, and else as their host found.

import { installationAt } from '../traps/apps.ts';
import type { Role } from '../traps/views.ts';
import { dedupeKey } from '../url/key.ts';
import { originOf } from '../url/parts.ts';
import type { Content } from './messages.ts';
import { appsOf, type CrawlRecord } from './records.ts';
import type { UrlRules } from './rules.ts';
import type { SiteRecord } from './site-records.ts';
import { type PageRecord, type UrlRecord, urlOf } from './url-records.ts';

export interface Reading {
  content: Content;
  role?: Role;
  isListLike?: boolean;
}

export function roleOf(
  crawl: CrawlRecord,
  rules: UrlRules,
  site: SiteRecord | undefined,
  row: UrlRecord,
  { content, role, isListLike }: Reading,
): PageRecord['role'] {
  const url = urlOf(row);
  if (crawl.options.traps === 'off' || (role === undefined && crawl.apps.length === 0) || rules.isTrusted(url))
    return undefined;
  if (site?.shapes[row.shape]?.isReopened) return undefined;
  const kind = rules.kindOf(url);
  if (kind === 'list' || (kind === 'page-or-list' && isListLike)) return 'preset';
  if (row.page.seed) return undefined;
  const isAlias =
    content.canonical !== undefined &&
    installationAt(appsOf(crawl), url)?.preset.trustsCanonical &&
    dedupeKey(content.canonical, crawl.options.dedupe) !== row.key &&
    originOf(content.canonical) === originOf(url) &&
    [undefined, 'page'].includes(rules.kindOf(content.canonical));
  return kind === 'skip' || isAlias ? 'preset' : kind ? undefined : role;
}
