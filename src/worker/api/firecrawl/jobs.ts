// What Firecrawl's clients read of a crawl: its pages so far, and its errors.

import { z } from 'zod';
import { type CrawlRecord, maxPagesOf } from '../../../core/crawl/records.ts';
import type { DocumentFormats } from '../../../core/crawl/scrape.ts';
import { type Reason, ROBOTS_REASONS } from '../../../core/crawl/states.ts';
import { type UrlId, type UrlRecord, urlOf } from '../../../core/crawl/url-records.ts';
import { type Caller, crawlFor } from '../../operations/caller.ts';
import { readBodies } from '../../operations/content.ts';
import { everyPage, pageCursorSchema } from '../../operations/pages.ts';
import { decodeCursor, encodeCursor } from '../../operations/paging.ts';
import { landingOf } from '../../operations/scrape.ts';
import { timeOf } from '../../operations/times.ts';
import type { Context } from '../../store/context.ts';
import { databaseOf } from '../../store/databases.ts';
import { type PageFilter, readPages } from '../../store/pages.ts';
import { documentOf, documentSchema, type FirecrawlDocument, isGone, whyNotRead } from './documents.ts';

const PAGES_AN_ANSWER = 100;
/** Of the bodies that are read, and of the answer. */
const BYTES_AN_ANSWER = 6 * 1024 * 1024;
const MOST_ERRORS = 10_000;
/** For a crawl that was started through /v1. */
const MARKDOWN: DocumentFormats = { names: ['markdown'], onlyMainContent: true };
const UNREACHABLE: Reason[] = ['robots-unreachable', 'host-blocked', 'private-address'];

const status = z.enum(['scraping', 'completed', 'cancelled']);
/** A chain reports the status that it began with: pages may since have been fetched behind its cursor. */
const cursorSchema = z.object({ after: pageCursorSchema, status });

export const jobSchema = z.object({
  success: z.literal(true),
  status,
  total: z.int(),
  completed: z.int(),
  creditsUsed: z.literal(0),
  next: z.string().optional(),
  data: z.array(documentSchema),
});
type JobStatus = z.infer<typeof jobSchema>;

const statusOf = ({ status }: CrawlRecord): JobStatus['status'] =>
  status === 'completed' || status === 'cancelled' ? status : 'scraping';

function countsOf(crawl: CrawlRecord): Pick<JobStatus, 'total' | 'completed'> {
  const { fetched, queued } = crawl.tally.counts;
  const total =
    crawl.job?.type === 'batch' ? crawl.seedCount : Math.max(fetched, Math.min(fetched + queued, maxPagesOf(crawl)));
  return { total, completed: Math.min(fetched, total) };
}

/** A batch answers for each URL that it was given, with the page that it led to. */
async function shownFor(context: Context, crawl: CrawlRecord, listed: UrlRecord): Promise<UrlRecord | null> {
  const isBatch = crawl.job?.type === 'batch';
  if (isBatch && (!listed.page.seed || listed.page.referrer !== undefined)) return null;
  const row = isBatch ? await landingOf(context, crawl, listed) : listed;
  const hasContent = row.page.stored?.body !== undefined && !row.page.withheldBy;
  return hasContent || (crawl.job?.formats.tracking && isGone(row)) ? row : null;
}

/** Pages go by their keys, so a chain holds once each page that was there when it began, and it ends. */
export async function readJob(caller: Caller, id: string, url: string, cursor?: string): Promise<JobStatus> {
  const { context } = caller;
  const crawl = await crawlFor(caller, id);
  const { after = null, status = statusOf(crawl) } = decodeCursor(cursorSchema, cursor) ?? {};
  const slice = await readPages(databaseOf(context, crawl), id, {}, after, PAGES_AN_ANSWER);
  const found = await Promise.all(
    slice.rows.map(async (listed) => ({ listed, row: await shownFor(context, crawl, listed) })),
  );
  const shown = found.flatMap(({ listed, row }) => (row ? { listed, row: structuredClone(row) } : []));
  const rows = shown.map(({ row }) => row);

  const data: FirecrawlDocument[] = [];
  let next: UrlId | null = slice.next;
  let [place, bytes] = [0, 0];
  for await (const read of readBodies(context, crawl, rows, () => true)) {
    const { listed } = shown[place++] as (typeof shown)[number];
    const document = await documentOf(context, crawl, read, crawl.job?.formats ?? MARKDOWN, urlOf(listed));
    // A missing page is a result only if it was once there.
    if (read.body || document.changeTracking?.previousScrapeAt) data.push(document);
    bytes += Math.max(read.body?.length ?? 0, JSON.stringify(document).length);
    if (bytes < BYTES_AN_ANSWER || place === shown.length) continue;
    next = { site: listed.site, key: listed.key };
    break;
  }
  return {
    success: true,
    status,
    ...countsOf(crawl),
    creditsUsed: 0,
    next: next ? `${url}?cursor=${encodeCursor({ after: next, status })}` : undefined,
    data,
  };
}

export const errorsSchema = z.object({
  errors: z.array(
    z.object({
      id: z.string(),
      timestamp: z.string().optional(),
      url: z.string(),
      code: z.string(),
      error: z.string(),
    }),
  ),
  robotsBlocked: z.array(z.string()),
});

export async function readErrors(caller: Caller, id: string): Promise<z.infer<typeof errorsSchema>> {
  const crawl = await crawlFor(caller, id);
  const { counts, reasons } = crawl.tally;
  const rowsOf = (filter: PageFilter): Promise<UrlRecord[]> =>
    Array.fromAsync(everyPage(caller.context, crawl, filter, MOST_ERRORS));
  const skippedFor = async (wanted: Reason[]): Promise<UrlRecord[]> => {
    const lists = wanted.filter((reason) => reasons[reason]).map((reason) => rowsOf({ state: 'skipped', reason }));
    return (await Promise.all(lists)).flat();
  };
  const failed = [...(counts.failed > 0 ? await rowsOf({ state: 'failed' }) : []), ...(await skippedFor(UNREACHABLE))];
  return {
    errors: failed.map((row) => ({
      id: `${id}-${row.seq}`,
      timestamp: timeOf(row.page.fetchedAt) ?? undefined,
      url: urlOf(row),
      code: row.reason ?? row.state,
      error: whyNotRead(row),
    })),
    robotsBlocked: (await skippedFor(ROBOTS_REASONS)).map(urlOf),
  };
}
