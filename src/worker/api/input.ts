import { z } from 'zod';
import { invalid, messageOf, RequestError } from '../../core/crawl/errors.ts';

const MIB = 1024 * 1024;
export const MAX_SEED_REQUEST_BYTES = 16 * MIB;
const MAX_REQUEST_BYTES = 2 * MIB;
const ISSUES_SHOWN = 5;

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

export async function readBytes(request: Request, limit: number): Promise<Uint8Array> {
  const refuse = (): never => {
    throw new RequestError('too-large', `The body of this request may be ${limit / MIB} MiB at most.`);
  };
  if (Number(request.headers.get('content-length')) > limit) refuse();
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of request.body ?? []) {
    size += chunk.length;
    if (size > limit) refuse();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function parseJson(text: string, field: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser quotes the text around the fault, which may be a secret.
    return invalid(`${field}: not valid JSON (${messageOf(error).replace(/, (\.\.\.)?".*$/s, '')})`);
  }
}

export async function readJson(request: Request, limit = MAX_REQUEST_BYTES): Promise<unknown> {
  return parseJson(new TextDecoder().decode(await readBytes(request, limit)), 'body');
}
