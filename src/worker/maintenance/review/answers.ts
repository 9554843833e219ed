// Stored pages that the site refused, sent elsewhere for now, or answered blank.

import { STRIKES } from '../../../core/crawl/indexable.ts';
import type { PageRecord, UrlRecord } from '../../../core/crawl/url-records.ts';
import { urlOf, withoutReview } from '../../../core/crawl/url-records.ts';
import { MAX_HOPS } from '../../pipeline/3-fetch/request/redirect-chain.ts';
import { hasBadAnswer } from '../../pipeline/4-record/stored-content.ts';
import { noteChange } from '../../pipeline/4-record/versions.ts';
import { noteWall, standingOf } from '../../pipeline/4-record/walls.ts';
import { readOriginals } from '../../store/originals.ts';
import { noteFingerprint } from '../../transaction/likely-copies.ts';
import type { CrawlTransaction } from '../../transaction/transaction.ts';

const targetOf = ({ state, page }: UrlRecord): string | undefined =>
  state === 'redirected' ? page.redirectTo : state === 'fetched' ? page.stored?.content.forwardsTo : undefined;

function isNotFound({ state, reason, page: { response, stored } }: UrlRecord): boolean {
  if (state === 'fetched') return stored?.content.isNotFound === true;
  return state === 'failed' && (reason === 'soft-404' || response?.status === 404 || response?.status === 410);
}

/** Where each row's redirects end, as far as the crawl knows. */
async function endsOf(tx: CrawlTransaction, rows: UrlRecord[]): Promise<(UrlRecord | undefined)[]> {
  let ends: (UrlRecord | undefined)[] = rows;
  for (let hops = 0; hops < MAX_HOPS && ends.some((row) => row && targetOf(row)); hops++) {
    const next = ends.map((row) => {
      const target = row && targetOf(row);
      return target ? tx.idOf(target) : row;
    });
    await tx.load(next.filter((id) => id !== undefined));
    ends = next.map((id) => id && tx.get(id.key));
  }
  return ends;
}

function withStrike(tx: CrawlTransaction, { site, page }: UrlRecord): PageRecord {
  const { round, isAccepting } = tx.crawl;
  const standing = standingOf(tx, site);
  if (standing?.wall) noteWall(tx.crawl, site, standing.wall.type, standing.wall.detail);
  const isWell = !standing || (standing.isWell && !standing.wall);
  if (!isWell && isAccepting) {
    const detail = `${page.detail ?? ''} That was accepted, so it is no longer indexable.`;
    return { ...page, strikes: { count: STRIKES, round }, detail };
  }
  if (page.strikes?.round === round || !isWell) return page;
  const count = (page.strikes?.count ?? 0) + 1;
  const out = count >= STRIKES ? ` It has answered so in ${count} rounds running, and is no longer indexable.` : '';
  return { ...page, strikes: { count, round }, detail: `${page.detail ?? ''}${out}` };
}

export async function reviewAnswers(tx: CrawlTransaction, rows: UrlRecord[]): Promise<void> {
  const fingerprints = rows.flatMap(({ page }) => page.stored?.content.fingerprint ?? []);
  const [ends, originals] = await Promise.all([endsOf(tx, rows), readOriginals(tx.db, tx.crawl.id, fingerprints)]);
  for (const [place, found] of rows.entries()) {
    const row = { ...found, page: withoutReview(found.page, 'answer') };
    const end = ends[place];
    if (!hasBadAnswer(row)) tx.put(row);
    else if (row.state === 'redirected' && end?.round === tx.crawl.round && isNotFound(end)) {
      const detail = `It redirects to ${urlOf(end)}, which is not found.`;
      const page = { ...row.page, stored: undefined, strikes: undefined, detail };
      tx.put({ ...row, page: noteFingerprint(tx, originals, row, noteChange(tx, row, page, 'removed'), false) });
    } else tx.put({ ...row, page: withStrike(tx, row) });
  }
}
