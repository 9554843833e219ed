import { z } from 'zod';
import { isHtml } from '../../core/body/media-type.ts';
import { invalid, RequestError } from '../../core/crawl/errors.ts';
import { hasText } from '../../core/crawl/indexable.ts';
import type { Preview, previewRequestSchema } from '../../core/crawl/preview.ts';
import type { PartOf } from '../../core/crawl/readable.ts';
import { rawOf, readableOf } from '../../core/crawl/readable.ts';
import { maxCharsSchema } from '../../core/crawl/reading-options.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import type { UrlRecord } from '../../core/crawl/url-records.ts';
import { storedPageOf, urlOf } from '../../core/crawl/url-records.ts';
import { chunksOf } from '../../core/extract/chunks.ts';
import { fieldsOf } from '../../core/extract/fields.ts';
import { mainContent, type StoredPage } from '../../core/extract/main-content.ts';
import { metadataOf } from '../../core/extract/metadata.ts';
import { callCoordinator } from '../platform/objects.ts';
import type { Context } from '../store/context.ts';
import { databaseOf } from '../store/databases.ts';
import type { RowWithBody } from '../store/with-bodies.ts';
import { LostBodyError, withBodies } from '../store/with-bodies.ts';
import type { Caller } from './caller.ts';
import { crawlFor } from './caller.ts';
import { findPage, type Read, readVersion, versionSchema } from './versions.ts';

const FORM_TYPES = { text: 'text/plain; charset=utf-8', markdown: 'text/markdown; charset=utf-8' };

export const contentQuerySchema = z.strictObject({
  url: z.string().min(1),
  format: z.enum(['raw', 'rendered', 'text', 'markdown', 'fields', 'metadata', 'chunks']).default('raw'),
  version: versionSchema.describe('By default, the present content.'),
  maxChars: maxCharsSchema,
});

/** Rows with their bodies. A pack that proves to be lost is reported, so that its pages are fetched again. */
export async function* readBodies(
  context: Context,
  crawl: CrawlRecord,
  rows: UrlRecord[],
  wants: (mediaType: string) => boolean,
  partOf?: PartOf,
): AsyncGenerator<RowWithBody> {
  try {
    yield* withBodies(
      { db: databaseOf(context, crawl), bucket: context.env.BODIES, crawl: crawl.id, wants, partOf },
      rows,
    );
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

function whyNoContent({ state, page }: UrlRecord): string {
  const lost = page.stored ? 'Its body was lost from the bucket. ' : '';
  const kept = !page.stored && page.version ? ` Its last content is version ${page.version}.` : '';
  return `${lost}It is ${state}. ${page.detail ?? ''}${kept}`;
}

async function readPresent(context: Context, crawl: CrawlRecord, found: UrlRecord, partOf: PartOf): Promise<Read> {
  const [{ row = found, body } = {}] = await Array.fromAsync(readBodies(context, crawl, [found], () => true, partOf));
  if (!row.page.stored || !body)
    throw new RequestError('not-found', `url: no content is stored for it. ${whyNoContent(row)}`.trim());
  return { content: row.page.stored.content, body };
}

const asJson = (value: unknown): ContentAnswer => ({ body: JSON.stringify(value), mediaType: 'application/json' });

interface ContentAnswer {
  body: Uint8Array | string;
  mediaType: string;
}

/** A stored page in one of the forms that are read from it. */
export function readingOf(
  crawl: CrawlRecord,
  row: UrlRecord,
  page: StoredPage,
  format: 'text' | 'markdown' | 'fields' | 'metadata' | 'chunks',
  maxChars: number,
): string | object | null {
  if (format === 'fields') return fieldsOf(page, crawl.options.fields ?? {});
  if (format === 'metadata') return metadataOf(page);
  return format === 'chunks' ? chunksOf(page, maxChars, urlOf(row)) : (mainContent(page, format) ?? '');
}

export async function readContent(
  caller: Caller,
  id: string,
  { url, format, version, maxChars }: z.output<typeof contentQuerySchema>,
): Promise<ContentAnswer> {
  const { context } = caller;
  const crawl = await crawlFor(caller, id);
  const row = await findPage(context, crawl, url);
  const partOf = format === 'raw' ? rawOf : readableOf;
  const { content, body } = await (version
    ? readVersion(context, crawl, row, version, partOf)
    : readPresent(context, crawl, row, partOf));
  const { type, typeHeader = '' } = partOf({ content });
  if (format === 'rendered' && !isHtml(type))
    invalid(`format: this page is ${type}, and was not rendered. Ask for format=raw.`);
  if (format === 'raw' || format === 'rendered') {
    const isUsable = /^[\x20-\x7e]+$/.test(typeHeader) && typeHeader.toLowerCase().startsWith(type);
    return { body, mediaType: isUsable ? typeHeader : type };
  }
  const page = storedPageOf(row, content, body, crawl.options.content);
  const reading = readingOf(crawl, row, page, format, maxChars);
  if (format === 'fields') return asJson({ fields: reading });
  if (format === 'metadata') return asJson(reading);
  const why = !version && row.page.stored?.content.noText ? ` ${row.page.detail ?? ''}`.trimEnd() : '';
  if (!hasText({ type })) invalid(`format: this page is ${type}, which has no text.${why} Ask for format=raw.`);
  if (format === 'chunks') return asJson({ chunks: reading });
  return { body: reading as string, mediaType: FORM_TYPES[format] };
}

export async function preview(
  caller: Caller,
  id: string,
  { url, ...tried }: z.output<typeof previewRequestSchema>,
): Promise<Preview> {
  const { context } = caller;
  const crawl = await crawlFor(caller, id, 'write');
  const options = { ...crawl.options, ...tried };
  const row = await findPage(context, crawl, url);
  const { content, body } = await readPresent(context, crawl, row, readableOf);
  const page = storedPageOf(row, content, body, options.content);
  return { url: urlOf(row), markdown: mainContent(page, 'markdown'), fields: fieldsOf(page, options.fields ?? {}) };
}
