// What /explain answers: a page, and how the crawl came to it.
import { z } from 'zod';
import { actionSchema } from './actions.ts';
import { pageSchema } from './resources.ts';

const stepSchema = z.object({
  url: z.string(),
  via: z
    .enum(['seed', 'link', 'redirect', 'sitemap', 'sitemap-entry'])
    .describe('How the step before leads here. `sitemap` marks a sitemap, and `sitemap-entry` a page that one lists.'),
});
export type ChainStep = z.infer<typeof stepSchema>;

export const explanationSchema = pageSchema
  .extend({
    advice: z.string().nullable().describe('What to do to get this URL, naming the option. Null if it needs nothing.'),
    actions: z.array(actionSchema).describe('Ways to follow the advice. Any one of them will do.'),
    chain: z
      .array(stepSchema)
      .describe(
        'From the seed to this URL, or the last 100 steps of a longer way. Empty if the crawl keeps no row for it.',
      ),
  })
  .meta({ id: 'Explanation' });
export type Explanation = z.infer<typeof explanationSchema>;
