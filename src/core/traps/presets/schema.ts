// The form of a preset, ours or a user's. docs/presets.md describes each field.
import { z } from 'zod';
import { patternProblemOf } from '../../url/linear-pattern.ts';

const MAX_PRESET_CHARS = 16_000;

const pattern = z
  .string()
  .max(1000)
  .superRefine((source, context) => {
    const problem = patternProblemOf(source);
    if (problem) context.addIssue(problem);
  });
const patterns = z.array(pattern).max(20);
const parameters = z.record(z.string().max(100), pattern);
const relativeUrl = z
  .string()
  .max(500)
  .regex(/^(?!\/|\w+:\/\/)/, "must be relative to the application's base, with no slash in front");

const rule = z.strictObject({
  is: z.enum(['page', 'list', 'page-or-list', 'skip']),
  path: pattern,
  required: parameters.optional(),
  optional: parameters.optional(),
  anyQuery: z.boolean().optional(),
});

export const presetSchema = z
  .strictObject({
    name: z.string().regex(/^[\w.-]{1,50}$/, 'must be 1 to 50 letters, digits, dots, - and _'),
    keeps: z.string().max(200).optional(),
    signs: z
      .strictObject({ generator: pattern, description: pattern, keywords: pattern, link: pattern })
      .partial()
      .optional(),
    base: z
      .string()
      .max(500)
      .regex(/^\/(?:[^?#]*\/)?$/, 'must be a path that begins and ends with a slash')
      .optional(),
    landmarks: patterns.optional(),
    pageLandmarks: patterns.optional(),
    trustsCanonical: z.boolean().optional(),
    rules: z.array(rule).min(1).max(50),
    entries: z
      .array(
        z.strictObject({
          url: relativeUrl,
          lists: z.string().max(100).optional(),
          fallback: z.strictObject({ url: relativeUrl, rule }).optional(),
        }),
      )
      .max(20)
      .optional(),
    companions: z
      .array(z.strictObject({ of: pattern, url: relativeUrl }))
      .max(20)
      .optional(),
  })
  .refine((preset) => JSON.stringify(preset).length <= MAX_PRESET_CHARS, `must be under ${MAX_PRESET_CHARS} characters`)
  .meta({ id: 'Preset' });

export type Preset = z.output<typeof presetSchema>;
export type Rule = z.output<typeof rule>;
