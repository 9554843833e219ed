// A URL's row as D1 holds it. A row of over 1,000 bytes takes a 4 KB overflow page, so once a URL has been requested,
// all of its record that no query looks at is deflated into `details`.

import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { isIndexable, WITHHELD_BY } from '../../core/crawl/indexable.ts';
import { readableOf } from '../../core/crawl/readable.ts';
import type { SiteRecord } from '../../core/crawl/site-records.ts';
import type { PageRecord, UrlRecord } from '../../core/crawl/url-records.ts';
import type { Statement } from './database.ts';
import { type Database, forEachOf } from './database.ts';
import type { Dictionaries } from './dictionaries.ts';
import { COMMON_DICTIONARY, newDictionary, readDictionaries } from './dictionaries.ts';

/** What a page's own hashes, title and description come to. More suggests that the dictionary fits badly. */
const USUAL_BYTES = 330;
const CHUNK_BYTES = 2048;
/** Most of deflating a row is setting up its tables, and small ones do as well. */
const MEMORY_LEVEL = 4;

export type UrlRow = Omit<UrlRecord, 'page'> & { page: string; dictionary: number | null; details: string };

export const URL_COLUMNS = `u.site, u.key, u.state, u.reason, u.tier, u.shape, u.depth, u.seq, u.lease, u.chores,
  u.due_at AS dueAt, u.round, u.page, u.dictionary, hex(u.details) AS details`;

/** For queries. A row that was last written by version 1 has these in `page`. */
export const HTTP_STATUS = `coalesce(status, page->>'$.response.status')`;
export const BODY_BYTES = `coalesce(bytes, page->>'$.stored.content.bytes')`;
const TEXT_TYPES = [
  'text/*',
  'application/*[/+]xml',
  'application/xml',
  'application/*json',
  'application/*script',
  'application/*[ao]ml',
];
/** The twin of `isIndexable`, whose answer a row holds once it has `details`. */
export const IS_INDEXABLE = `iif(details NOT NULL, page->>'indexable' NOT NULL,
  (${TEXT_TYPES.map((type) => `page->>'$.stored.content.type' GLOB '${type}'`).join(' OR ')}) IS 1
    AND page->>'$.stored.content.noindex' IS NULL AND page->>'duplicateOf' IS NULL
    AND coalesce(reason, '') NOT IN ('${Object.keys(WITHHELD_BY).join("', '")}'))`;
/** Of a seed: it is one only because another redirects to it. */
export const IS_LED = `(page->>'led' NOT NULL OR page->>'referrer' NOT NULL)`;
export const WAS_REQUESTED = `(details NOT NULL OR page->>'fetchedAt' NOT NULL)`;

export async function decodeUrls(db: Database, crawl: string, rows: UrlRow[]): Promise<UrlRecord[]> {
  const dictionaries = await readDictionaries(
    db,
    crawl,
    rows.flatMap(({ dictionary }) => dictionary ?? []),
  );
  return rows.flatMap(({ dictionary: id, details, ...row }) => {
    const {
      indexable: _indexable,
      led: _led,
      ...page
    } = JSON.parse(row.page) as PageRecord & { indexable?: 1; led?: 1 };
    // Version 1 did not note this, and a row that is ruled out is never written again.
    if (id === null)
      return {
        ...row,
        page:
          page.stored && row.reason && WITHHELD_BY[row.reason]
            ? { ...page, withheldBy: WITHHELD_BY[row.reason] }
            : page,
      };
    const dictionary = dictionaries.get(id);
    // Dictionaries go only with their crawl, which was then deleted between the two reads.
    if (!dictionary) return [];
    const json = inflateRawSync(Buffer.from(details, 'hex'), { dictionary, chunkSize: CHUNK_BYTES }).toString();
    return { ...row, page: Object.assign(JSON.parse(json) as PageRecord, page) };
  });
}

/** A dictionary outlives its page, so it holds none of the page's text. */
function sampleOf({ referrer, fetchedAt, response, stored }: PageRecord): string {
  const content = stored && { ...stored.content, title: '', description: '' };
  return JSON.stringify({ referrer, fetchedAt, response, stored: { ...stored, content } });
}

/** Turns rows into statements. It may give their sites new dictionaries, so the sites are saved after it. */
export class UrlEncoder {
  readonly #crawl: string;
  readonly #dictionaries: Dictionaries;
  readonly #values: unknown[][] = [];
  readonly newDictionaries: Statement[] = [];

  constructor(crawl: string, dictionaries: Dictionaries) {
    this.#crawl = crawl;
    this.#dictionaries = dictionaries;
  }

  add(row: UrlRecord, owner: SiteRecord): void {
    const { site, key, state, reason, tier, shape, depth, seq, lease, chores, dueAt, round, page } = row;
    const columns = [site, key, state, reason, tier, shape, depth, seq, lease, chores, dueAt, round];
    if (page.fetchedAt === undefined) {
      this.#values.push([...columns, page]);
      return;
    }
    const { url, seed, stray, missedRound, staysRefused, ...rest } = page;
    const id = owner.compression?.dictionary ?? COMMON_DICTIONARY;
    const dictionary = this.#dictionaries.get(id);
    const details = deflateRawSync(JSON.stringify(rest), {
      dictionary,
      chunkSize: CHUNK_BYTES,
      memLevel: MEMORY_LEVEL,
    });
    const queried = [
      {
        url,
        seed,
        stray,
        missedRound,
        staysRefused,
        indexable: isIndexable(page) ? 1 : undefined,
        led: seed && page.referrer ? 1 : undefined,
      },
      page.response?.status,
      page.stored && Math.max(page.stored.content.bytes, readableOf(page.stored).bytes),
    ];
    this.#values.push([...columns, ...queried, id, details.toString('hex')]);
    if (state === 'fetched' && details.length > USUAL_BYTES)
      this.#noteExcess(owner, page, details.length - USUAL_BYTES);
  }

  /** A site gets a new dictionary once it has wasted what one costs. That price doubles, in case none can help. */
  #noteExcess(site: SiteRecord, page: PageRecord, bytes: number): void {
    site.compression ??= { dictionary: COMMON_DICTIONARY, count: 0, excess: 0 };
    const { compression } = site;
    compression.excess += bytes;
    if (compression.excess < 4 * (USUAL_BYTES + bytes) * 2 ** compression.count) return;
    const { id, dictionary, save } = newDictionary(this.#crawl, sampleOf(page));
    this.#dictionaries.set(id, dictionary);
    this.newDictionaries.push(save);
    site.compression = { dictionary: id, count: compression.count + 1, excess: 0 };
  }

  statements(): Statement[] {
    const sql = `INSERT OR REPLACE INTO urls
        (crawl, site, key, state, reason, tier, shape, depth, seq, lease, chores, due_at, round, page, status, bytes, dictionary, details)
      SELECT ?1, value->>0, value->>1, value->>2, value->>3, value->>4, value->>5, value->>6, value->>7, value->>8,
        value->>9, value->>10, value->>11, value->12, value->>13, value->>14, value->>15, unhex(value->>16)
      FROM json_each(?2)`;
    return [...this.newDictionaries, ...forEachOf(sql, this.#crawl, this.#values)];
  }
}
