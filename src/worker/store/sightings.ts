// What tracked pages said when they were scraped.

import { requireKnownVersion } from '../../core/crawl/upgrade.ts';
import { compress, decompress } from './bodies.ts';
import { type Database, statement } from './database.ts';

const VERSION = 1;
const MOST_BYTES = 256 * 1024 * 1024;
const MOST_PACKED_CHARS = 500_000;
const ROW_BYTES = 200;
/** A job's results can be read again until its pages have been seen this many times more. */
const KEPT_A_PAGE = 5;

export interface Sighting {
  at: number;
  /** Null for a page that was gone. */
  digest: string | null;
  /** Absent if it was too long to keep. */
  markdown?: string;
}

const earlierThan = (key: string, at: number) =>
  statement('SELECT at, record FROM sightings WHERE key = ? AND at < ? ORDER BY at DESC LIMIT 1', key, at);

function encode({ digest, markdown = '' }: Sighting): string {
  const packed = Buffer.from(compress(Buffer.from(markdown))).toString('base64');
  return JSON.stringify({ v: VERSION, digest, packed: packed.length > MOST_PACKED_CHARS ? undefined : packed });
}

function decode({ at, record }: { at: number; record: string }): Sighting {
  const { v, digest, packed } = JSON.parse(record) as { v: number; digest: string | null; packed?: string };
  requireKnownVersion('A tracked page', v, VERSION);
  return { at, digest, markdown: packed && Buffer.from(decompress(Buffer.from(packed, 'base64'))).toString() };
}

export async function forgetSightings(db: Database, key: string): Promise<void> {
  await db.batch([statement('DELETE FROM sightings WHERE key = ?', key)]);
}

/** Answers the sighting before this one. Noting it again changes nothing, and a page first seen as gone is not noted. */
export async function noteSighting(db: Database, key: string, sighting: Sighting): Promise<Sighting | null> {
  const record = encode(sighting);
  const insert = `INSERT OR IGNORE INTO sightings SELECT coalesce((SELECT max(place) FROM sightings), 0) + ?4, ?1, ?2, ?3
    WHERE ?5 OR EXISTS (SELECT 1 FROM sightings WHERE key = ?1)`;
  const trim = `DELETE FROM sightings WHERE key = ?1
    AND at < (SELECT at FROM sightings WHERE key = ?1 ORDER BY at DESC LIMIT 1 OFFSET ?2)`;
  const [[before] = []] = await db.batch<{ at: number; record: string }>([
    earlierThan(key, sighting.at),
    statement(insert, key, sighting.at, record, record.length + ROW_BYTES, Number(sighting.digest !== null)),
    statement(trim, key, KEPT_A_PAGE - 1),
    statement('DELETE FROM sightings WHERE place < (SELECT max(place) FROM sightings) - ?', MOST_BYTES),
  ]);
  return before ? decode(before) : null;
}
