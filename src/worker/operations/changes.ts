import { z } from 'zod';
import { invalid, RequestError } from '../../core/crawl/errors.ts';
import type { Change } from '../../core/crawl/resources.ts';
import { readChanges } from '../store/changes.ts';
import { databaseOf } from '../store/databases.ts';
import type { Caller } from './caller.ts';
import { crawlFor } from './caller.ts';
import { decodeCursor, encodeCursor, limitSchema } from './paging.ts';

const DAY_MS = 86_400_000;
const cursorSchema = z.tuple([z.string(), z.int().min(0)]);

export const changesQuerySchema = z.strictObject({
  cursor: z.string().optional().describe('Without one, from the oldest change kept. "now" starts after the newest.'),
  limit: limitSchema(1000),
  order: z.enum(['oldest', 'newest']).default('oldest').describe('newest reads backwards, from the end or the cursor.'),
});

export async function listChanges(
  caller: Caller,
  id: string,
  { cursor, limit, order }: z.output<typeof changesQuerySchema>,
): Promise<{ changes: Change[]; nextCursor: string; hasMore: boolean }> {
  const crawl = await crawlFor(caller, id);
  const { expiredChanges, tally } = crawl;
  const db = databaseOf(caller.context, crawl);
  const isBackwards = order === 'newest';
  const [start, end] = isBackwards ? [tally.lastChange, expiredChanges] : [expiredChanges, tally.lastChange];
  const [owner, from] = cursor === 'now' ? [id, tally.lastChange] : (decodeCursor(cursorSchema, cursor) ?? [id, start]);
  if (owner !== id || from > tally.lastChange) invalid("cursor: not from this crawl's feed");
  const wanted = Math.min(limit, Math.abs(end - from));
  const [after, next] = isBackwards ? [from - wanted, from - wanted] : [from, from + wanted];
  const changes = wanted > 0 && after >= expiredChanges ? await readChanges(db, id, after, wanted) : [];
  // Changes may expire between the two reads.
  if (changes.length < wanted || (await crawlFor(caller, id)).expiredChanges > after) {
    const message = `cursor: changes are kept for ${caller.context.settings.changeRetentionMs / DAY_MS} days, and some after it are gone. Take the cursor "now", then export the crawl.`;
    throw new RequestError('cursor-expired', message);
  }
  if (isBackwards) changes.reverse();
  return { changes, nextCursor: encodeCursor([id, next]), hasMore: next !== end };
}
