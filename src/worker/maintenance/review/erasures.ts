import type { UrlRecord } from '../../../core/crawl/url-records.ts';
import { withoutReview } from '../../../core/crawl/url-records.ts';
import type { Pack } from '../../store/packs.ts';
import { readPacksOfSites } from '../../store/packs.ts';
import type { CrawlTransaction } from '../../transaction/transaction.ts';

const PACKS_A_READ = 2000;

/** Has every pack rewritten that ever held one of these erased pages, since bodies that were replaced lie there too. */
export async function spoilPacks(tx: CrawlTransaction, rows: UrlRecord[]): Promise<void> {
  if (rows.length === 0) return;
  // A pack may list the page under a key that it once had, with other parameters.
  const nameOf = (key: string): string => (tx.crawl.rekeyings ? key.replace(/\?.*/, '') : key);
  const keys = new Set(rows.map(({ key }) => nameOf(key)));
  const sites = [...new Set(rows.map(({ site }) => site))];
  for (let after: string | undefined = ''; after !== undefined; ) {
    const packs: Pack[] = await readPacksOfSites(tx.db, tx.crawl.id, sites, after, PACKS_A_READ);
    for (const { key, pages } of packs) if (pages.some((page) => keys.has(nameOf(page)))) tx.bodies.spoil(key);
    after = packs[PACKS_A_READ - 1]?.key;
  }
  for (const row of rows) tx.put({ ...row, page: withoutReview(row.page, 'erasure') });
  // A crash may have left a pack that no row knows.
  tx.crawl.tidy = { listAfter: '' };
}
