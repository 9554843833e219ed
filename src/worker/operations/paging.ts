import { z } from 'zod';
import { invalid } from '../../core/crawl/errors.ts';

/** One may hold a URL. */
const MAX_CURSOR_CHARS = 16_384;

export const limitSchema = (fallback: number, most = 1000) =>
  z.coerce.number().int().min(1).max(most).default(fallback);

export const encodeCursor = (value: unknown): string => Buffer.from(JSON.stringify(value)).toString('base64url');

export function decodeCursor<Schema extends z.ZodType>(
  schema: Schema,
  cursor: string | undefined,
): z.output<Schema> | null {
  if (!cursor) return null;
  try {
    return schema.parse(JSON.parse(Buffer.from(cursor.slice(0, MAX_CURSOR_CHARS), 'base64url').toString()));
  } catch {
    return invalid('cursor: not a cursor that this route gave out');
  }
}
