// A page's contents, present and past.

import { z } from 'zod';
import { unifiedDiff } from '../../core/changes/diff.ts';
import { invalid, notKnown, RequestError } from '../../core/crawl/errors.ts';
import type { Described, PartOf } from '../../core/crawl/readable.ts';
import { readableOf } from '../../core/crawl/readable.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import type { UrlRecord } from '../../core/crawl/url-records.ts';
import { storedPageOf, versionOf } from '../../core/crawl/url-records.ts';
import type { Diff, Versions } from '../../core/crawl/version-resources.ts';
import type { Version } from '../../core/crawl/versions.ts';
import { asVersion } from '../../core/crawl/versions.ts';
import { mainContent } from '../../core/extract/main-content.ts';
import { decompressSized, readFrame } from '../store/bodies.ts';
import type { Context } from '../store/context.ts';
import { databaseOf } from '../store/databases.ts';
import { readUrls } from '../store/urls.ts';
import type { VersionRange } from '../store/versions.ts';
import { readVersions } from '../store/versions.ts';
import type { Caller } from './caller.ts';
import { crawlFor } from './caller.ts';
import { findPasted } from './find-pasted.ts';
import { isoOf } from './times.ts';

const READ_TRIES = 3;

export const versionSchema = z.coerce.number().int().min(1).optional();
export const versionsQuerySchema = z.strictObject({ url: z.string().min(1) });
export const diffQuerySchema = versionsQuerySchema.extend({
  from: versionSchema.describe('By default, the version before `to`.'),
  to: versionSchema.describe('By default, the latest.'),
});

export async function findPage(context: Context, crawl: CrawlRecord, url: string): Promise<UrlRecord> {
  const { likeliest, row, twin } = await findPasted(context, crawl, url);
  const found = row ?? twin;
  if (found) return found;
  return likeliest.url === null ? invalid(`url: ${likeliest.detail}`) : notKnown(likeliest.url);
}

/** Newest first. After an edit of `keepVersions`, those past it are hidden before they are dropped. */
async function versionsOf(context: Context, crawl: CrawlRecord, { key, page }: UrlRecord): Promise<Version[]> {
  const latest = versionOf(page) ?? 0;
  const range: VersionRange = [key, latest - crawl.options.keepVersions + 1, page.stored ? latest - 1 : latest];
  const earlier = range[2] > 0 ? await readVersions(databaseOf(context, crawl), crawl.id, range) : [];
  return [
    ...(page.stored ? [asVersion(key, latest, page.stored)] : []),
    ...earlier.sort((a, b) => b.version - a.version),
  ];
}

export interface Read {
  content: Described;
  body: Uint8Array;
}

/** Its pack may be rewritten between the two reads, so they are tried again. */
export async function readVersion(
  context: Context,
  crawl: CrawlRecord,
  found: UrlRecord,
  number: number,
  partOf: PartOf,
): Promise<Read> {
  let row = found;
  for (let tries = 0; tries < READ_TRIES; tries++) {
    const versions = await versionsOf(context, crawl, row);
    const version = versions.find((each) => each.version === number);
    const kept =
      versions.length > 0 ? `Versions ${versions.at(-1)?.version} to ${versions[0]?.version} are.` : 'None is.';
    if (!version) throw new RequestError('not-found', `version: ${number} of this page is not kept. ${kept}`);
    const { body, bytes } = partOf(version);
    const frame = body && (await readFrame(context.env.BODIES, body));
    if (frame) return { content: version.content, body: decompressSized(frame, bytes) };
    [row = row] = await readUrls(databaseOf(context, crawl), crawl.id, [row]);
  }
  throw new RequestError('not-found', `version: the body of ${number} was lost from the bucket.`);
}

export async function listVersions(caller: Caller, id: string, url: string): Promise<Versions> {
  const crawl = await crawlFor(caller, id);
  const versions = await versionsOf(caller.context, crawl, await findPage(caller.context, crawl, url));
  return {
    versions: versions.map(({ version, at, content }) => ({
      version,
      at: isoOf(at),
      contentHash: content.hash,
    })),
  };
}

export async function readDiff(caller: Caller, id: string, query: z.output<typeof diffQuerySchema>): Promise<Diff> {
  const { context } = caller;
  const crawl = await crawlFor(caller, id);
  const row = await findPage(context, crawl, query.url);
  const to = query.to ?? versionOf(row.page) ?? 1;
  const from =
    query.from ?? (await versionsOf(context, crawl, row)).find(({ version }) => version < to)?.version ?? null;
  const markdownOf = async (number: number): Promise<string> => {
    const { content, body } = await readVersion(context, crawl, row, number, readableOf);
    const page = storedPageOf(row, content, body, crawl.options.content);
    return (
      mainContent(page, 'markdown') ?? invalid(`url: version ${number} is ${page.type}, which has no text to compare.`)
    );
  };
  const after = await markdownOf(to);
  const before = from === null ? '' : await markdownOf(from);
  return { from, to, diff: unifiedDiff(from === null ? 'nothing' : `version ${from}`, `version ${to}`, before, after) };
}
