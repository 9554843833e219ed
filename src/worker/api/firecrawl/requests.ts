// Firecrawl's requests, and what they mean as a crawl's options. Unknown keys are ignored.

import { z } from 'zod';
import { invalid } from '../../../core/crawl/errors.ts';
import { homeOf, type LinkRules } from '../../../core/crawl/link-rules.ts';
import { type Options, optionsSchema } from '../../../core/crawl/options.ts';
import { contentSchema, selector } from '../../../core/crawl/reading-options.ts';
import type { CrawlRecord } from '../../../core/crawl/records.ts';
import { DEFAULT_WAIT_SECONDS, type DocumentFormats, MOST_WAIT_SECONDS } from '../../../core/crawl/scrape.ts';
import { vetSeeds } from '../../../core/crawl/seeds.ts';
import { EVERY_PARAM } from '../../../core/url/key.ts';
import { patternProblemOf } from '../../../core/url/linear-pattern.ts';
import { isJsonObject, parse, readJson } from '../input.ts';

const FORMATS = ['markdown', 'html', 'rawHtml', 'links', 'images', 'attributes', 'changeTracking'];

const isOff = (value: unknown): boolean =>
  !value || (typeof value === 'object' && Object.values(value).every((each) => each === 'off' || !each));

/** A known option that is taken only at a value that asks for nothing. */
const refused = (why: string, isHarmless: (value: unknown) => boolean = isOff) =>
  z
    .unknown()
    .refine((value) => value === undefined || isHarmless(value), `is not supported: ${why}`)
    .optional();

const NO_MODEL = 'edgecrawl has no language model';
const NOT_OFFERED = 'edgecrawl has nothing like it';

/** A format or a parser may be given by its name alone. */
const asObject = (given: unknown): unknown => (typeof given === 'string' ? { type: given } : given);

const format = z.preprocess(
  asObject,
  z.object({
    type: z.string().refine((type) => FORMATS.includes(type), {
      error: ({ input }) => `${String(input).slice(0, 40)} is not supported. The formats are ${FORMATS.join(', ')}`,
    }),
    modes: z.array(z.literal('git-diff', `json is not supported: ${NO_MODEL}. Use git-diff`)).nullish(),
    tag: z.string().max(200).nullish(),
    selectors: z
      .array(z.object({ selector, attribute: z.string().min(1).max(100) }))
      .max(50)
      .nullish(),
  }),
);

const parser = z.preprocess(
  asObject,
  z.object({
    type: z.literal('pdf', 'is not supported: only pdf is'),
    mode: refused('there is no OCR', (mode) => mode !== 'ocr'),
    ...Object.fromEntries(
      ['maxPages', 'pages', 'pageMarkdown', 'blocks', 'pageMarkers'].map((name) => [
        name,
        refused('a document is read whole, as one text'),
      ]),
    ),
  }),
);

const location = z.object({
  country: refused('requests leave from where the Worker runs', (code) => !code || /^us(-generic)?$/i.test(`${code}`)),
  languages: z
    .array(z.string().regex(/^[\w-]{1,35}$/))
    .max(20)
    .nullish(),
});

const timeout = z
  .int()
  .min(1)
  .max(MOST_WAIT_SECONDS * 1000);
const everywhere = { threatProtection: refused(NOT_OFFERED), location: location.optional() };
const zeroDataRetention = refused('pages pass through storage');

const pageOptions = z.object({
  formats: z.array(format).max(20).default([]),
  headers: z.record(z.string(), z.string()).default({}),
  includeTags: contentSchema.shape.only,
  excludeTags: contentSchema.shape.without,
  onlyMainContent: z.boolean().default(true),
  timeout: timeout.optional(),
  waitFor: z.number().min(0).default(0),
  parsers: z.array(parser).optional(),
  actions: refused('a page is read as it loads'),
  mobile: refused('there is one kind of browser'),
  proxy: refused('edgecrawl does not hide what it is', (proxy) => proxy === 'basic' || proxy === 'auto'),
  profile: refused('no browser state is kept. Send a Cookie in headers'),
  minAge: refused('there is no cache'),
  lockdown: refused('there is no cache'),
  checkPromptInjection: refused(NO_MODEL),
  redactPII: refused(NO_MODEL),
  domainTools: refused(NOT_OFFERED),
  useMock: refused(NOT_OFFERED),
  zeroDataRetention,
  ...everywhere,
});
type PageOptions = z.output<typeof pageOptions>;

