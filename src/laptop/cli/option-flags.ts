import { type Command, Option, type OptionValues } from 'commander';
import type { CrawlRequest, PatchRequest } from '../../client/index.ts';
import { UsageError } from './exit.ts';
import { count, nameOrJsonFile, number, pairs, repeated } from './parse.ts';

/** A flag, and the crawl option that it sets: `name`, or `name.field`. */
type Binding = [target: keyof CrawlRequest | `${keyof CrawlRequest}.${string}`, option: Option];

const plain = (flag: string, help: string): Option => new Option(flag, help);
const numeric = (flag: string, help: string): Option =>
  new Option(flag, help).argParser(/<(?:n|bytes)>/.test(flag) ? count : number);
const list = (flag: string, help: string): Option => new Option(flag, `${help}; repeatable`).argParser(repeated);
const choice = (flag: string, help: string, ...values: string[]): Option => new Option(flag, help).choices(values);
const adaptive = (flag: string, help: string): Option =>
  numeric(flag, help).implies({ adaptive: true }).conflicts(['every', 'cron']);

const GROUPS: Record<string, Binding[]> = {
  'What to crawl:': [
    ['name', plain('--name <label>', 'a unique name, which other commands take in place of the id')],
    ['scope', choice('--scope <scope>', 'how far links may lead; host by default', 'prefix', 'host', 'domain', 'any')],
    ['include', list('--include <glob>', 'fetch only URLs that match')],
    ['exclude', list('--exclude <glob>', 'never fetch URLs that match')],
    ['sitemaps', plain('--no-sitemaps', 'do not read sitemaps')],
    ['allowPrivate', plain('--allow-private', 'follow links to private hosts that no seed names')],
    ['traps', choice('--traps <mode>', 'detect endless URL families; auto by default', 'auto', 'off')],
    [
      'preset',
      plain(
        '--preset <name|file>',
        'mediawiki, gitea, wordpress, redmine, none, or a .json file of your own; auto by default',
      ).argParser(nameOrJsonFile),
    ],
    ['dedupe.ignoreScheme', plain('--ignore-scheme', 'treat http and https as one page')],
    ['dedupe.ignoreTrailingSlash', plain('--ignore-trailing-slash', 'treat /a and /a/ as one page')],
    ['dedupe.ignoreParams', list('--ignore-param <name>', 'a query parameter that makes no new page')],
  ],
  'Limits:': [
    ['maxPages', numeric('--max-pages <n>', 'URLs to request (default: 10000, or the number of seeds)')],
    ['maxDepth', numeric('--max-depth <n>', 'links from a seed')],
    ['maxSeconds', numeric('--max-seconds <seconds>', 'length of the crawl, less pauses')],
    ['maxBytes', numeric('--max-bytes <bytes>', 'cut a longer body (default: 5 MiB)')],
  ],
  'Politeness:': [
    ['delayMs', numeric('--delay <ms>', "gap between requests to a host (default: the site's Crawl-delay, else 1000)")],
    ['concurrency', numeric('--concurrency <n>', 'requests in flight to a host, up to 6, with --delay 0')],
    ['maxCrawlDelayMs', numeric('--max-crawl-delay <ms>', 'skip a site that asks for more (default: 300000)')],
    ['robotsMatch', choice('--robots-match <mode>', 'how Disallow rules match', 'standard', 'substring')],
    ['metaRobots', choice('--meta-robots <mode>', 'ignore noindex and nofollow, on your own site', 'obey', 'ignore')],
    ['purposes', list('--purpose <use>', "search, ai-input or ai-train: skip what a site's Content-Signal refuses")],
  ],
  'Requests:': [
    ['userAgent', plain('--user-agent <text>', 'its first word selects the robots.txt group')],
    ['headers', plain('--header <name:value>', "send to the seeds' own origins; repeatable").argParser(pairs(':'))],
    ['timeoutMs', numeric('--timeout <ms>', 'for a whole response (default: 30000)')],
    ['retries', numeric('--retries <n>', 'for 408, 429, 5xx and network faults (default: 3)')],
    ['retryDelayMs', numeric('--retry-delay <ms>', 'first wait, doubled each time (default: 2000)')],
  ],
  'Reading:': [
    ['render', choice('--render <when>', 'run JavaScript in a browser (default: auto)', 'auto', 'always', 'never')],
    ['maxBrowserSeconds', numeric('--max-browser-seconds <seconds>', 'for rendering, in a round (default: 36000)')],
    ['content.only', list('--only <css>', 'take just these elements as the main content')],
    ['content.without', list('--without <css>', 'leave these elements out of the main content')],
    ['fields', plain('--field <name=css>', "read an element's text from each page; repeatable").argParser(pairs('='))],
    ['keepVersions', numeric('--keep-versions <n>', 'of each page, the latest included (default: 5)')],
  ],
  'Afterwards:': [
    ['search', plain('--search', 'build the full-text index')],
    ['recrawl.everySeconds', numeric('--every <seconds>', 'recrawl at this interval').conflicts(['cron', 'adaptive'])],
    ['recrawl.cron', plain('--cron <expression>', 'recrawl on this schedule, in UTC').conflicts('adaptive')],
    ['recrawl.adaptive', plain('--adaptive', 'recrawl each page as often as it changes')],
    ['recrawl.minSeconds', adaptive('--min-interval <seconds>', 'shortest adaptive interval')],
    ['recrawl.maxSeconds', adaptive('--max-interval <seconds>', 'longest adaptive interval')],
    ['recrawl.fetchesPerDay', adaptive('--fetches-per-day <n>', 'budget for adaptive recrawls')],
    ['webhook.url', plain('--webhook <url>', 'post events here, signed with --webhook-secret')],
    ['webhook.secret', plain('--webhook-secret <secret>', 'signs webhooks').env('EDGECRAWL_WEBHOOK_SECRET')],
  ],
  'Your own search engine:': [
    [
      'destination.type',
      choice(
        '--destination <type>',
        'keep an index equal to the indexable pages',
        'opensearch',
        'elasticsearch',
        'meilisearch',
      ),
    ],
    ['destination.url', plain('--destination-url <url>', "the engine's address")],
    ['destination.index', plain('--destination-index <name>', 'the index to write to')],
    ['destination.unit', choice('--destination-unit <unit>', 'what a document is; page by default', 'page', 'chunk')],
    [
      'destination.headers',
      plain('--destination-header <name:value>', 'send to the engine, for its key; repeatable')
        .argParser(pairs(':'))
        .env('EDGECRAWL_DESTINATION_HEADER'),
    ],
  ],
};

