import { z } from 'zod';
import { invalid, RequestError } from '../../core/crawl/errors.ts';
import type { CrawlHit, SearchHit } from '../../core/crawl/resources.ts';
import { readSearchable } from '../store/crawl-lists.ts';
import { searchDatabaseOf } from '../store/databases.ts';
import { searchDocuments } from '../store/search.ts';
import type { Caller } from './caller.ts';
import { crawlFor } from './caller.ts';
import { limitSchema } from './paging.ts';

const MOST_MERGED = 300;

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
  const hits = await searchDocuments(new Map([[searchDatabaseOf(caller.context, crawl), [id]]]), query.q, query);
  return hits.map(({ crawl: _, ...hit }) => hit);
}

/** Over the crawls that the caller may see, and that have an index. */
export async function searchAll(
  { context, principal }: Caller,
  query: z.output<typeof searchQuerySchema>,
): Promise<CrawlHit[]> {
  const searchable = await readSearchable(context, principal.crawls);
  const byIndex = Map.groupBy(searchable, ({ searchDatabase }) =>
    searchDatabaseOf(context, { searchDatabase: searchDatabase ?? undefined }),
  );
  if (byIndex.size > 1 && query.offset + query.limit > MOST_MERGED)
    invalid(
      `offset: a search over several databases reaches its first ${MOST_MERGED} hits. Search one crawl for more.`,
    );
  return searchDocuments(
    new Map([...byIndex].map(([index, crawls]) => [index, crawls.map(({ id }) => id)])),
    query.q,
    query,
  );
}