const url = z.string().min(1);
const sitemap = z.enum(['skip', 'include', 'only']).default('include');
const webhook = refused("set the crawl's own webhook, with PATCH /v1/crawls/ID");
const pattern = z
  .string()
  .max(500)
  .superRefine((source, context) => {
    const problem = source.length <= 500 && patternProblemOf(source);
    if (problem) context.addIssue(problem);
  });
const patterns = z.array(pattern).max(100).default([]);

export const scrapeBody = pageOptions.extend({ url });

export const batchBody = pageOptions.extend({
  urls: z.array(z.string()).min(1),
  ignoreInvalidURLs: z.boolean().default(true),
  appendToId: z.string().max(100).optional(),
  webhook,
});

export const crawlBody = z.object({
  url,
  includePaths: patterns,
  excludePaths: patterns,
  regexOnFullURL: z.boolean().default(false),
  limit: optionsSchema.shape.maxPages.unwrap().default(10_000),
  maxDiscoveryDepth: z.int().min(0).optional(),
  sitemap,
  ignoreQueryParameters: z.boolean().default(false),
  deduplicateSimilarURLs: z.boolean().default(true),
  crawlEntireDomain: z.boolean().default(false),
  allowSubdomains: z.boolean().default(false),
  allowExternalLinks: z.boolean().default(false),
  delay: z.number().min(0).max(86_400).optional(),
  scrapeOptions: pageOptions.prefault({}),
  prompt: refused(NO_MODEL),
  ignoreRobotsTxt: refused('robots.txt always holds'),
  robotsUserAgent: refused('robots.txt is read for the User-Agent that is sent'),
  webhook,
  zeroDataRetention,
});

export const mapBody = z.object({
  url,
  search: z.string().max(1000).default(''),
  sitemap,
  includeSubdomains: z.boolean().default(true),
  ignoreQueryParameters: z.boolean().default(true),
  limit: z.int().min(1).max(100_000).default(5000),
  timeout: timeout.default(DEFAULT_WAIT_SECONDS * 1000),
  ...everywhere,
});

/** Some clients send null for what was not given. */
function withoutNulls(value: unknown): unknown {
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).filter(([, each]) => each !== null);
  return Object.fromEntries(
    entries.map(([name, each]) => [name, name === 'scrapeOptions' ? withoutNulls(each) : each]),
  );
}

export const readBody = async <Schema extends z.ZodType>(schema: Schema, request: Request): Promise<z.output<Schema>> =>
  parse(schema, withoutNulls(await readJson(request)));

/** The list is far longer than options may be, so it is checked apart from them. */
export async function readBatchBody(request: Request): Promise<z.output<typeof batchBody>> {
  const { urls, ...rest } = (withoutNulls(await readJson(request)) ?? {}) as { urls?: unknown };
  if (!Array.isArray(urls) || urls.length === 0 || urls.some((each) => typeof each !== 'string'))
    invalid('urls: must be a list of at least one URL');
  return { ...parse(batchBody.omit({ urls: true }), rest), urls };
}

const requestOptions = optionsSchema.pick({ headers: true, userAgent: true }).partial();

function headerOptionsOf(given: Record<string, string>, languages?: string[] | null): Partial<Options> {
  const named = (name: string): string | undefined => Object.keys(given).find((each) => each.toLowerCase() === name);
  const { [named('user-agent') ?? 'user-agent']: userAgent, ...headers } = given;
  if (languages?.length && !named('accept-language')) headers['Accept-Language'] = languages.join(', ');
  return parse(requestOptions, {
    ...(Object.keys(headers).length > 0 && { headers }),
    ...(userAgent && { userAgent }),
  });
}

