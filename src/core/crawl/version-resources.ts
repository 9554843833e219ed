import { z } from 'zod';

export const versionsSchema = z.object({
  versions: z.array(z.object({ version: z.int(), at: z.iso.datetime(), contentHash: z.string() })),
});
export type Versions = z.infer<typeof versionsSchema>;

export const diffSchema = z.object({
  from: z.int().nullable().describe('Null if no earlier version is kept, so that every line is new.'),
  to: z.int(),
  diff: z.string().describe('A unified diff of the Markdown. Empty if they are the same.'),
});
export type Diff = z.infer<typeof diffSchema>;
