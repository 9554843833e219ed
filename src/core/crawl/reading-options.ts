// The options that say how stored pages are read.
import { z } from 'zod';
import { DEFAULT_CHUNK_CHARS, MAX_CHUNK_CHARS, MIN_CHUNK_CHARS } from '../extract/chunk-sizes.ts';
import { type Fields, MAX_SELECTOR_CHARS, selectorProblemOf } from '../extract/selectors.ts';

const MAX_RULE_SELECTORS = 50;
const MAX_FIELDS = 100;
const MAX_NAME_CHARS = 100;

export const selector = z
  .string()
  .superRefine((css, context) => {
    const problem = selectorProblemOf(css);
    const shown = css.length > MAX_SELECTOR_CHARS ? `${css.slice(0, 60)}…` : css;
    if (problem)
      context.addIssue({
        code: 'custom',
        message: `"${shown}" is not a usable CSS selector: ${problem}`,
        continue: true,
      });
  })
  .describe(`A CSS selector of up to ${MAX_SELECTOR_CHARS} characters.`);

const selectors = z.array(selector).max(MAX_RULE_SELECTORS);

export const contentSchema = z.strictObject({
  only: selectors.optional().describe('Matches are the main content. With none, it is picked as usual.'),
  without: selectors.optional().describe('Matches are removed first.'),
});

const leaf = z.strictObject({
  css: selector,
  attribute: z.string().min(1).max(MAX_NAME_CHARS).optional().describe('Read this attribute, and not the text.'),
  all: z.boolean().optional().describe('Give a list of every match, and not the first.'),
});

const FIELD_SHAPE = 'must be a CSS selector or {css, attribute?, all?, fields?}, with fields at most 3 levels deep';

const named = <Field extends z.ZodType>(field: Field) =>
  z.record(z.string().min(1).max(MAX_NAME_CHARS), z.union([selector, field], { error: FIELD_SHAPE }));

const holding = <Inner extends z.ZodType>(inner: Inner) =>
  leaf
    .extend({ fields: inner.optional().describe('Read these inside each match.') })
    .refine(
      (field: { attribute?: unknown; fields?: unknown }) => !(field.attribute && field.fields),
      'takes attribute or fields, not both',
    );

const countOf = (fields: Fields): number =>
  Object.values(fields).reduce(
    (count, field) => count + 1 + (typeof field === 'string' ? 0 : countOf(field.fields ?? {})),
    0,
  );

// Written out level by level, since a schema that holds itself has no end in the OpenAPI description.
export const fieldsSchema = named(holding(named(holding(named(leaf))))).refine(
  (fields) => countOf(fields) <= MAX_FIELDS,
  `must have at most ${MAX_FIELDS} fields, with the nested ones`,
);

export const maxCharsSchema = z.coerce
  .number()
  .int()
  .min(MIN_CHUNK_CHARS)
  .max(MAX_CHUNK_CHARS)
  .default(DEFAULT_CHUNK_CHARS)
  .describe('Of a chunk.');

export const chunkSchema = z.object({
  id: z.string().describe('Changes only when the chunk does.'),
  url: z.string().describe("The page's URL, with the section's anchor if it has one."),
  headings: z.array(z.string()).describe('The headings that it is under, outermost first.'),
  markdown: z.string(),
});
export type Chunk = z.infer<typeof chunkSchema>;
