import { z } from 'zod';
import { decode } from '../../core/body/charset.ts';
import { invalid, RequestError } from '../../core/crawl/errors.ts';
import type { Options } from '../../core/crawl/options.ts';
import { type createSchema, optionsSchema, seedSchema, type seedsSchema } from '../../core/crawl/options.ts';
import { requireFewSeeds } from '../../core/crawl/seeds.ts';
import { AMBIGUOUS_NUMBER, looksLikeThousands } from '../../core/crawl/typed-numbers.ts';
import { readSeedFile } from '../../core/seeds/read-seed-file.ts';
import type { CrawlRequest } from '../operations/seeds.ts';
import { isJsonObject, parse, parseJson } from './input.ts';

type Schema = typeof createSchema | typeof seedsSchema;
type Given = [name: string, value: unknown];

/** Cloudflare's logs hide the value of a header that has "secret" in its name. */
const OPTIONS_HEADER = 'Edgecrawl-Secret-Options';
const LOGGED_OPTIONS_HEADER = 'Edgecrawl-Options';
const FILE_TYPES = ['text/plain', 'text/csv', 'text/tab-separated-values'];
const FORM_TYPE = 'application/x-www-form-urlencoded';
const SEND_AS = `Send it as the whole body, with curl --data-binary @FILE and a Content-Type of ${FILE_TYPES.join(', ')}.`;
const OPTION_SCHEMAS = new Map<string, z.ZodType>(Object.entries(optionsSchema.shape));

const fileSchema = z
  .string()
  .describe(
    'A seed file: a URL a line, or a table. Scalar options go in the query, with more seeds as repeated `seed`. ' +
      `Other options go as a JSON object in the ${OPTIONS_HEADER} header.`,
  );

export const seedBodies = (schema: Schema): Record<string, z.ZodType> => ({
  'application/json': schema,
  ...Object.fromEntries(FILE_TYPES.map((type) => [type, fileSchema])),
});

function fromJson(text: string, field: string): Given[] {
  const value = parseJson(text, field);
  return isJsonObject(value) ? Object.entries(value) : invalid(`${field}: must be a JSON object`);
}

/** Text that does not fit the option's type is left as it is, for the schema to refuse by name. */
function typed(name: string, text: string): unknown {
  const declared = OPTION_SCHEMAS.get(name);
  const schema = declared instanceof z.ZodNullable ? declared.unwrap() : declared;
  if (!schema || schema instanceof z.ZodString || schema instanceof z.ZodEnum) return text;
  if (text === 'null') return null;
  // A program may print a duration with three decimals, but not a count.
  if (schema instanceof z.ZodNumber && schema.format === 'safeint' && looksLikeThousands(text))
    invalid(`${name}: ${AMBIGUOUS_NUMBER}`);
  if (schema instanceof z.ZodNumber) return text.trim() === '' || Number.isNaN(Number(text)) ? text : Number(text);
  if (schema instanceof z.ZodBoolean) return z.stringbool().safeParse(text).data ?? text;
  return invalid(`${name}: not a scalar, so it goes in the JSON of the ${OPTIONS_HEADER} header`);
}

function besideBody(request: Request): Given[] {
  const inHeaders = [OPTIONS_HEADER, LOGGED_OPTIONS_HEADER].flatMap((name) => {
    const header = request.headers.get(name);
    return header ? fromJson(header, name) : [];
  });
  const inQuery = [...new URL(request.url).searchParams].flatMap(([name, text]): Given[] => {
    if (name === 'secretOptions')
      return request.headers.has(OPTIONS_HEADER) ? [] : invalid(`${name}: the ${OPTIONS_HEADER} header did not arrive`);
    if (name === 'options') return fromJson(text, name);
    return [name === 'seed' || name === 'seeds' ? ['seeds', [text]] : [name, typed(name, text)]];
  });
  return [...inQuery, ...inHeaders];
}

/** Seeds add up. Any other option may be given once. */
function merge(given: Given[]): Record<string, unknown> {
  const merged = new Map<string, unknown>();
  for (const [name, value] of given) {
    const earlier = merged.get(name);
    const addsUp = name === 'seeds' && Array.isArray(earlier) && Array.isArray(value);
    if (merged.has(name) && !addsUp) invalid(`${name.slice(0, 100)}: given more than once`);
    merged.set(name, addsUp ? earlier.concat(value) : value);
  }
  const seeds = merged.get('seeds');
  if (Array.isArray(seeds)) requireFewSeeds(seeds.length);
  return Object.fromEntries(merged);
}

function requestOf(schema: z.ZodType<Partial<Options> & Pick<CrawlRequest, 'seeds'>>, entries: Given[]): CrawlRequest {
  const merged = merge(entries);
  const { seeds, ...options } = parse(schema, merged);
  return { options, given: { ...merged, seeds: undefined }, seeds };
}

/** Tools label a body carelessly, so any type but ours is judged by content. */
function isJson(type: string, bytes: Uint8Array): boolean {
  if (FILE_TYPES.includes(type)) return false;
  if (/[/+]json$/.test(type) || /^\s*\{/.test(new TextDecoder().decode(bytes.subarray(0, 1024)))) return true;
  if (type.startsWith('multipart/'))
    throw new RequestError('unsupported-type', `The seed file is in a form. ${SEND_AS}`);
  if (type === FORM_TYPE && bytes.length > 0 && !bytes.includes(0x0a) && !bytes.includes(0x0d)) {
    throw new RequestError('unsupported-type', `The seed file has no line breaks; curl -d removes them. ${SEND_AS}`);
  }
  return false;
}

export async function readSeedRequest(request: Request, schema: Schema): Promise<CrawlRequest> {
  const contentType = request.headers.get('content-type')?.toLowerCase() ?? '';
  const type = contentType.split(';', 1)[0]?.trim() ?? '';
  const bytes = new Uint8Array(await request.arrayBuffer());
  const given = besideBody(request);
  if (isJson(type, bytes)) {
    return requestOf(schema, [...given, ...fromJson(decode(bytes, 'utf-8'), 'body')]);
  }
  const besideFile = (schema as typeof createSchema).extend({ seeds: z.array(seedSchema).default([]) });
  const beside = requestOf(besideFile, given);
  const inFile = readSeedFile(bytes, { isTable: /csv|separated|excel/.test(type), contentType });
  return { ...beside, seeds: [...beside.seeds, ...inFile] };
}
