// Trying `content` and `fields` on a stored page.
import { z } from 'zod';
import { patchSchema } from './options.ts';

export const previewRequestSchema = patchSchema
  .pick({ content: true, fields: true })
  .extend({ url: z.string().min(1) })
  .describe("An option that is left out is the crawl's own.");
export type PreviewRequest = z.input<typeof previewRequestSchema>;

export const previewSchema = z.object({
  url: z.string().describe('The page that was read.'),
  markdown: z.string().nullable().describe('Null if it has no text.'),
  fields: z.record(z.string(), z.unknown()),
});
export type Preview = z.infer<typeof previewSchema>;
