import { z } from 'zod';
import type { Content, StoredBody } from './messages.ts';
import type { Stored } from './url-records.ts';

/** One of a page's contents. It has no `body` if its pack was lost. */
export interface Version {
  key: string;
  version: number;
  at: number;
  content: Pick<Content, 'hash' | 'bytes' | 'type' | 'typeHeader' | 'base'>;
  body?: StoredBody;
}

export function asVersion(key: string, version: number, { content, body, at, since = at }: Stored): Version {
  const { hash, bytes, type, typeHeader, base } = content;
  return { key, version, at: since, body, content: { hash, bytes, type, typeHeader, base } };
}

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
