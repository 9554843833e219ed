import { z } from 'zod';
import manifest from '../../../package.json' with { type: 'json' };
import { cronProblemOf } from '../freshness/schedule.ts';
import { PRESETS } from '../traps/presets/index.ts';
import { presetSchema } from '../traps/presets/schema.ts';
import { normalizeUrl } from '../url/normalize.ts';
import { contentSchema, fieldsSchema } from './reading-options.ts';
import { HIDDEN, secret } from './secrets.ts';
import { PRIORITIES } from './states.ts';

export const VERSION: string = manifest.version;
export const DEFAULT_MAX_PAGES = 10_000;
export const DEFAULT_DELAY_MS = 1000;
export const MAX_SEEDS = 200_000;

const PRESET_NAMES = ['auto', 'none', ...PRESETS.map(({ name }) => name)];
const MIB = 1024 * 1024;
export const MOST_BYTES = 20 * MIB;
const DAY_MS = 86_400_000;
const YEAR_SECONDS = 31_536_000;
const MAX_HEADER_CHARS = 8192;
const MAX_LOGIN_FIELDS = 20;
/** The crawler sets these itself, and a wrong value would corrupt the exchange. */
const MANAGED_HEADERS =
  /^(host|connection|content-length|transfer-encoding|accept-encoding|upgrade|range|user-agent|if-none-match|if-modified-since)$/i;

const headerText = z.string().regex(/^[\t\x20-\x7e]*$/, 'must be printable ASCII on one line');
const patterns = z.array(z.string().min(1).max(500)).max(200);
const seconds = z.number().min(1).max(YEAR_SECONDS);

export const labelSchema = z
  .string()
  .refine(
    (text) => text === text.trim() && /^[^\p{C}\u2028\u2029]{1,100}$/u.test(text),
    'must be 1 to 100 characters on one line, with no space at either end',
  );

function checkHeaders(given: Record<string, string>, context: z.RefinementCtx): void {
  for (const name of Object.keys(given)) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name))
      context.addIssue({ code: 'custom', path: [name], message: 'is not a header name' });
    if (MANAGED_HEADERS.test(name))
      context.addIssue({ code: 'custom', path: [name], message: 'is set by the crawler' });
  }
  if (JSON.stringify(given).length > MAX_HEADER_CHARS)
    context.addIssue(`must total under ${MAX_HEADER_CHARS} characters`);
}

const headersFor = (sentTo: 'sites' | 'elsewhere'): z.ZodRecord<z.ZodString, z.ZodString> =>
  z.record(z.string(), secret(headerText, { sentTo })).superRefine(checkHeaders);
const headers = headersFor('sites');

const recrawl = z
  .union(
    [
      z.strictObject({ everySeconds: seconds }),
      z.strictObject({ cron: z.string().max(200) }),
      z.strictObject({
        adaptive: z.literal(true),
        minSeconds: seconds.optional(),
        maxSeconds: seconds.optional(),
        fetchesPerDay: z.number().positive().optional(),
      }),
    ],
    'must be {everySeconds}, {cron} or {adaptive: true, minSeconds?, maxSeconds?, fetchesPerDay?}, with 1 s to a year for any interval',
  )
  .superRefine((schedule, context) => {
    const problem = 'cron' in schedule && cronProblemOf(schedule.cron, Date.now());
    if (problem) context.addIssue({ code: 'custom', path: ['cron'], message: problem });
    if ('adaptive' in schedule && (schedule.minSeconds ?? 1) > (schedule.maxSeconds ?? YEAR_SECONDS)) {
      context.addIssue({ code: 'custom', path: ['minSeconds'], message: 'is more than maxSeconds' });
    }
  });

