// One page on demand: what is asked, what is answered, and what the crawl behind it notes.

import { z } from 'zod';
import type { LinkRules } from './link-rules.ts';
import { optionsSchema } from './options.ts';
import { chunkSchema, maxCharsSchema } from './reading-options.ts';
import { pageSchema } from './resources.ts';

export const DEFAULT_WAIT_SECONDS = 60;
export const MOST_WAIT_SECONDS = 300;

export const scrapeSchema = optionsSchema
  .pick({
    headers: true,
    login: true,
    userAgent: true,
    content: true,
    fields: true,
    render: true,
    timeoutMs: true,
    maxBytes: true,
    delayMs: true,
    maxCrawlDelayMs: true,
    retries: true,
    retryDelayMs: true,
    robotsMatch: true,
    metaRobots: true,
    purposes: true,
    allowPrivate: true,
  })
  .partial()
  .extend({
    url: z.string().min(1),
    format: z.enum(['markdown', 'text', 'raw', 'rendered', 'fields', 'metadata', 'chunks']).default('markdown'),
    maxChars: maxCharsSchema,
    maxSeconds: z
      .number()
      .positive()
      .max(MOST_WAIT_SECONDS)
      .default(DEFAULT_WAIT_SECONDS)
      .describe('For everything, the wait at the host included. After that the reason is time-limit.'),
  });
export type ScrapeRequest = Omit<z.input<typeof scrapeSchema>, 'maxChars'> & { maxChars?: number };

const text = z.string().nullish();
const values = z.record(z.string(), z.unknown()).nullish();

export const scrapedSchema = z
  .object({
    page: pageSchema,
    markdown: text,
    text,
    raw: text,
    encoding: z.literal('base64').optional().describe('Of `raw`, for a body that is not text.'),
    rendered: text,
    fields: values,
    metadata: values,
    chunks: z.array(chunkSchema).nullish(),
  })
  .describe('The page that the redirects ended at, and the format asked for, which is null if it has no such content.');
export type Scraped = z.infer<typeof scrapedSchema>;

/** The formats that a client of Firecrawl's API asked for. */
export interface DocumentFormats {
  names: string[];
  onlyMainContent: boolean;
  attributes?: { selector: string; attribute: string }[];
  tracking?: { tag: string | null; hasDiff: boolean };
}

/** What a crawl's record has if the crawl was made for a scrape, a map or one of Firecrawl's jobs. */
export interface Purpose {
  /** It serves one request, is in no list, and is deleted at this time if that request has not done so. */
  expiresAt?: number;
  linkRules?: LinkRules;
  job?: { type: 'crawl' | 'batch'; formats: DocumentFormats };
  /** Not all of its pages were fetched with the headers and logins that it has now. */
  hasChangedLogin?: true;
}
