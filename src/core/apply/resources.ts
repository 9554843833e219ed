// What POST /v1/apply takes and answers.

import { z } from 'zod';
import { createSchema } from '../crawl/options.ts';
import { crawlSchema } from '../crawl/resources.ts';

export const MAX_APPLIED_CRAWLS = 100;

export type Path = (string | number)[];

export const settingsSchema = createSchema.omit({ name: true });

export const applySchema = z.strictObject({
  crawls: z.record(z.string(), settingsSchema).describe('By name. An option that is left out has its default.'),
  fromVariables: z
    .array(z.array(z.union([z.string(), z.int()])))
    .optional()
    .describe(
      'Paths into crawls, such as ["handbook", "seeds", 0], of text that no answer to this or a later apply may quote. ' +
        'There, text may stand for a number or a boolean.',
    ),
});
export type ApplyRequest = z.input<typeof applySchema>;

const differenceSchema = z.object({
  key: z.string(),
  type: z
    .enum(['added', 'changed', 'removed', 'replaced'])
    .describe('replaced is a secret that this token may not compare, and so writes again.'),
  old: z.unknown().optional().describe('Like new, left out for a secret and for what came from a variable.'),
  new: z.unknown().optional(),
  count: z.int().optional().describe('Of seeds, of which old and new list only the first few.'),
});
export type Difference = z.infer<typeof differenceSchema>;

export const applyResultSchema = z.object({
  dryRun: z.boolean(),
  crawls: z.array(
    z.object({
      name: z.string(),
      id: z.string().nullable().describe('Null for a crawl that a dry run would start.'),
      status: crawlSchema.shape.status.nullable(),
      action: z.enum(['created', 'changed', 'unchanged']),
      changes: z.array(differenceSchema),
    }),
  ),
  others: z.array(z.string()).describe('The names of crawls that the request lacks. They are left alone.'),
});
export type ApplyResult = z.infer<typeof applyResultSchema>;
