// Compares a page with what it said when it was last scraped in the same way.

import { hash } from 'node:crypto';
import { unifiedDiff } from '../../core/changes/diff.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import { originOf } from '../../core/url/parts.ts';
import type { Context } from '../store/context.ts';
import { mainDatabase } from '../store/databases.ts';
import { forgetSightings, noteSighting, type Sighting } from '../store/sightings.ts';

interface Tracked {
  status: 'new' | 'same' | 'changed' | 'removed';
  previousAt: number | null;
  /** Null unless it has changed and the earlier text was kept. */
  diff(): string | null;
}

/** Each login has a history of its own, as has each choice of content. */
function keyOf({ id, options, basicLogins, hasChangedLogin }: CrawlRecord, url: string, tag: string | null): string {
  const headers = Object.entries(options.headers ?? {}).map(([name, value]) => `${name.toLowerCase()}:${value}`);
  const login = [headers.sort(), options.login, basicLogins?.[originOf(url)], hasChangedLogin && id];
  return hash('sha256', JSON.stringify([url, tag, login, options.content]), 'base64url');
}

/** Forgets what the page said, if this is a job that tracks changes. */
export async function untrack(context: Context, crawl: CrawlRecord, url: string): Promise<void> {
  const tracking = crawl.job?.formats.tracking;
  if (tracking) await forgetSightings(mainDatabase(context), keyOf(crawl, url, tracking.tag));
}

export async function track(
  context: Context,
  crawl: CrawlRecord,
  url: string,
  tag: string | null,
  now: Sighting,
): Promise<Tracked> {
  const before = await noteSighting(mainDatabase(context), keyOf(crawl, url, tag), now);
  const status = now.digest === null ? 'removed' : !before ? 'new' : before.digest === now.digest ? 'same' : 'changed';
  return {
    status,
    previousAt: before?.at ?? null,
    diff: () =>
      status === 'changed' && before?.markdown !== undefined
        ? unifiedDiff('previous', 'current', before.markdown, now.markdown ?? '')
        : null,
  };
}
