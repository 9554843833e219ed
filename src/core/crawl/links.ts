import { z } from 'zod';

export const linksSchema = z.object({
  links: z.array(
    z.object({
      url: z.string(),
      linkedAs: z.string().describe('The URL that the page links to, which may redirect to the one asked about'),
    }),
  ),
  hasMore: z.boolean().describe('Other pages may link to it too'),
});
export type Links = z.infer<typeof linksSchema>;
