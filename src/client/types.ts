import type { Links } from '../core/crawl/links.ts';
import type { CreateRequest } from '../core/crawl/options.ts';
import type { Change, Crawl, Page } from '../core/crawl/resources.ts';

export type { ApplyRequest, ApplyResult, Difference } from '../core/apply/resources.ts';
export type { AdvisedAction } from '../core/crawl/actions.ts';
export type { ChainStep, Explanation } from '../core/crawl/explanation.ts';
export type { CheckRequest, PatchRequest, SeedInput } from '../core/crawl/options.ts';
export type { Preview, PreviewRequest } from '../core/crawl/preview.ts';
export type {
  Alert,
  Change,
  CheckResult,
  Crawl,
  CrawlHit,
  CrawlHost,
  DeadLetter,
  Health,
  HostStatus,
  Page,
  Reading,
  SearchHit,
  Shape,
} from '../core/crawl/resources.ts';
export type { Scraped, ScrapeRequest } from '../core/crawl/scrape.ts';
export type { NewToken, Principal, Token, TokenRequest } from '../core/crawl/tokens.ts';
export type { Preset } from '../core/traps/presets/schema.ts';

/** `seeds` may be left out when a seed file is sent. */
export type CrawlRequest = Partial<CreateRequest>;

export interface SeedFile {
  type: 'text/plain' | 'text/csv';
  /** Bytes are best: the server detects UTF-16. */
  content: string | Uint8Array<ArrayBuffer> | Blob;
}

export type Paging = { cursor?: string; limit?: number };
export type PageFilter = {
  state?: Page['state'];
  reason?: NonNullable<Page['reason']>;
  /** The HTTP status of the last response. */
  status?: number;
  indexable?: boolean;
  /** A hostname. It counts as one with its `www.`, on any port. */
  host?: string;
  /** How the URL starts, from the scheme on. */
  prefix?: string;
};
export type PageQuery = Paging & PageFilter;
export type ContentForm = 'text' | 'markdown';
export type ContentFormat = 'raw' | 'rendered' | ContentForm | 'fields' | 'metadata' | 'chunks';
export type ContentQuery = { version?: number; maxChars?: number };
export type ExportQuery = {
  format: 'jsonl' | 'csv' | 'warc';
  content?: ContentForm | 'fields' | 'chunks';
  indexable?: boolean;
  maxChars?: number;
};
export type ChangeQuery = Paging & { round?: number; content?: ContentForm; indexable?: true };

/** The content is null for a page that has no stored text. */
export type PageWith<Form extends ContentForm> = Page & Record<Form, string | null>;

export type { Chunk } from '../core/crawl/reading-options.ts';
export type { Diff, Versions } from '../core/crawl/version-resources.ts';
export type { Links };

export interface BrokenLink extends Page {
  /** The page or sitemap on which the crawl found it. Null for a seed. */
  linkedFrom: string | null;
  /** The URL as linked, which differs from `url` if redirects lie between them. */
  linkedAs: string;
  /** The pages that link to it now. */
  links: Links['links'];
  hasMoreLinks: boolean;
}

export interface CrawlList {
  crawls: Crawl[];
  nextCursor: string | null;
}

export interface PageList {
  pages: Page[];
  nextCursor: string | null;
}

export interface ChangeList {
  changes: Change[];
  nextCursor: string;
  hasMore: boolean;
}
