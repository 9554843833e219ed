import type { Content, StoredBody } from './messages.ts';
import type { Described } from './readable.ts';
import type { Stored } from './url-records.ts';

/** One of a page's contents. It has no `body` if its pack was lost. */
export interface Version {
  key: string;
  version: number;
  at: number;
  content: Described & Pick<Content, 'hash'>;
  body?: StoredBody;
}

export function asVersion(key: string, version: number, { content, body, at, since = at }: Stored): Version {
  const { hash, bytes, type, typeHeader, base, derived } = content;
  return { key, version, at: since, body, content: { hash, bytes, type, typeHeader, base, derived } };
}
