import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { z } from 'zod';
import { decode } from '../../core/body/charset.ts';
import { invalid, messageOf, RequestError } from '../../core/crawl/errors.ts';
import { seedSchema } from '../../core/crawl/options.ts';
import { countValues, MAX_OPTION_VALUES, requireModestJson } from './json-limits.ts';

const MIB = 1024 * 1024;
const MAX_SEED_REQUEST_BYTES = 16 * MIB;
const MAX_REQUEST_BYTES = 2 * MIB;
const SEED_ROUTE = /^POST \/v1\/(?:apply|crawls(?:\/[^/]+\/seeds)?)$/;
export const MAX_KEY_CHARS = 255;
const ISSUES_SHOWN = 5;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

export const isJsonObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function sentenceOf(issue: z.core.$ZodIssue): string {
  // A preset that is an object is told what is wrong inside it.
  const [inner] = (issue.code === 'invalid_union' && issue.path[0] === 'preset' && issue.errors[1]) || [];
  if (inner && !(inner.code === 'invalid_type' && inner.path.length === 0))
    return sentenceOf({ ...inner, path: [...issue.path, ...inner.path] });
  const at = issue.path[0] === 'destination' ? 1 : 0;
  const [option, name] = issue.path.slice(at);
  // A name that is no name is usually a whole header, with its secret.
  if (option === 'headers' && typeof name === 'string' && !HEADER_NAME.test(name))
    return `${issue.path.slice(0, at + 1).join('.')}: one has a name with a space or another character that header names cannot hold`;
  const field = z.core.toDotPath(issue.path).slice(0, 100);
  if (issue.code === 'invalid_type' && issue.expected === 'int')
    return `${field}: must be a whole number. A dot is read as a decimal point, not as a thousands separator`;
  if (issue.code !== 'unrecognized_keys') return `${field || 'body'}: ${issue.message}`;
  const names = issue.keys.slice(0, ISSUES_SHOWN).map((key) => (field ? `${field}.` : '') + key.slice(0, 100));
  return `${names.join(', ')}: not an option that this request takes`;
}

/** Zod describes every wrong entry of a list, at a kilobyte each, so it is never shown many of them. */
function withFewFaults(value: unknown): unknown {
  if (!isJsonObject(value)) return value;
  const { seeds, ...options } = value;
  let room = MAX_OPTION_VALUES;
  for (const [name, option] of Object.entries(options)) {
    room -= countValues(option);
    if (room < 0) invalid(`${name.slice(0, 100)}: the options hold more than ${MAX_OPTION_VALUES} values`);
  }
  if (!Array.isArray(seeds)) return value;
  const firstWrong = seeds.findIndex((seed) => typeof seed !== 'string' && !seedSchema.safeParse(seed).success);
  return firstWrong < 0 ? value : { ...options, seeds: seeds.slice(0, firstWrong + ISSUES_SHOWN) };
}

export function parse<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  describe = sentenceOf,
): z.output<Schema> {
  const result = schema.safeParse(withFewFaults(value));
  return result.success ? result.data : invalid(result.error.issues.slice(0, ISSUES_SHOWN).map(describe).join('; '));
}

export const limitBody: MiddlewareHandler = (c, next) => {
  const maxSize = SEED_ROUTE.test(`${c.req.method} ${c.req.path}`) ? MAX_SEED_REQUEST_BYTES : MAX_REQUEST_BYTES;
  const onError = (): never => {
    throw new RequestError('too-large', `The body of this request may be ${maxSize / MIB} MiB at most.`);
  };
  return bodyLimit({ maxSize, onError })(c, next);
};

export function parseJson(text: string, field: string): unknown {
  requireModestJson(text, field);
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser quotes the text around the fault, which may be a secret.
    return invalid(`${field}: not valid JSON (${messageOf(error).replace(/, (\.\.\.)?".*$/s, '')})`);
  }
}

export async function readJson(request: Request): Promise<unknown> {
  return parseJson(decode(new Uint8Array(await request.arrayBuffer()), 'utf-8'), 'body');
}

export function idempotencyKeyOf(request: Request, header: string): string | null {
  const key = request.headers.get(header) || null;
  return key && key.length > MAX_KEY_CHARS ? invalid(`${header}: longer than ${MAX_KEY_CHARS} characters`) : key;
}
