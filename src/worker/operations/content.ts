import { z } from 'zod';
import { invalid, RequestError } from '../../core/crawl/errors.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import type { UrlRecord } from '../../core/crawl/url-records.ts';
import { storedPageOf } from '../../core/crawl/url-records.ts';
import { mainContent } from '../../core/extract/main-content.ts';
import { callCoordinator } from '../platform/objects.ts';
import type { Context } from '../store/context.ts';
import { databaseOf } from '../store/databases.ts';
import type { RowWithBody } from '../store/with-bodies.ts';
import { LostBodyError, withBodies } from '../store/with-bodies.ts';
import type { Caller } from './caller.ts';
import { crawlFor } from './caller.ts';
import { findPasted } from './find-pasted.ts';

const FORM_TYPES = { text: 'text/plain; charset=utf-8', markdown: 'text/markdown; charset=utf-8' };

export const contentQuerySchema = z.strictObject({
  url: z.string().min(1),
  format: z.enum(['raw', 'text', 'markdown']).default('raw'),
});

/** Rows with their bodies. A pack that proves to be lost is reported, so that its pages are fetched again. */
export async function* readBodies(
  context: Context,
  crawl: CrawlRecord,
  rows: UrlRecord[],
  wants: (mediaType: string) => boolean,
): AsyncGenerator<RowWithBody> {
  try {
    yield* withBodies({ db: databaseOf(context, crawl), bucket: context.env.BODIES, crawl: crawl.id, wants }, rows);
  } catch (error) {
    if (!(error instanceof LostBodyError)) throw error;
    await callCoordinator(context, crawl.id, (coordinator) =>
      coordinator.report(crawl.id, { type: 'pack-lost', pack: error.pack }),
    );
    const next =
      crawl.status === 'cancelled'
        ? 'The crawl is cancelled, so it is not fetched again.'
        : 'It will be fetched again.';
    throw new RequestError('unavailable', `${error.message} ${next}`);
  }
}

function whyNoContent(row: UrlRecord | undefined): string {
  if (!row) return 'The crawl does not know it; /explain says why.';
  const lost = row.page.stored ? 'Its body was lost from the bucket. ' : '';
  return `${lost}It is ${row.state}. ${row.page.detail ?? ''}`;
}

export async function readContent(
  caller: Caller,
  id: string,
  { url, format }: z.output<typeof contentQuerySchema>,
): Promise<{ body: Uint8Array | string; mediaType: string }> {
  const crawl = await crawlFor(caller, id);
  const { likeliest, row: exact, twin } = await findPasted(caller.context, crawl, url);
  const found = exact ?? twin;
  if (!found && likeliest.url === null) invalid(`url: ${likeliest.detail}`);
  const [{ row, body } = {}] = await Array.fromAsync(
    readBodies(caller.context, crawl, found ? [found] : [], () => true),
  );
  if (!row?.page.stored || !body)
    throw new RequestError('not-found', `url: no content is stored for it. ${whyNoContent(row)}`.trim());
  const { type, typeHeader = '' } = row.page.stored.content;
  if (format !== 'raw') {
    const content = mainContent(storedPageOf(row, row.page.stored.content, body), format);
    if (content === null) invalid(`format: this page is ${type}, which has no text. Ask for format=raw.`);
    return { body: content, mediaType: FORM_TYPES[format] };
  }
  const isUsable = /^[\x20-\x7e]+$/.test(typeHeader) && typeHeader.toLowerCase().startsWith(type);
  return { body, mediaType: isUsable ? typeHeader : type };
}
