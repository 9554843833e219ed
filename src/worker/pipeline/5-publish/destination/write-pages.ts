// Makes an engine hold what some pages' rows now say, whatever it held of them before.

import { targetOf } from '../../../../core/crawl/destination.ts';
import { isIndexable } from '../../../../core/crawl/indexable.ts';
import type { LedgerEntry } from '../../../../core/crawl/ledger.ts';
import { afterWrite, beforeWrite, newEntry, vanishedParts, withLostBody } from '../../../../core/crawl/ledger.ts';
import type { Destination } from '../../../../core/crawl/options.ts';
import type { CrawlRecord } from '../../../../core/crawl/records.ts';
import { slicesOf, sum } from '../../../../core/crawl/slices.ts';
import type { UrlId, UrlRecord } from '../../../../core/crawl/url-records.ts';
import { urlOf } from '../../../../core/crawl/url-records.ts';
import type { PageDocuments } from '../../../../core/export/documents.ts';
import { documentsOf, idPrefixOf } from '../../../../core/export/documents.ts';
import { withRoom } from '../../../platform/allowance.ts';
import type { Context } from '../../../store/context.ts';
import { databaseOf } from '../../../store/databases.ts';
import { readEntries } from '../../../store/ledger.ts';
import { readUrls } from '../../../store/urls.ts';
import { bytesToIndex, withBodies } from '../../../store/with-bodies.ts';
import { PAGES_A_TURN } from './agenda.ts';
import type { Engine, Refusals } from './engine.ts';
import { putAll, removeAll } from './engine.ts';
import type { Turn } from './turn.ts';
import { TURN_MS } from './turn.ts';

const BODY_BYTES_A_TURN = 4 * 1024 * 1024;
/** A write that was never confirmed is taken to have landed, or died, after this many times `AUDIT_SECONDS`. */
const AUDITS_IN_DOUBT = 6;

export interface Writer {
  context: Context;
  crawl: CrawlRecord;
  destination: Destination;
  engine: Engine;
  turn: Turn;
}

interface Page extends PageDocuments {
  entry: LedgerEntry;
  url: string;
  /** It keeps its documents until it is fetched again. */
  isLost?: boolean;
}

async function withDocuments(
  { context, crawl, destination }: Writer,
  ids: UrlId[],
  rows: UrlRecord[],
): Promise<Page[]> {
  const db = databaseOf(context, crawl);
  const entries = new Map((await readEntries(db, crawl.id, ids)).map((entry) => [entry.key, entry]));
  const pages = new Map<string, Page>(
    ids.map((id) => [id.key, { entry: entries.get(id.key) ?? newEntry(id), url: id.key, documents: new Map() }]),
  );
  const toRead = rows.filter(({ key, page }) => pages.has(key) && isIndexable(page));
  const source = { db, bucket: context.env.BODIES, crawl: crawl.id, wants: () => true };
  await withRoom(sum(toRead.map(bytesToIndex)), async () => {
    for await (const { row, body } of withBodies(source, toRead)) {
      // It may have been read again meanwhile.
      if (!isIndexable(row.page)) continue;
      const read = body ? documentsOf(crawl, destination.unit, row, body) : { isLost: true };
      Object.assign(pages.get(row.key) as Page, { url: urlOf(row), ...read });
    }
  });
  return [...pages.values()];
}

/** New documents go first, so that a page is never missing. A refused one takes its older text out with it. */
async function write({ crawl, engine }: Writer, pages: Page[]): Promise<Refusals> {
  const refusals = await putAll(
    engine,
    pages.flatMap(({ documents }) => [...documents.values()]),
  );
  const vanished = pages.flatMap(({ entry, documents }) => {
    const prefix = idPrefixOf(crawl.id, entry.key);
    return vanishedParts(entry, [...documents.keys()]).map((part) => prefix + part);
  });
  await removeAll(engine, [...vanished, ...refusals.keys()]);
  return refusals;
}

function reasonOf({ refusal, documents }: Page, refusals: Refusals): string | undefined {
  return refusal ?? [...documents.values()].map(({ id }) => refusals.get(id)).find(Boolean);
}

/** Takes as many of `items` as one turn has room for. Answers how many, and the entries to save with that progress. */
export async function writePages(
  writer: Writer,
  items: (UrlId | null)[],
): Promise<{ count: number; entries: LedgerEntry[] }> {
  const { context, crawl, destination, engine, turn } = writer;
  const [few = []] = slicesOf(items, PAGES_A_TURN, (item) => Number(item !== null));
  const distinct = (some: (UrlId | null)[]): UrlId[] => [
    ...new Map(some.filter((item) => item !== null).map((item) => [item.key, item])).values(),
  ];
  if (distinct(few).length === 0) return { count: few.length, entries: [] };
  // Before the bodies, so that an outage costs one request a try.
  await engine.prepare();

  const rows = await readUrls(databaseOf(context, crawl), crawl.id, distinct(few));
  const byKey = new Map(rows.map((row) => [row.key, row]));
  const [slice = []] = slicesOf(few, BODY_BYTES_A_TURN, (item) => (item ? bytesToIndex(byKey.get(item.key)) : 0));
  const pages = await withDocuments(writer, distinct(slice), rows);
  const { lost = [], ready = [] } = Object.groupBy(pages, ({ isLost }) => (isLost ? 'lost' : 'ready'));

  const [target, { stamp }] = [targetOf(destination), turn.state];
  const doubtUntil = Date.now() + TURN_MS + AUDITS_IN_DOUBT * context.settings.auditMs;
  await turn.hold(ready.map(({ entry, documents }) => beforeWrite(entry, target, [...documents.keys()], doubtUntil)));
  const refusals = await write(writer, ready);
  const written = ready.map((page) => {
    const reason = reasonOf(page, refusals);
    return afterWrite(
      page.entry,
      target,
      [...page.documents.keys()],
      stamp,
      reason ? { url: page.url, reason } : undefined,
    );
  });
  return { count: slice.length, entries: [...written, ...lost.map(({ entry }) => withLostBody(entry, stamp))] };
}