export function optionsOf(given: PageOptions): Partial<Options> {
  const only = given.includeTags?.length ? given.includeTags : given.onlyMainContent ? [] : ['body'];
  const without = given.excludeTags ?? [];
  return {
    ...headerOptionsOf(given.headers, given.location?.languages),
    content: only.length + without.length > 0 ? { only, without } : null,
    ...(given.timeout && { timeoutMs: given.timeout }),
    ...(given.waitFor > 0 && { render: 'always' }),
  };
}

export function formatsOf({ formats, onlyMainContent }: PageOptions): DocumentFormats {
  const tracking = formats.find(({ type }) => type === 'changeTracking');
  return {
    names: formats.length > 0 ? formats.map(({ type }) => type) : ['markdown'],
    onlyMainContent,
    attributes: formats.find(({ type }) => type === 'attributes')?.selectors ?? undefined,
    tracking: tracking && { tag: tracking.tag ?? null, hasDiff: !!tracking.modes?.length },
  };
}

const FIRECRAWL_NAMES = [
  ['content', 'includeTags, excludeTags and onlyMainContent'],
  ['userAgent', 'headers'],
  ['timeoutMs', 'timeout'],
  ['render', 'waitFor'],
] as const;

/** A job has one set of options for all of its URLs. */
export function requireAppendable({ job, options }: CrawlRecord, given: PageOptions): void {
  if (job?.type !== 'batch') invalid('appendToId: is not a batch');
  const { headers, ...asked } = optionsOf(given);
  // Equal ones are refused too, or a token could test a guess at them.
  if (headers || Object.keys(options.headers ?? {}).length > 0)
    invalid(
      "headers: a batch with headers cannot be appended to, since one site's would go to another. Start a new one.",
    );
  const differs = (mine: unknown, theirs: unknown): boolean => JSON.stringify(mine) !== JSON.stringify(theirs);
  if (given.formats.length > 0 && differs(formatsOf(given), job.formats))
    invalid('formats: must be those of the batch in appendToId, or be left out');
  for (const [name, theirName] of FIRECRAWL_NAMES)
    if (asked[name] && differs(asked[name], options[name]))
      invalid(`${theirName}: must be as in the batch in appendToId, or be left out`);
}

interface Plan {
  options: Partial<Options>;
  linkRules: LinkRules;
}

const startOf = (given: string): string => vetSeeds([given], undefined, 'url').seeds[0]?.url ?? given;

const dedupeOf = (isLoose: boolean, ignoresQuery: boolean): Options['dedupe'] => ({
  ignoreScheme: isLoose,
  ignoreTrailingSlash: isLoose,
  ignoreParams: ignoresQuery ? [EVERY_PARAM] : [],
});

export function planCrawl(given: z.output<typeof crawlBody>): Plan {
  const reach = given.allowSubdomains ? 'domain' : 'host';
  return {
    options: {
      ...optionsOf(given.scrapeOptions),
      scope: given.allowExternalLinks ? 'any' : reach,
      maxPages: given.limit,
      // A maxDepth of 0 would leave sitemaps unread.
      maxDepth: given.maxDiscoveryDepth || null,
      sitemaps: given.sitemap !== 'skip',
      delayMs: given.delay === undefined ? null : given.delay * 1000,
      dedupe: dedupeOf(given.deduplicateSimilarURLs, given.ignoreQueryParameters),
    },
    linkRules: {
      readsLinks: given.sitemap !== 'only' && given.maxDiscoveryDepth !== 0,
      home: homeOf(startOf(given.url), reach, given.crawlEntireDomain),
      patterns: { include: given.includePaths, exclude: given.excludePaths, isOnFullUrl: given.regexOnFullURL },
    },
  };
}

export function planMap(given: z.output<typeof mapBody>): Plan {
  const reach = given.includeSubdomains ? 'domain' : 'host';
  return {
    options: {
      ...headerOptionsOf({}, given.location?.languages),
      scope: reach,
      // A crawl keeps ten times this many URLs that it has not fetched, and half of those may be of one shape.
      maxPages: Math.ceil(given.limit / 4),
      sitemaps: given.sitemap !== 'skip',
      traps: 'off',
      dedupe: dedupeOf(true, given.ignoreQueryParameters),
    },
    linkRules: {
      readsLinks: given.sitemap !== 'only',
      onlyLists: true,
      home: homeOf(startOf(given.url), reach, false),
    },
  };
}
