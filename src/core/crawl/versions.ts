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
