// Answers that may be a wall's. They wait beside the stored page until the round has shown what they are.

import type { Result, ResultBatch } from '../../../core/crawl/messages.ts';
import type { CrawlRecord } from '../../../core/crawl/records.ts';
import type { Standing } from '../../../core/crawl/standing.ts';
import type { Wall } from '../../../core/crawl/states.ts';
import type { PageRecord, UrlRecord } from '../../../core/crawl/url-records.ts';
import { sittingOf } from '../../../core/crawl/watch.ts';
import type { CrawlTransaction } from '../../transaction/transaction.ts';
import { withNextVisit } from '../2-dispatch/next-visit.ts';

const WALLS_NAMED = 20;
const HELD_DETAIL =
  "Its answer waits for the end of the round, which will show whether it is the page's own or a wall.";

/** Batches may come in any order. */
export function noteStanding(tx: CrawlTransaction, { site: name, standing }: ResultBatch): void {
  if (standing?.sitting !== sittingOf(tx.crawl)) return;
  if (standing.answers >= (standingOf(tx, name)?.answers ?? 0)) tx.editSite(name).standing = standing;
}

export function standingOf(tx: CrawlTransaction, site: string): Standing | undefined {
  const standing = tx.sites.get(site)?.standing;
  return standing?.sitting === sittingOf(tx.crawl) ? standing : undefined;
}

export function noteWall(crawl: CrawlRecord, site: string, type: Wall, detail: string): void {
  const others = (crawl.walls ?? []).filter((wall) => wall.site !== site);
  if (others.length < WALLS_NAMED) crawl.walls = [...others, { site, type, detail }];
}

/** The row as its last good answer left it. */
function untouched({ crawl }: CrawlTransaction, row: UrlRecord, notes: Partial<PageRecord>): UrlRecord {
  const { stored } = row.page;
  const isFetched = stored?.body !== undefined && !stored.response;
  return {
    ...row,
    state: isFetched ? 'fetched' : 'skipped',
    reason: isFetched ? null : 'host-blocked',
    lease: null,
    round: crawl.round,
    page: { ...row.page, isWitness: undefined, ...notes },
  };
}

export function hold(tx: CrawlTransaction, row: UrlRecord, given: Result, { pack }: Pick<ResultBatch, 'pack'>): void {
  const result = { ...given, links: undefined, sitemaps: undefined };
  const held = { result, pack: result.span && pack?.key };
  tx.put(untouched(tx, row, { held, detail: HELD_DETAIL }));
}

/** For a URL on a site with a wall, whether or not it was requested. */
export function leaveAlone(tx: CrawlTransaction, row: UrlRecord, type: Wall, why: string): void {
  const { crawl } = tx;
  noteWall(crawl, row.site, type, why);
  const kept = row.page.stored ? ' The last content is kept.' : '';
  const detail = `Its site was left alone in round ${crawl.round}. ${why}${kept}`;
  tx.put(withNextVisit(tx, untouched(tx, row, { held: undefined, missedRound: crawl.round, detail }), null));
}
