// A page as Firecrawl's API shows it.

import { parsePatch } from 'diff';
import { escapeText } from 'entities/escape';
import { z } from 'zod';
import { decodeText } from '../../../core/body/charset.ts';
import { isHtml, isText } from '../../../core/body/media-type.ts';
import { digestOf } from '../../../core/changes/digest.ts';
import { noTextOf } from '../../../core/crawl/indexable.ts';
import type { CrawlRecord } from '../../../core/crawl/records.ts';
import type { DocumentFormats } from '../../../core/crawl/scrape.ts';
import { readStored } from '../../../core/crawl/stored-links.ts';
import { storedPageOf, type UrlRecord, urlOf } from '../../../core/crawl/url-records.ts';
import { cleanHtml, imagesOf } from '../../../core/extract/clean-html.ts';
import { fieldsOf } from '../../../core/extract/fields.ts';
import { mainContent, type StoredPage } from '../../../core/extract/main-content.ts';
import { metadataOf } from '../../../core/extract/metadata.ts';
import { timeOf } from '../../operations/times.ts';
import { track } from '../../operations/track.ts';
import type { Context } from '../../store/context.ts';
import type { RowWithBody } from '../../store/with-bodies.ts';

const changeTrackingSchema = z.object({
  previousScrapeAt: z.string().nullable(),
  changeStatus: z.enum(['new', 'same', 'changed', 'removed']),
  visibility: z.literal('visible'),
  diff: z.object({ text: z.string(), json: z.unknown() }).optional(),
});

export const documentSchema = z
  .object({
    markdown: z.string(),
    html: z.string(),
    rawHtml: z.string(),
    links: z.array(z.string()),
    images: z.array(z.string()),
    attributes: z.array(z.object({ selector: z.string(), attribute: z.string(), values: z.unknown() })),
    changeTracking: changeTrackingSchema,
    warning: z.string(),
    metadata: z.record(z.string(), z.unknown()),
  })
  .partial();
export type FirecrawlDocument = z.infer<typeof documentSchema>;

/** Firecrawl gives these a second name. */
const META_NAMES = {
  ogTitle: 'og:title',
  ogDescription: 'og:description',
  ogUrl: 'og:url',
  ogImage: 'og:image',
  ogAudio: 'og:audio',
  ogVideo: 'og:video',
  ogDeterminer: 'og:determiner',
  ogLocale: 'og:locale',
  ogSiteName: 'og:site_name',
  publishedTime: 'article:published_time',
  modifiedTime: 'article:modified_time',
  articleTag: 'article:tag',
  articleSection: 'article:section',
};

export const isGone = ({ page }: UrlRecord): boolean => page.response?.status === 404 || page.response?.status === 410;
export const whyNotRead = ({ page, reason, state }: UrlRecord): string => page.detail ?? `It is ${reason ?? state}.`;

/** Our own keys come last, so that no page can forge one. */
function metadataFor(row: UrlRecord, page: StoredPage | undefined, sourceURL: string): Record<string, unknown> {
  const meta = page ? metadataOf(page).meta : {};
  const { stored, response } = row.page;
  const status = (stored?.response ?? response)?.status;
  return {
    ...meta,
    ...Object.fromEntries(Object.entries(META_NAMES).map(([name, tag]) => [name, meta[tag]])),
    title: stored?.content.title,
    description: stored?.content.description,
    language: stored?.content.language,
    contentType: stored?.content.typeHeader,
    sourceURL,
    url: urlOf(row),
    statusCode: status === 304 ? 200 : status,
    error: page ? undefined : whyNotRead(row),
  };
}

function diffAsJson(text: string): object {
  const chunks = (parsePatch(text)[0]?.hunks ?? []).map(({ lines, oldStart, oldLines, newStart, newLines }) => {
    let [ln1, ln2] = [oldStart, newStart];
    const changes = lines.map((content) => {
      if (content[0] === '+') return { type: 'add', add: true, ln: ln2++, content };
      if (content[0] === '-') return { type: 'del', del: true, ln: ln1++, content };
      return { type: 'normal', normal: true, ln1: ln1++, ln2: ln2++, content };
    });
    return { content: `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`, changes };
  });
  return { files: [{ from: 'previous', to: 'current', chunks }] };
}

function attributesOf(page: StoredPage, wanted: DocumentFormats['attributes'] = []): FirecrawlDocument['attributes'] {
  const fields = wanted.map(({ selector: css, attribute }, at) => [`f${at}`, { css, attribute, all: true }]);
  const found = fieldsOf(page, Object.fromEntries(fields));
  return wanted.map((each, at) => ({
    ...each,
    values: [found?.[`f${at}`] ?? []].flat().filter((value) => value !== null),
  }));
}

/** Of a rendered page it is the browser's HTML, and of a document the HTML that was made of it. */
function contentOf(crawl: CrawlRecord, row: UrlRecord, page: StoredPage, formats: DocumentFormats): FirecrawlDocument {
  const source = (): string => (isText(page.type) ? decodeText(page.body, page.typeHeader ?? null).text : '');
  const isPage = isHtml(page.type);
  const readers: Record<string, () => unknown> = {
    markdown: () => mainContent(page, 'markdown') ?? '',
    html: () => (isPage ? cleanHtml(page, formats.onlyMainContent) : `<pre>${escapeText(source())}</pre>`),
    rawHtml: source,
    links: () => readStored(row, page.body, crawl.options.userAgent)?.links ?? [],
    images: () => (isPage ? imagesOf(page) : []),
    attributes: () => attributesOf(page, formats.attributes),
  };
  return Object.fromEntries(formats.names.map((name) => [name, readers[name]?.()]));
}

function warningOf({ page: { stored, detail } }: UrlRecord): string | undefined {
  const noText = stored && noTextOf(stored.content);
  if (noText) return `It has no text (${noText}). ${detail ?? ''}`.trim();
  return stored?.content.truncated ? 'The body was too long, and only its start was read.' : undefined;
}

export async function documentOf(
  context: Context,
  crawl: CrawlRecord,
  { row, body }: RowWithBody,
  formats: DocumentFormats,
  sourceURL: string,
): Promise<FirecrawlDocument> {
  const { stored, fetchedAt = 0 } = row.page;
  const page = stored && body ? storedPageOf(row, stored.content, body, crawl.options.content) : undefined;
  const document: FirecrawlDocument = {
    ...(page ? contentOf(crawl, row, page, formats) : formats.names.includes('markdown') && { markdown: '' }),
    metadata: metadataFor(row, page, sourceURL),
    warning: warningOf(row),
  };
  if (!formats.tracking || !(page || isGone(row))) return document;

  const tracked = await track(context, crawl, sourceURL, formats.tracking.tag, {
    at: Math.round(fetchedAt),
    digest: page ? digestOf(page, stored?.content.title ?? '', []).digest : null,
    markdown: page && (document.markdown ?? mainContent(page, 'markdown') ?? ''),
  });
  const text = formats.tracking.hasDiff ? tracked.diff() : null;
  const changeTracking = {
    previousScrapeAt: timeOf(tracked.previousAt),
    changeStatus: tracked.status,
    visibility: 'visible' as const,
    diff: text === null ? undefined : { text, json: diffAsJson(text) },
  };
  return { ...document, changeTracking };
}
