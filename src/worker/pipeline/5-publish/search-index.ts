// Keeps the search index true to the stored pages, from a queue of its own. A round is not complete until it is.

import type { Report } from '../../../core/crawl/commands.ts';
import { messageOf } from '../../../core/crawl/errors.ts';
import { isIndexable } from '../../../core/crawl/indexable.ts';
import type { CrawlRecord } from '../../../core/crawl/records.ts';
import { slicesOf, sum } from '../../../core/crawl/slices.ts';
import type { UrlRecord } from '../../../core/crawl/url-records.ts';
import { storedPageOf, urlOf } from '../../../core/crawl/url-records.ts';
import { noUsage } from '../../../core/crawl/usage.ts';
import { mainContent } from '../../../core/extract/main-content.ts';
import { isIndexBehind } from '../../lifecycle/status.ts';
import { withRoom } from '../../platform/allowance.ts';
import { log } from '../../platform/log.ts';
import { callCoordinator } from '../../platform/objects.ts';
import type { Context } from '../../store/context.ts';
import { readCrawl, readCrawlFrom } from '../../store/crawls.ts';
import { FULL_BYTES } from '../../store/database.ts';
import { databaseOf, searchDatabaseOf } from '../../store/databases.ts';
import { readIndexTasks } from '../../store/index-tasks.ts';
import { send } from '../../store/queues.ts';
import type { Document } from '../../store/search.ts';
import { purgeDocuments, saveDocuments } from '../../store/search.ts';
import { readUrls } from '../../store/urls.ts';
import { bytesToIndex, LostBodyError, withBodies } from '../../store/with-bodies.ts';

const PAGES_A_SLICE = 300;
const DOCUMENTS_A_PURGE = 500;
const PURGES_AN_INVOCATION = 20;
/** The document, its key, and its entries in the full-text tables. */
const ROWS_A_DOCUMENT = 4;

/** With no title and no text, it takes the page out of the index. */
function documentOf({ options }: CrawlRecord, row: UrlRecord, body: Uint8Array | null): Document {
  const url = urlOf(row);
  const content = row.page.stored?.content;
  if (!content || !body || !isIndexable(row.page)) return { url, title: '', text: '' };
  return {
    url,
    title: content.title ?? '',
    text: mainContent(storedPageOf(row, content, body, options.content), 'index') ?? '',
  };
}

/** It is written before it is reported, and writing it again does no harm. */
async function indexSlice(context: Context, crawl: CrawlRecord, maxBytes: number): Promise<Report> {
  const { id, index } = crawl;
  const [db, search] = [databaseOf(context, crawl), searchDatabaseOf(context, crawl)];
  const [tasks, size] = await Promise.all([readIndexTasks(db, id, index.done, PAGES_A_SLICE), search.size()]);
  // Read in one call, the crawl's version dates the rows, so a slower consumer's older text cannot replace this.
  const [found, dated] = await Promise.all([readUrls(db, id, tasks), readCrawlFrom(db, id)]);
  const byKey = new Map(found.map((row) => [row.key, row]));
  const [slice = []] = slicesOf(
    tasks.map(({ key }) => byKey.get(key)),
    maxBytes,
    bytesToIndex,
  );
  // A page whose body is lost keeps its text until it is fetched again.
  const rows = [...new Set(slice)].filter(
    (row): row is UrlRecord => !!row && (!isIndexable(row.page) || !!row.page.stored?.body),
  );

  const isFull = size > FULL_BYTES;
  const usage = noUsage();
  const documents = rows.filter(({ page }) => !isIndexable(page)).map((row) => documentOf(crawl, row, null));
  const toRead = rows.filter(({ page }) => isIndexable(page));
  const source = { db, bucket: context.env.BODIES, crawl: id, wants: () => !isFull, usage };
  await withRoom(sum(rows.map(bytesToIndex)), async () => {
    for await (const { row, body } of withBodies(source, toRead)) documents.push(documentOf(dated ?? crawl, row, body));
    await saveDocuments(search, id, (dated ?? crawl).version, documents);
  });
  usage.rowsWritten = documents.length * ROWS_A_DOCUMENT;
  const through = tasks.length > 0 ? index.done + slice.length : index.queued;
  return { type: 'indexed', through, leftOut: isFull ? rows.filter(bytesToIndex).length : 0, usage };
}

/** Answers whether any is left. */
async function purgeSome(context: Context, id: string, crawl: Pick<CrawlRecord, 'searchDatabase'>): Promise<boolean> {
  for (let purges = 0; purges < PURGES_AN_INVOCATION; purges++)
    if (!(await purgeDocuments(searchDatabaseOf(context, crawl), id, DOCUMENTS_A_PURGE))) return false;
  await send(context.env.INDEX, [{ type: 'index', crawl: id }]);
  return true;
}

async function doNext(context: Context, crawl: CrawlRecord, maxBytes: number): Promise<Report | null> {
  try {
    if (crawl.status !== 'deleted') return await indexSlice(context, crawl, maxBytes);
    const isLeft = await purgeSome(context, crawl.id, crawl);
    return isLeft ? null : { type: 'indexed', through: crawl.index.queued, leftOut: 0, usage: {} };
  } catch (error) {
    if (error instanceof LostBodyError) return { type: 'pack-lost', pack: error.pack };
    log('warn', 'index-failed', { crawl: crawl.id, error });
    return { type: 'index-failed', message: messageOf(error) };
  }
}

/** Takes the next slice, of at most `maxBytes` of bodies. The coordinator asks for the one after it. */
export async function updateIndex(context: Context, id: string, maxBytes: number): Promise<void> {
  const crawl = await readCrawl(context, id);
  const report = crawl && isIndexBehind(crawl) && (await doNext(context, crawl, maxBytes));
  if (!crawl || !report) return;
  const isAlive = await callCoordinator(context, id, (coordinator) => coordinator.report(id, report));
  // It was deleted meanwhile, and its purge may have come before this slice was written.
  if (!isAlive && crawl.status !== 'deleted') await purgeSome(context, id, crawl);
}
