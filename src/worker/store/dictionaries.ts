// One site's pages have nearly the same headers, so each row is deflated with a sample from its site as the dictionary.

import { hash } from 'node:crypto';
import type { Statement } from './database.ts';
import { type Database, forEachOf, statement } from './database.ts';

/** The dictionary that a site starts with, and the start of every other. Stored rows depend on every byte of it. */
const COMMON = Buffer.from(
  '"duplicateOf":"","redirectTo":"","detail":"It redirects to The server answered ","barren":true,"truncated":true,' +
    '"noindex":true,"visits":{"dueAt":,"signals":{"location":"","age":"","via":"","link":"<https://www.","expires":"",' +
    '"x-powered-by":"","x-cache":"","alt-svc":"h3=\\":443\\"; ma=86400","cf-cache-status":"DYNAMIC","cf-ray":"",' +
    '"content-security-policy":"default-src \'self\'; script-src \'unsafe-inline\' style-src img-src frame-ancestors ",' +
    '"referrer-policy":"strict-origin-when-cross-origin","x-frame-options":"SAMEORIGIN","x-xss-protection":"1; mode=block",' +
    '"strict-transport-security":"max-age=31536000; includeSubDomains","x-content-type-options":"nosniff",' +
    '{"referrer":"https://","fetchedAt":17,"response":{"status":200,"headers":{"accept-ranges":"bytes",' +
    '"cache-control":"public, private, no-cache, max-age=0, must-revalidate","connection":"keep-alive",' +
    '"content-encoding":"gzip","content-length":"","content-type":"text/html; charset=utf-8","date":" GMT","etag":"W/\\"",' +
    '"last-modified":" GMT","server":"nginx","transfer-encoding":"chunked","vary":"Accept-Encoding"}},' +
    '"stored":{"content":{"hash":"","fingerprint":"","bytes":,"type":"text/html","typeHeader":"text/html; charset=UTF-8",' +
    '"title":"","description":"","language":"en","canonical":"https://"},"body":{"pack":".p1","offset":,"length":},"at":17',
);
export const COMMON_DICTIONARY = 0;
const CACHE_BYTES = 4 * 1024 * 1024;

export type Dictionaries = Map<number, Buffer>;

/** By crawl and id. An id is a hash of the sample, so what is cached is never out of date. */
const cache = new Map<string, Buffer>();
let cachedBytes = 0;

function remember(crawl: string, id: number, sample: string): Buffer {
  const dictionary = Buffer.concat([COMMON, Buffer.from(sample)]);
  if (cachedBytes > CACHE_BYTES) {
    cache.clear();
    cachedBytes = 0;
  }
  cache.set(`${crawl} ${id}`, dictionary);
  cachedBytes += dictionary.length;
  return dictionary;
}

export async function readDictionaries(db: Database, crawl: string, ids: Iterable<number>): Promise<Dictionaries> {
  const found: Dictionaries = new Map([[COMMON_DICTIONARY, COMMON]]);
  const wanted = [...new Set(ids)].filter((id) => {
    const dictionary = cache.get(`${crawl} ${id}`);
    if (dictionary) found.set(id, dictionary);
    return !found.has(id);
  });
  const sql = 'SELECT id, sample FROM dictionaries WHERE crawl = ?1 AND id IN (SELECT value FROM json_each(?2))';
  for (const { id, sample } of await db.rows<{ id: number; sample: string }>(forEachOf(sql, crawl, wanted)))
    found.set(id, remember(crawl, id, sample));
  return found;
}

export function newDictionary(crawl: string, sample: string): { id: number; dictionary: Buffer; save: Statement } {
  const id = hash('sha256', sample, 'buffer').readUIntBE(0, 6) + 1;
  const save = statement('INSERT OR IGNORE INTO dictionaries VALUES (?, ?, ?)', crawl, id, sample);
  return { id, dictionary: remember(crawl, id, sample), save };
}