/** What only a new crawl can be given. */
const FIXED: Binding[0][] = [
  'scope',
  'sitemaps',
  'allowPrivate',
  'robotsMatch',
  'purposes',
  'userAgent',
  'dedupe.ignoreScheme',
  'dedupe.ignoreTrailingSlash',
];

/** What bears on one page. */
const OF_A_PAGE: Binding[0][] = [
  'allowPrivate',
  'maxBytes',
  'delayMs',
  'maxCrawlDelayMs',
  'robotsMatch',
  'metaRobots',
  'purposes',
  'userAgent',
  'headers',
  'timeoutMs',
  'retries',
  'retryDelayMs',
  'render',
  'content.only',
  'content.without',
  'fields',
];

/** The names that `edit --clear` takes, and the edit that each makes. */
export const CLEARED: Record<string, PatchRequest> = {
  name: { name: null },
  include: { include: [] },
  exclude: { exclude: [] },
  'ignore-param': { dedupe: { ignoreParams: [] } },
  'max-pages': { maxPages: null },
  'max-depth': { maxDepth: null },
  'max-seconds': { maxSeconds: null },
  delay: { delayMs: null },
  header: { headers: null },
  login: { login: null },
  content: { content: null },
  field: { fields: null },
  search: { search: false },
  recrawl: { recrawl: null },
  webhook: { webhook: null },
  destination: { destination: null },
};

const TAKES = {
  start: () => true,
  edit: (target) => !FIXED.includes(target),
  scrape: (target) => OF_A_PAGE.includes(target),
  preview: (target) => /^(content|fields)\b/.test(target),
} satisfies Record<string, (target: Binding[0]) => boolean>;

export function addOptionFlags(command: Command, use: keyof typeof TAKES = 'start'): Command {
  for (const [heading, bindings] of Object.entries(GROUPS)) {
    for (const [target, option] of bindings) if (TAKES[use](target)) command.addOption(option.helpGroup(heading));
  }
  return command;
}

/** The options that were given. The rest are left to the server's defaults. */
export function optionsFromFlags(command: Command): CrawlRequest {
  const options: OptionValues = {};
  for (const [target, option] of Object.values(GROUPS).flat()) {
    const value = command.getOptionValue(option.attributeName());
    if (value === undefined || command.getOptionValueSource(option.attributeName()) === 'default') continue;
    const [name = target, field] = target.split('.');
    options[name] = field ? { ...options[name], [field]: value } : value;
  }
  if (options.webhook && !options.webhook.url) {
    if (command.getOptionValueSource('webhookSecret') === 'cli')
      throw new UsageError('--webhook-secret needs --webhook');
    delete options.webhook;
  }
  if (options.webhook && !options.webhook.secret)
    throw new UsageError('--webhook needs --webhook-secret, such as whsec_$(openssl rand -base64 24)');
  checkDestination(command, options);
  return options;
}

function checkDestination(command: Command, options: OptionValues): void {
  const { type, url, index, unit, headers } = options.destination ?? {};
  if (type && url && index) return;
  // A key that is only in the environment asks for nothing.
  if (type || url || index || unit || (headers && command.getOptionValueSource('destinationHeader') === 'cli'))
    throw new UsageError('A destination needs --destination, --destination-url and --destination-index');
  delete options.destination;
}

/** The API's refusals begin with the option's name, which is not what the user typed. */
export function withFlagName(message: string): string {
  const binding = Object.values(GROUPS)
    .flat()
    .find(([target]) => message.startsWith(target) && /^[:.[]/.test(message.slice(target.length)));
  return binding ? `${binding[1].long}, the option ${message}` : message;
}
