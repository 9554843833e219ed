// Each tool is an operation of the API, with its answer put in words.
import { z } from 'zod';
import { invalid, RequestError } from '../../../core/crawl/errors.ts';
import { createSchema, labelSchema } from '../../../core/crawl/options.ts';
import type { CrawlRecord } from '../../../core/crawl/records.ts';
import { scrapeSchema } from '../../../core/crawl/scrape.ts';
import type { Need } from '../../operations/access.ts';
import type { Caller } from '../../operations/caller.ts';
import { changesQuerySchema, listChanges } from '../../operations/changes.ts';
import { contentQuerySchema, readContent } from '../../operations/content.ts';
import { findCrawl, listCrawls } from '../../operations/crawls.ts';
import { crawlWith, explain } from '../../operations/explain.ts';
import { presentPage } from '../../operations/present-page.ts';
import { landingOf, scrape } from '../../operations/scrape.ts';
import { searchAll, searchCrawl } from '../../operations/search.ts';
import { createCrawl } from '../../operations/seeds.ts';
import { findPage } from '../../operations/versions.ts';
import { parse } from '../input.ts';
import { describeCrawl, describePart, labelOf, more, oneLine } from './wording.ts';

const HITS = 10;
const CRAWLS = 20;
const CHANGES = 50;
/** MCP clients give up after a minute. */
const SCRAPE_SECONDS = 50;
const AGENT_MAX_PAGES = 1000;

interface Tool {
  need: Need;
  description: string;
  input: z.ZodObject;
  /** `given` has passed `input`. */
  run(caller: Caller, given: unknown): Promise<string>;
}

function tool<Input extends z.ZodObject>(
  need: Need,
  description: string,
  input: Input,
  run: (caller: Caller, given: z.output<Input>) => Promise<string>,
): Tool {
  return { need, description, input, run };
}

const crawl = z.string().min(1).max(100).describe('The name or id of a crawl.');
const url = z.string().min(1).max(10_000);
const cursor = z.string().max(500).optional().describe('From an earlier answer.');
const part = z.int().min(1).default(1).describe('Of a long page.');

async function named(caller: Caller, given: string): Promise<CrawlRecord> {
  const found = await findCrawl(caller, given);
  if (found) return found;
  throw new RequestError('not-found', `There is no crawl ${JSON.stringify(given)}. list_crawls shows them.`);
}

const crawlOf = (caller: Caller, given: { url: string; crawl?: string }): Promise<CrawlRecord> =>
  given.crawl ? named(caller, given.crawl) : crawlWith(caller, given.url);

const labelFor = ({ id, options: { name } }: CrawlRecord): string => labelOf({ id, name });

async function search(caller: Caller, given: { query: string; crawl?: string; offset: number }): Promise<string> {
  const query = { q: given.query, offset: given.offset, limit: HITS + 1 };
  const id = given.crawl && (await named(caller, given.crawl)).id;
  const hits = id
    ? (await searchCrawl(caller, id, query)).map((hit) => ({ ...hit, crawl: id }))
    : await searchAll(caller, query);
  if (hits.length === 0)
    return 'No page matches. Every word must occur, so try fewer. Only crawls with search on are covered.';
  const shown = hits
    .slice(0, HITS)
    .map(
      (hit, at) =>
        `${given.offset + at + 1}. ${oneLine(hit.title ?? hit.url)}\n   URL: ${hit.url}\n   Crawl: ${hit.crawl}\n   ${oneLine(hit.snippet, 500)}`,
    );
  return [...shown, ...(hits.length > HITS ? [more('hits', { offset: given.offset + HITS })] : [])].join('\n\n');
}

async function readPage(caller: Caller, given: { url: string; crawl?: string; part: number }): Promise<string> {
  const found = await crawlOf(caller, given);
  const { context } = caller;
  const page = presentPage(await landingOf(context, found, await findPage(context, found, given.url)));
  const { body } = await readContent(
    caller,
    found.id,
    parse(contentQuerySchema, { url: page.url, format: 'markdown' }),
  );
  const source = [
    `Title: ${oneLine(page.title ?? '')}`,
    `URL: ${page.url}`,
    `Crawl: ${labelFor(found)}, fetched ${page.fetchedAt}`,
  ];
  return describePart(source, String(body), given.part);
}

