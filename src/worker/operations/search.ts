import { z } from 'zod';
import { RequestError } from '../../core/crawl/errors.ts';
import type { SearchHit } from '../../core/crawl/resources.ts';
import { searchDatabaseOf } from '../store/databases.ts';
import { searchDocuments } from '../store/search.ts';
import type { Caller } from './caller.ts';
import { crawlFor } from './caller.ts';
import { limitSchema } from './paging.ts';

export const searchQuerySchema = z.strictObject({
  q: z.string().describe('Any text. Every word must occur, and words in double quotes together.'),
  limit: limitSchema(20, 200),
  offset: z.coerce.number().int().min(0).default(0),
});

export async function searchCrawl(
  caller: Caller,
  id: string,
  query: z.output<typeof searchQuerySchema>,
): Promise<SearchHit[]> {
  const crawl = await crawlFor(caller, id);
  if (!crawl.options.search)
    throw new RequestError(
      'conflict',
      'search: this crawl has no index. Set "search": true, when it is made or by PATCH.',
    );
  return searchDocuments(searchDatabaseOf(caller.context, crawl), id, query.q, query);
}
