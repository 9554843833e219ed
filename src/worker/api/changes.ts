import { z } from 'zod';
import { RequestError } from '../../core/crawl/errors.ts';
import { changeSchema } from '../../core/crawl/resources.ts';
import { readChanges } from '../store/changes.ts';
import { decodeCursor, encodeCursor, invalid, limitSchema } from './input.ts';
import { type App, crawlOf, route } from './route.ts';

const DAY_MS = 86_400_000;
const cursorSchema = z.tuple([z.string(), z.int().min(0)]);

export function addChangeRoutes(app: App): void {
  const query = z.strictObject({
    cursor: z.string().optional().describe('Without one, from the oldest change kept. "now" starts after the newest.'),
    limit: limitSchema(1000),
    order: z
      .enum(['oldest', 'newest'])
      .default('oldest')
      .describe('newest reads backwards, from the end or the cursor.'),
  });
  const answer = z.object({ changes: z.array(changeSchema), nextCursor: z.string(), hasMore: z.boolean() });
  route(
    app,
    { method: 'get', path: '/v1/crawls/{id}/changes', summary: 'Read the change feed', query, answer },
    async (call) => {
      const { db, settings } = call.context;
      const { id, expiredChanges, tally } = await crawlOf(call);
      const { cursor, limit, order } = call.query;
      const isBackwards = order === 'newest';
      const [start, end] = isBackwards ? [tally.lastChange, expiredChanges] : [expiredChanges, tally.lastChange];
      const [owner, from] =
        cursor === 'now' ? [id, tally.lastChange] : (decodeCursor(cursorSchema, cursor) ?? [id, start]);
      if (owner !== id || from > tally.lastChange) invalid("cursor: not from this crawl's feed");
      const wanted = Math.min(limit, Math.abs(end - from));
      const [after, next] = isBackwards ? [from - wanted, from - wanted] : [from, from + wanted];
      const changes = wanted > 0 && after >= expiredChanges ? await readChanges(db, id, after, wanted) : [];
      // Changes may expire between the two reads.
      if (changes.length < wanted || (await crawlOf(call)).expiredChanges > after) {
        const message = `cursor: changes are kept for ${settings.changeRetentionMs / DAY_MS} days, and some after it are gone. Take the cursor "now", then export the crawl.`;
        throw new RequestError('cursor-expired', message);
      }
      if (isBackwards) changes.reverse();
      return { changes, nextCursor: encodeCursor([id, next]), hasMore: next !== end };
    },
  );
}