const webhookKey = z
  .string()
  .max(200)
  .regex(
    /^(whsec_)?(?=.)([A-Za-z\d+/]{4})*([A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/,
    'must be whsec_ and then a key in base64',
  );

/** It is shown with the other options, so it may hold no login. */
const httpUrl = z
  .string()
  .max(2000)
  .refine(
    (url) => {
      const { username, password } = URL.parse(url.trim()) ?? {};
      return normalizeUrl(url).url !== null && !username && !password;
    },
    { message: 'must be an http or https URL, with no user name or password', abort: true },
  );

const webhook = z.strictObject({
  // It is requested as it was given, and not normalized.
  url: httpUrl.refine((url) => URL.canParse(url), 'must be an http or https URL'),
  secret: secret(webhookKey, { sentTo: 'elsewhere', isOmitted: true }),
});

const destination = z
  .strictObject({
    type: z.enum(['opensearch', 'elasticsearch', 'meilisearch']),
    url: z
      .string()
      .max(2000)
      .refine(
        (url) => /^https?:\/\/[^@?#]+$/i.test(url) && URL.canParse(url),
        'must be an http or https URL, with no user name or query. A key goes in destination.headers',
      ),
    index: z.string().regex(/^[A-Za-z\d][\w.-]{0,199}$/, 'must be letters, digits, -, _ and ., from a letter or digit'),
    headers: headersFor('elsewhere').optional(),
    unit: z.enum(['page', 'chunk']).default('page'),
  })
  .superRefine(({ type, index }, context) => {
    const [forbidden, what] = type === 'meilisearch' ? [/\./, 'a dot'] : [/[A-Z]/, 'a capital'];
    if (forbidden.test(index))
      context.addIssue({ code: 'custom', path: ['index'], message: `may not hold ${what} in ${type}` });
  });
export type Destination = z.output<typeof destination>;

const login = z.strictObject({
  url: httpUrl,
  fields: z
    .record(z.string().min(1).max(200), secret(z.string().max(1000), { sentTo: 'sites' }))
    .refine((fields) => Object.keys(fields).length > 0, 'must name at least one field of the form')
    .refine((fields) => Object.keys(fields).length <= MAX_LOGIN_FIELDS, `may name ${MAX_LOGIN_FIELDS} fields at most`),
});

const ignoreParams = z.array(z.string().min(1).max(100)).max(100);
const dedupe = z.strictObject({
  ignoreScheme: z.boolean().default(false),
  ignoreTrailingSlash: z.boolean().default(false),
  ignoreParams: ignoreParams.default([]),
});

/** Options that PATCH may change. Null takes a limit or a setting away. */
const editable = {
  name: labelSchema.nullable().describe('A label that no other crawl has.'),
  include: patterns.describe('Globs. If any are given, only URLs that match one are fetched.'),
  exclude: patterns.describe('Globs. URLs that match one are not fetched.'),
  maxPages: z.int().min(1).max(20_000_000).nullable().describe('URLs requested in a round.'),
  maxDepth: z.int().min(0).nullable().describe('Links from a seed, by the shortest path.'),
  maxSeconds: z.number().positive().max(YEAR_SECONDS).nullable().describe('Length of a round, less pauses.'),
  delayMs: z.number().min(0).max(DAY_MS).nullable().describe('Gap between requests. Never lowers a Crawl-delay.'),
  concurrency: z.int().min(1).max(6).describe('Requests in flight to a hostname, where the delay is 0.'),
  maxCrawlDelayMs: z.number().min(0).max(DAY_MS).describe('A site that asks for a longer gap is skipped.'),
  headers: headers.nullable().describe("Sent to the seeds' own origins only. Values are never shown again."),
  login: login.nullable().describe('The page with the sign-in form, and what to type. Values are never shown again.'),
  metaRobots: z.enum(['obey', 'ignore']).describe('ignore disregards noindex and nofollow. robots.txt always holds.'),
  render: z.enum(['auto', 'always', 'never']).describe('auto renders the pages that need JavaScript in a browser.'),
  maxBrowserSeconds: z.number().positive().max(YEAR_SECONDS).describe('Browser time for rendering, in a round.'),
  timeoutMs: z.int().min(1).max(300_000).describe('For a whole response.'),
  maxBytes: z.int().min(1).max(MOST_BYTES).describe('A longer body is cut, kept and marked truncated.'),
  retries: z.int().min(0).max(10),
  retryDelayMs: z.number().min(0).max(3_600_000).describe('Wait before the first retry. It doubles each time.'),
  traps: z.enum(['auto', 'off']).describe('off follows everything in scope, and applies no preset.'),
  preset: z
    .union([z.enum(PRESET_NAMES), presetSchema], `must be one of ${PRESET_NAMES.join(', ')}, or a preset as an object`)
    .describe('auto recognises an application by its pages.'),
  search: z.boolean().describe('Build the full-text index. Switched on later, it is built from the stored bodies.'),
  content: contentSchema.nullable().describe('CSS selectors that say what the main content is.'),
  fields: fieldsSchema.nullable().describe('Values to read from each page, by CSS selectors.'),
  keepVersions: z.int().min(1).max(1000).describe('Of each page, the latest included.'),
  recrawl: recrawl.nullable(),
  webhook: webhook.nullable(),
  destination: destination
    .nullable()
    .describe('An index to keep equal to the indexable pages. Header values are never shown again.'),
};

const fixed = {
  scope: z.enum(['prefix', 'host', 'domain', 'any']),
  robotsMatch: z.enum(['standard', 'substring']),
  userAgent: headerText.max(300).regex(/^[A-Za-z]/, 'must begin with the name of the crawler'),
  allowPrivate: z.boolean().describe('Fetch private hosts that no seed names.'),
  sitemaps: z.boolean(),
  purposes: z
    .array(z.enum(['search', 'ai-input', 'ai-train']))
    .describe('Skip what a Content-Signal refuses for these.'),
  dedupe,
};

export const optionsSchema = z.strictObject({ ...fixed, ...editable });
export type Options = z.output<typeof optionsSchema>;

export const DEFAULT_OPTIONS: Options = {
  name: null,
  scope: 'host',
  include: [],
  exclude: [],
  maxPages: null,
  maxDepth: null,
  maxSeconds: null,
  delayMs: null,
  concurrency: 1,
  maxCrawlDelayMs: 300_000,
  robotsMatch: 'standard',
  userAgent: `edgecrawl/${VERSION}`,
  headers: null,
  allowPrivate: false,
  sitemaps: true,
  purposes: [],
  dedupe: { ignoreScheme: false, ignoreTrailingSlash: false, ignoreParams: [] },
  timeoutMs: 30_000,
  maxBytes: 5 * MIB,
  retries: 3,
  retryDelayMs: 2000,
  traps: 'auto',
  preset: 'auto',
  recrawl: null,
  webhook: null,
  destination: null,
  search: false,
  content: null,
  fields: null,
  keepVersions: 5,
  login: null,
  metaRobots: 'obey',
  render: 'auto',
  maxBrowserSeconds: 36_000,
};

export const seedSchema = z.union(
  [z.string(), z.strictObject({ url: z.string(), priority: z.enum(PRIORITIES).optional() })],
  'must be a URL, or {url, priority} with a priority of high, normal or low',
);
export type SeedInput = z.input<typeof seedSchema>;

export const seedsSchema = z.strictObject({ seeds: z.array(seedSchema).min(1, 'must hold at least one seed') });
export const MAX_URLS_A_COMMAND = 1000;
export const refetchSchema = z.strictObject({ urls: z.array(z.string().min(1)).min(1).max(MAX_URLS_A_COMMAND) });
export const dropSeedsSchema = z.strictObject({ seeds: z.array(seedSchema).min(1).max(MAX_URLS_A_COMMAND) });
export const reopenShapeSchema = z.strictObject({
  host: z.string().min(1).max(300),
  shape: z.string().min(1).max(1000),
});
export const createSchema = optionsSchema.partial().extend(seedsSchema.shape);
export type CreateRequest = z.input<typeof createSchema>;

const dedupeEdit = z
  .strictObject({ ignoreScheme: z.boolean(), ignoreTrailingSlash: z.boolean(), ignoreParams })
  .partial()
  .describe('ignoreParams replaces the list. The other fields may be given only as they are.');
/** `HIDDEN` is no key, so an edit that keeps the stored one must allow it by name. */
const webhookEdit = webhook.extend({ secret: webhook.shape.secret.or(z.literal(HIDDEN)) }).nullable();
export const patchSchema = z.strictObject({ ...editable, webhook: webhookEdit, dedupe: dedupeEdit }).partial();
export type PatchRequest = z.input<typeof patchSchema>;

export const checkSchema = optionsSchema.partial().extend({
  url: z.string(),
  base: z.string().optional(),
  robotsTxt: z.string().optional(),
  seeds: z.array(seedSchema).optional(),
});
export type CheckRequest = z.input<typeof checkSchema>;
