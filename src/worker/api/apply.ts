import { z } from 'zod';
import type { Path } from '../../core/apply/resources.ts';
import { applyResultSchema, applySchema, MAX_APPLIED_CRAWLS, settingsSchema } from '../../core/apply/resources.ts';
import { inCrawl, keyOf, NOT_QUOTED, readScalars, type Settings } from '../../core/apply/settings.ts';
import { invalid, RequestError } from '../../core/crawl/errors.ts';
import { MAX_SEEDS, optionsSchema } from '../../core/crawl/options.ts';
import { sum } from '../../core/crawl/slices.ts';
import { applySettings } from '../operations/apply/apply.ts';
import { isJsonObject, parse, readJson, sentenceOf } from './input.ts';
import { type App, route } from './route.ts';

const isPath = (value: unknown): value is Path =>
  Array.isArray(value) && value.every((part) => typeof part === 'string' || typeof part === 'number');

const nameSchema = optionsSchema.pick({ name: true });

function settingsOf(name: string, table: unknown, fromVariables: Path[]): Settings {
  parse(nameSchema, { name });
  if (!isJsonObject(table)) invalid('It must be a table of seeds and options.');
  if (table.seeds === undefined) invalid('seeds: is missing. It takes a list of URLs');
  readScalars(settingsSchema, table, fromVariables);
  const withVariables = new Set<unknown>(fromVariables.map(([option]) => option));
  // What is wrong with a selector, a schedule or a preset's pattern is said in words that quote it.
  const discreetly = (issue: z.core.$ZodIssue): string => {
    const [option] = issue.path;
    const mayQuote = option === 'preset' || (issue.code === 'custom' && !/^(must|may|is) /.test(issue.message));
    return mayQuote && withVariables.has(option) ? `${keyOf(issue.path as Path)}: ${NOT_QUOTED}` : sentenceOf(issue);
  };
  const { seeds, ...options } = parse(settingsSchema, table, discreetly);
  return { name, options, seeds, fromVariables };
}

/** Each crawl is read by itself, under the limits of a request that starts one. */
function readSettings(body: unknown): Settings[] {
  const { crawls, fromVariables = [], ...rest } = isJsonObject(body) ? body : invalid('body: must be a JSON object');
  parse(z.strictObject({}), rest);
  if (!isJsonObject(crawls)) invalid('crawls: must hold a table for each crawl, under its name');
  if (!Array.isArray(fromVariables) || !fromVariables.every(isPath)) invalid('fromVariables: must be a list of paths');
  if (Object.keys(crawls).length > MAX_APPLIED_CRAWLS)
    throw new RequestError('too-large', `crawls: at most ${MAX_APPLIED_CRAWLS} can be applied at once. Split them up.`);
  const all = Object.entries(crawls).map(([name, table]) => {
    const own = fromVariables.flatMap(([crawl, ...path]) => (crawl === name ? [path] : []));
    try {
      return settingsOf(name, table, own);
    } catch (error) {
      return inCrawl(name, error);
    }
  });
  if (sum(all.map(({ seeds }) => seeds.length)) > MAX_SEEDS)
    throw new RequestError('too-large', `crawls: at most ${MAX_SEEDS} seeds can be applied at once.`);
  return all;
}

export function addApplyRoute(app: App): void {
  route(
    app,
    {
      method: 'post',
      path: '/v1/apply',
      // The token must be one that may write each of the crawls named.
      need: 'any',
      summary: 'Make named crawls agree with these settings',
      query: z.strictObject({ dryRun: z.stringbool().optional().describe('Only say what would change.') }),
      body: { 'application/json': applySchema },
      answer: applyResultSchema,
    },
    async ({ caller, request, query: { dryRun = false } }) => {
      const credential = request.headers.get('authorization') ?? '';
      return applySettings(caller, readSettings(await readJson(request)), { dryRun, credential });
    },
  );
}
