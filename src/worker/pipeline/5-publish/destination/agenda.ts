// Which pages a destination looks at next: those that its ledger has due, a full pass, or the change feed.

import type { DestinationState, FullPass } from '../../../../core/crawl/destination.ts';
import { passAfter } from '../../../../core/crawl/destination.ts';
import type { CrawlRecord } from '../../../../core/crawl/records.ts';
import { idOf } from '../../../../core/crawl/records.ts';
import type { UrlId } from '../../../../core/crawl/url-records.ts';
import { readEvents } from '../../../store/changes.ts';
import { readCrawlFrom } from '../../../store/crawls.ts';
import type { Database } from '../../../store/database.ts';
import { readDueEntries, readStamps } from '../../../store/ledger.ts';
import { readPages } from '../../../store/pages.ts';

export const PAGES_A_TURN = 100;
const STAMPS_A_TURN = 1000;

interface Agenda {
  /** Null is one that needs nothing. */
  items: (UrlId | null)[];
  /** The progress made once the first `count` are done. */
  progress(count: number): Partial<DestinationState>;
}

const bare = (id: UrlId | undefined): UrlId | null => (id ? { site: id.site, key: id.key } : null);

async function fromPages(db: Database, crawl: string, pass: FullPass): Promise<Agenda> {
  const { rows, next } = await readPages(db, crawl, { indexable: true }, pass.after, PAGES_A_TURN);
  const items = rows.map(bare);
  return {
    items,
    progress(count) {
      const after = count < items.length ? (items[count - 1] ?? null) : next;
      return { pass: { ...pass, part: after ? 'pages' : 'leftovers', after, pagesDone: pass.pagesDone + count } };
    },
  };
}

async function fromLeftovers(db: Database, crawl: string, pass: FullPass): Promise<Agenda> {
  const entries = await readStamps(db, crawl, pass.after, STAMPS_A_TURN);
  const isLast = (count: number): boolean => count === entries.length && count < STAMPS_A_TURN;
  return {
    items: entries.map((entry) => (entry.stamp > pass.since ? null : bare(entry))),
    progress: (count) => ({ pass: isLast(count) ? null : { ...pass, after: bare(entries[count - 1]) } }),
  };
}

async function fromFeed(db: Database, crawl: CrawlRecord, { sent, stamp }: DestinationState): Promise<Agenda> {
  const [events, dated] = await Promise.all([
    readEvents(db, crawl.id, sent, PAGES_A_TURN),
    readCrawlFrom(db, crawl.id),
  ]);
  // Some expired during this turn, and only a full pass makes up for them.
  if (!dated || dated.expiredChanges > sent)
    return { items: [], progress: () => ({ pass: passAfter(stamp), sent: dated?.tally.lastChange ?? sent }) };
  return {
    items: events.map(({ url, indexed }) => (indexed ? idOf(crawl, url) : null)),
    progress: (count) => ({ sent: sent + count }),
  };
}

export async function nextAgenda(db: Database, crawl: CrawlRecord, state: DestinationState): Promise<Agenda> {
  const { pass, stamp } = state;
  const due = await readDueEntries(db, crawl.id, stamp, PAGES_A_TURN);
  if (due.length > 0) return { items: due, progress: () => ({}) };
  if (!pass) return fromFeed(db, crawl, state);
  return pass.part === 'pages' ? fromPages(db, crawl.id, pass) : fromLeftovers(db, crawl.id, pass);
}
