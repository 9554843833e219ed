import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { z } from 'zod';
import { messageOf, RequestError } from '../../core/crawl/errors.ts';

const MIB = 1024 * 1024;
const MAX_SEED_REQUEST_BYTES = 16 * MIB;
const MAX_REQUEST_BYTES = 2 * MIB;
const SEED_ROUTE = /^POST \/v1\/crawls(?:\/[^/]+\/seeds)?$/;
const ISSUES_SHOWN = 5;

export function invalid(message: string): never {
  throw new RequestError('invalid-request', message);
}

function sentenceOf(issue: z.core.$ZodIssue): string {
  const field = z.core.toDotPath(issue.path).slice(0, 100);
  if (issue.code !== 'unrecognized_keys') return `${field || 'body'}: ${issue.message}`;
  const names = issue.keys.slice(0, ISSUES_SHOWN).map((key) => (field ? `${field}.` : '') + key.slice(0, 100));
  return `${names.join(', ')}: not an option that this request takes`;
}

export function parse<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value);
  return result.success ? result.data : invalid(result.error.issues.slice(0, ISSUES_SHOWN).map(sentenceOf).join('; '));
}

export const limitBody: MiddlewareHandler = (c, next) => {
  const maxSize = SEED_ROUTE.test(`${c.req.method} ${c.req.path}`) ? MAX_SEED_REQUEST_BYTES : MAX_REQUEST_BYTES;
  const onError = (): never => {
    throw new RequestError('too-large', `The body of this request may be ${maxSize / MIB} MiB at most.`);
  };
  return bodyLimit({ maxSize, onError })(c, next);
};

export function parseJson(text: string, field: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser quotes the text around the fault, which may be a secret.
    return invalid(`${field}: not valid JSON (${messageOf(error).replace(/, (\.\.\.)?".*$/s, '')})`);
  }
}

export async function readJson(request: Request): Promise<unknown> {
  return parseJson(new TextDecoder().decode(await request.arrayBuffer()), 'body');
}

export const limitSchema = (fallback: number, most = 1000) =>
  z.coerce.number().int().min(1).max(most).default(fallback);

export const encodeCursor = (value: unknown): string => Buffer.from(JSON.stringify(value)).toString('base64url');

export function decodeCursor<Schema extends z.ZodType>(
  schema: Schema,
  cursor: string | undefined,
): z.output<Schema> | null {
  if (!cursor) return null;
  try {
    return schema.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch {
    return invalid('cursor: not a cursor that this route gave out');
  }
}
