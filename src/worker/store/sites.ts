import type { LeaseRange } from '../../core/crawl/messages.ts';
import type { ShapeTally, SiteRecord } from '../../core/crawl/site-records.ts';
import { summarize } from '../../core/crawl/site-records.ts';
import { SITEMAP_SHAPE } from '../../core/crawl/url-records.ts';
import { type Database, forEachOf, type Statement, statement } from './database.ts';

const ACTIVE_SITES_COMPARED = 10_000;

async function read(db: Database, statements: Statement | Statement[]): Promise<SiteRecord[]> {
  return (await db.rows<{ record: string }>(statements)).map(({ record }) => JSON.parse(record) as SiteRecord);
}

export function readSites(db: Database, crawl: string, names: string[]): Promise<SiteRecord[]> {
  return read(
    db,
    forEachOf('SELECT record FROM sites WHERE crawl = ?1 AND site IN (SELECT value FROM json_each(?2))', crawl, names),
  );
}

/** Sites with URLs waiting and none in hand, those that deserve budget most coming first. */
export function readIdleSitesWithWork(db: Database, crawl: string, limit: number): Promise<SiteRecord[]> {
  const sql = `SELECT record FROM sites INDEXED BY sites_hungry
    WHERE crawl = ? AND waiting > 0 AND leased = 0 ORDER BY tier, least_spent LIMIT ?`;
  return read(db, statement(sql, crawl, limit));
}

export function readFirstSites(db: Database, crawl: string, limit: number): Promise<SiteRecord[]> {
  return read(db, statement('SELECT record FROM sites WHERE crawl = ? ORDER BY site LIMIT ?', crawl, limit));
}

/** Those at work first, then those that wait, then the rest. */
export async function readBusiestSites(db: Database, crawl: string, limit: number): Promise<SiteRecord[]> {
  // Only its object knows that a host fails. It reports nothing while it retries, so the longest silent are taken.
  const active = `SELECT record
    FROM (SELECT record FROM sites INDEXED BY sites_active WHERE crawl = ? AND leased > 0 LIMIT ${ACTIVE_SITES_COMPARED})
    ORDER BY record->>'savedAt' LIMIT ?`;
  const groups = await Promise.all([
    read(db, statement(active, crawl, limit)),
    readIdleSitesWithWork(db, crawl, limit),
    readFirstSites(db, crawl, limit),
  ]);
  const queuedOf = (site: SiteRecord): number => summarize(site).waiting + summarize(site).leased;
  const sorted = groups.flatMap((sites) => sites.sort((a, b) => queuedOf(b) - queuedOf(a)));
  return [...new Map(sorted.map((site) => [site.site, site])).values()].slice(0, limit);
}

export type ShapeRow = { site: string; shape: string; tally: ShapeTally };

/** The shapes with the most URLs, requested or skipped: a trap that was left early belongs near the top. */
export async function readShapes(db: Database, crawl: string, site: string | null, limit: number): Promise<ShapeRow[]> {
  const sql = `SELECT site, s.key AS shape, s.value AS tally FROM sites, json_each(record, '$.shapes') s
    WHERE crawl = ?1 AND ${site === null ? '?2 IS NULL' : 'site = ?2'} AND s.key != ?3
    ORDER BY (s.value->>'fetched') + (s.value->>'skipped') DESC, site, shape LIMIT ?4`;
  const rows = await db.rows<Record<keyof ShapeRow, string>>(statement(sql, crawl, site, SITEMAP_SHAPE, limit));
  return rows.map((row) => ({ ...row, tally: JSON.parse(row.tally) as ShapeTally }));
}

/** For each tier, the least budget taken by a shape with work under way on any site but `except`. */
export function readRivals(db: Database, crawl: string, except: string[]): Promise<{ tier: number; spent: number }[]> {
  const sql = `SELECT tier, min(least_spent) AS spent FROM sites INDEXED BY sites_active
    WHERE crawl = ? AND leased > 0 AND site NOT IN (SELECT value FROM json_each(?)) GROUP BY tier`;
  return db.rows(statement(sql, crawl, JSON.stringify(except)));
}

export function readLeaseRanges(db: Database, crawl: string): Promise<LeaseRange[]> {
  const sql = `SELECT site, record->>'object' AS object, record->>'floor' AS floor, record->>'nextLease' AS nextLease
    FROM sites INDEXED BY sites_active WHERE crawl = ? AND leased > 0`;
  return db.rows(statement(sql, crawl));
}

/** A site's queued URLs over all crawls that have work to do, and the object that holds them. */
export async function readSiteLoad(db: Database, site: string): Promise<{ queued: number; object: string | null }> {
  const sql = `SELECT coalesce(sum(coalesce(sites.record->>'queued', waiting + leased)), 0) AS queued, max(sites.record->>'object') AS object
    FROM crawls CROSS JOIN sites ON sites.crawl = crawls.id AND sites.site = ?
    WHERE crawls.wake_at IS NOT NULL AND crawls.status != 'deleted'`;
  const [row] = await db.rows<{ queued: number; object: string | null }>(statement(sql, site));
  return row ?? { queued: 0, object: null };
}

/**
 * `wasActive` names the sites that D1 lists as having leases. For one that still has, `leased` keeps its old number:
 * queries ask only whether it is 0, and setting it would rewrite an index entry, which is a billed row.
 */
export function saveSites(
  crawl: string,
  sites: SiteRecord[],
  wasActive: Set<string>,
): { statements: Statement[]; rows: number } {
  const [whole, active]: [unknown[], unknown[]] = [[], []];
  let rows = sites.length;
  const savedAt = Date.now();
  for (const site of sites) {
    const { waiting, leased, tier, leastSpent } = summarize(site);
    const isStillActive = leased > 0 && wasActive.has(site.site);
    (isStillActive ? active : whole).push([
      site.site,
      waiting,
      leased,
      tier,
      leastSpent,
      { ...site, queued: waiting + leased, savedAt },
    ]);
    if (!isStillActive && waiting + leased > 0) rows++;
  }
  const into =
    'INTO sites SELECT ?1, value->>0, value->>1, value->>2, value->>3, value->>4, value->5 FROM json_each(?2)';
  const replace = `INSERT OR REPLACE ${into}`;
  const update = `INSERT ${into} WHERE true
    ON CONFLICT DO UPDATE SET waiting = excluded.waiting, tier = excluded.tier, least_spent = excluded.least_spent, record = excluded.record`;
  return { statements: [...forEachOf(replace, crawl, whole), ...forEachOf(update, crawl, active)], rows };
}

export async function deleteSites(db: Database, crawl: string, names: string[]): Promise<void> {
  await db.batch(
    forEachOf('DELETE FROM sites WHERE crawl = ?1 AND site IN (SELECT value FROM json_each(?2))', crawl, names),
  );
}
