import { z } from 'zod';
import { RequestError } from '../../core/crawl/errors.ts';
import { searchHitSchema } from '../../core/crawl/resources.ts';
import { openIndex, searchDocuments } from '../store/search.ts';
import { limitSchema } from './input.ts';
import { type App, crawlOf, route } from './route.ts';

export function addSearchRoutes(app: App): void {
  const query = z.strictObject({
    q: z.string().describe('Any text. Every word must occur, and words in double quotes together.'),
    limit: limitSchema(20, 200),
    offset: z.coerce.number().int().min(0).default(0),
  });
  const answer = z.object({ results: z.array(searchHitSchema) });
  route(
    app,
    { method: 'get', path: '/v1/crawls/{id}/search', summary: 'Search the main content, best first', query, answer },
    async (call) => {
      const { id, options } = await crawlOf(call);
      if (!options.search)
        throw new RequestError(
          'conflict',
          'search: this crawl has no index. Set "search": true, when it is made or by PATCH.',
        );
      return { results: await searchDocuments(await openIndex(call.context.env.SEARCH), id, call.query.q, call.query) };
    },
  );
}
