import { z } from 'zod';
import { isText } from '../../core/body/media-type.ts';
import { invalid, RequestError } from '../../core/crawl/errors.ts';
import { changesOf } from '../../core/crawl/feed.ts';
import { isIndexable } from '../../core/crawl/indexable.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import { idOf } from '../../core/crawl/records.ts';
import type { Change } from '../../core/crawl/resources.ts';
import { slicesOf } from '../../core/crawl/slices.ts';
import type { UrlRecord } from '../../core/crawl/url-records.ts';
import { readableIn, storedPageOf } from '../../core/crawl/url-records.ts';
import type { ContentForm } from '../../core/extract/main-content.ts';
import { mainContent } from '../../core/extract/main-content.ts';
import { readEndOfRound, readEvents } from '../store/changes.ts';
import type { Context } from '../store/context.ts';
import type { Database } from '../store/database.ts';
import { databaseOf } from '../store/databases.ts';
import { readUrls } from '../store/urls.ts';
import type { Caller } from './caller.ts';
import { crawlFor } from './caller.ts';
import { readBodies } from './content.ts';
import { decodeCursor, encodeCursor, limitSchema } from './paging.ts';

const DAY_MS = 86_400_000;
/** How far one request looks for events of its view. */
const EVENTS_A_REQUEST = 20_000;
const BODY_BYTES_A_REQUEST = 16 * 1024 * 1024;
const START_AGAIN = 'Take the cursor "now", then export the crawl.';

/** The crawl, the number of the last event read, and when that was recorded. The time is left out for an event of version 1. */
const cursorSchema = z.tuple([z.string(), z.int().min(0), z.number().optional()]);

export const changesQuerySchema = z.strictObject({
  cursor: z.string().optional().describe('Without one, from the oldest change kept. "now" starts after the newest.'),
  limit: limitSchema(1000),
  order: z.enum(['oldest', 'newest']).default('oldest').describe('newest reads backwards, from the end or the cursor.'),
  round: z.coerce.number().int().min(1).optional(),
  content: z
    .enum(['text', 'markdown'])
    .optional()
    .describe("Adds the page's present content under this name, and its title."),
  indexable: z.stringbool().optional().describe('true follows the indexable pages alone.'),
});
type Query = z.output<typeof changesQuerySchema>;

interface Feed {
  context: Context;
  crawl: CrawlRecord;
  db: Database;
}

/** A change, with the cursor's place once it has been read. */
interface Entry {
  change: Change;
  next: number;
  row?: UrlRecord;
}

async function timeOfEvent({ db, crawl }: Feed, number: number): Promise<number | undefined> {
  if (number <= crawl.expiredChanges) return crawl.expiredAt;
  const [event] = await readEvents(db, crawl.id, number - 1, 1);
  return event?.round ? event.at : undefined;
}

/** After a restore, the same numbers go to other events. Their times tell them apart. */
async function placeOf(feed: Feed, cursor: string | undefined): Promise<number | undefined> {
  const { id, tally, expiredChanges } = feed.crawl;
  if (cursor === 'now') return tally.lastChange;
  const decoded = decodeCursor(cursorSchema, cursor);
  if (!decoded) return undefined;
  const [owner, place, at] = decoded;
  if (owner !== id) invalid("cursor: not from this crawl's feed");
  const isChecked = place > expiredChanges || (place === expiredChanges && at !== undefined);
  if (place > tally.lastChange || (isChecked && at !== (await timeOfEvent(feed, place))))
    throw new RequestError('cursor-expired', `cursor: a restore has undone changes that it had passed. ${START_AGAIN}`);
  return place;
}

async function boundsOf({ db, crawl }: Feed, round: number | undefined): Promise<[number, number]> {
  const { id, expiredChanges, tally } = crawl;
  if (round === undefined) return [expiredChanges, tally.lastChange];
  const ends = await Promise.all([round - 1, round].map((each) => readEndOfRound(db, id, each)));
  return ends.map((end) => Math.min(Math.max(end, expiredChanges), tally.lastChange)) as [number, number];
}