async function changes(caller: Caller, given: { crawl?: string; round?: number; cursor?: string }): Promise<string> {
  const { crawls } = given.crawl
    ? { crawls: [await named(caller, given.crawl)] }
    : await listCrawls(caller, { limit: 2 });
  const [only, other] = crawls;
  if (!only || other) throw new RequestError('invalid-request', 'crawl: name one. list_crawls shows them.');
  const query = { round: given.round, cursor: given.cursor, limit: CHANGES, order: 'newest', indexable: 'true' };
  const list = await listChanges(caller, only.id, parse(changesQuerySchema, query));
  const lines = list.changes.map(
    ({ at, type, url, round }) => `${at} ${type} ${oneLine(url, 2000)}${round ? ` (round ${round})` : ''}`,
  );
  return [
    ...(lines.length > 0 ? lines : ['No changes.']),
    ...(list.hasMore ? [more('changes', { cursor: list.nextCursor })] : []),
  ].join('\n');
}

async function why(caller: Caller, given: { url: string; crawl?: string }): Promise<string> {
  const found = await crawlOf(caller, given);
  const page = await explain(caller, found.id, given.url);
  const facts = {
    URL: page.url,
    Crawl: labelFor(found),
    State: `${page.state}${page.reason ? ` (${page.reason})` : ''}`,
    Indexable: page.indexable
      ? 'yes'
      : `no${page.noindex ? ', noindex' : ''}${page.role ? `, a ${page.role} page` : ''}`,
    'Copy of': page.duplicateOf,
    'No text': page.noText,
    Detail: page.detail,
    Advice: page.advice,
    'Linked from': page.referrer,
  };
  return Object.entries(facts)
    .flatMap(([name, value]) => (value ? `${name}: ${oneLine(value, 2000)}` : []))
    .join('\n');
}

async function scrapePage(caller: Caller, given: { url: string; part: number }): Promise<string> {
  const { page, markdown } = await scrape(caller, parse(scrapeSchema, { url: given.url, maxSeconds: SCRAPE_SECONDS }));
  if (!markdown && (page.reason ?? page.noText))
    invalid(`${page.url} was not read (${page.reason ?? page.noText}). ${oneLine(page.detail ?? '', 2000)}`);
  const source = [`Title: ${oneLine(page.title ?? '')}`, `URL: ${page.url}`, `Fetched ${page.fetchedAt}`];
  return describePart(source, markdown ?? '', given.part);
}

const startInput = z.object({
  url,
  name: labelSchema.optional(),
  scope: z.enum(['prefix', 'host']).default('prefix').describe("prefix stays under the URL's folder."),
  maxPages: z.int().min(1).default(AGENT_MAX_PAGES),
  maxDepth: z.int().min(0).optional(),
});

async function startCrawl(caller: Caller, { url: seed, ...given }: z.output<typeof startInput>): Promise<string> {
  const { seeds: _, ...options } = parse(createSchema, { ...given, search: true, seeds: [seed] });
  const started = await createCrawl(caller, { options, given, seeds: [seed] }, null);
  return `Started. list_crawls shows its progress, and search finds its pages as they come.\n${describeCrawl(started)}`;
}

export const TOOLS: Record<string, Tool> = {
  search: tool(
    'any',
    'Search the crawled pages, best first. Every word must occur; put a phrase in double quotes.',
    z.object({ query: z.string().min(1).max(1000), crawl: crawl.optional(), offset: z.int().min(0).default(0) }),
    search,
  ),
  read_page: tool(
    'any',
    "Read a crawled page's main content as Markdown, in parts if it is long.",
    z.object({ url, crawl: crawl.optional(), part }),
    readPage,
  ),
  list_crawls: tool(
    'any',
    'List the crawls, newest first, each with its site and state.',
    z.object({ cursor }),
    async (caller, given) => {
      const { crawls, nextCursor } = await listCrawls(caller, { ...given, limit: CRAWLS });
      return (
        [...crawls.map(describeCrawl), ...(nextCursor ? [more('crawls', { cursor: nextCursor })] : [])].join('\n') ||
        'There are no crawls.'
      );
    },
  ),
  changes: tool(
    'any',
    'List the pages that a crawl found added, modified or removed, newest first.',
    z.object({ crawl: crawl.optional(), round: z.int().min(1).optional(), cursor }),
    changes,
  ),
  why: tool(
    'any',
    'Explain why a URL is or is not among the crawled pages, and what to do to get it.',
    z.object({ url, crawl: crawl.optional() }),
    why,
  ),
  scrape: tool(
    'write',
    'Fetch any page now, and read its main content as Markdown. Each part of a long page fetches it again.',
    z.object({ url, part }),
    scrapePage,
  ),
  start_crawl: tool(
    'write',
    'Start to crawl a site, politely, and make it searchable. It answers at once.',
    startInput,
    startCrawl,
  ),
};