/** Version 1 did not note whether a page was indexable, so for its events the page's present state decides. */
async function withRows({ db, crawl }: Feed, entries: Entry[], { content, indexable }: Query): Promise<Entry[]> {
  const isInDoubt = ({ change }: Entry): boolean => !!indexable && change.round === null && change.type !== 'removed';
  const wanted = entries.filter((entry) => isInDoubt(entry) || (content && entry.change.type !== 'removed'));
  const rows = await readUrls(
    db,
    crawl.id,
    wanted.map(({ change }) => idOf(crawl, change.url)),
  );
  const byKey = new Map(rows.map((row) => [row.key, row]));
  for (const entry of wanted) entry.row = byKey.get(idOf(crawl, entry.change.url).key);
  return entries.filter((entry) => !isInDoubt(entry) || (entry.row && isIndexable(entry.row.page)));
}

async function addContent({ context, crawl }: Feed, entries: Entry[], form: ContentForm): Promise<void> {
  const read = new Map<string, Pick<Change, 'title' | ContentForm>>();
  const rows = [...new Set(entries.flatMap(({ row }) => row ?? []))];
  for await (const { row, body } of readBodies(context, crawl, rows, isText)) {
    const { content } = row.page.stored ?? {};
    const text = body && content && mainContent(storedPageOf(row, content, body, crawl.options.content), form);
    read.set(row.key, { title: content?.title ?? null, [form]: text ?? null });
  }
  for (const { change, row } of entries) Object.assign(change, { title: null, [form]: null }, row && read.get(row.key));
}

/** Reads from `from` towards `to`, in either direction, and answers how far it got. */
async function readEntries(
  feed: Feed,
  from: number,
  to: number,
  query: Query,
): Promise<{ entries: Entry[]; next: number }> {
  const { db, crawl, context } = feed;
  const step = to < from ? -1 : 1;
  const entries: Entry[] = [];
  let next = from;
  while (next !== to && entries.length < query.limit && Math.abs(next - from) < EVENTS_A_REQUEST) {
    const count = Math.min(next === from ? query.limit : 1000, Math.abs(to - next));
    const after = step > 0 ? next : next - count;
    const events = after >= crawl.expiredChanges ? await readEvents(db, crawl.id, after, count) : [];
    if (events.length < count) throw expired(context);
    const found = (step > 0 ? events : events.reverse()).flatMap((event, place) =>
      changesOf(event, query.indexable ? 'indexed' : 'type').map((change) => ({
        change,
        next: next + step * (place + 1),
      })),
    );
    entries.push(...(await withRows(feed, found, query)));
    next += step * count;
  }
  const bytesOf = ({ row }: Entry): number => (query.content && row && bytesOfText(row)) ?? 0;
  const [kept = []] = slicesOf(entries.slice(0, query.limit), BODY_BYTES_A_REQUEST, bytesOf);
  return { entries: kept, next: kept.length < entries.length ? (kept.at(-1) as Entry).next : next };
}

const bytesOfText = (row: UrlRecord): number => readableIn(row, isText)?.bytes ?? 0;

function expired({ settings }: Context): RequestError {
  const days = settings.changeRetentionMs / DAY_MS;
  return new RequestError(
    'cursor-expired',
    `cursor: changes are kept for ${days} days, and some after it are gone. ${START_AGAIN}`,
  );
}

export async function listChanges(
  caller: Caller,
  id: string,
  query: Query,
): Promise<{ changes: Change[]; nextCursor: string; hasMore: boolean }> {
  const { context } = caller;
  if (query.indexable === false) invalid('indexable: the feed takes true, or leave it out for all pages');
  const crawl = await crawlFor(caller, id);
  const feed = { context, crawl, db: databaseOf(context, crawl) };
  const [place, [first, last]] = await Promise.all([placeOf(feed, query.cursor), boundsOf(feed, query.round)]);
  if (place !== undefined && place < crawl.expiredChanges) throw expired(context);
  const isBackwards = query.order === 'newest';
  const from = isBackwards ? Math.min(place ?? last, last) : Math.max(place ?? first, first);
  const to = isBackwards ? Math.min(from, first) : Math.max(from, last);
  const { entries, next } = await readEntries(feed, from, to, query);
  if (query.content) await addContent(feed, entries, query.content);
  const at = await timeOfEvent(feed, next);
  // Changes may expire between the reads.
  if ((await crawlFor(caller, id)).expiredChanges > Math.min(from, next)) throw expired(context);
  return {
    changes: entries.map(({ change }) => change),
    nextCursor: encodeCursor(at === undefined ? [id, next] : [id, next, at]),
    hasMore: next !== to,
  };
}
