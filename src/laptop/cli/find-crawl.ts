import { ApiError, type Client, type Crawl } from '../../client/index.ts';
import { UsageError } from './exit.ts';

export const CRAWL_ARGUMENT = 'a crawl id, or enough of its start to be unique';
export const OPTIONAL_CRAWL_ARGUMENT = `${CRAWL_ARGUMENT} (default: the latest crawl)`;

/** The crawl with this id or unique prefix; with none given, the latest. */
export async function findCrawl(client: Client, prefix: string | undefined): Promise<Crawl> {
  if (prefix === undefined) {
    const [latest] = (await client.listCrawls({ limit: 1 })).crawls;
    if (!latest) throw new Error('there are no crawls yet. Start one with: crawl URL');
    return latest;
  }
  // An unset shell variable must not match whichever crawl exists.
  if (!/^[\w-]+$/.test(prefix))
    throw new UsageError('that is not a crawl id, which holds only letters, digits, - and _');
  try {
    return await client.getCrawl(prefix);
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 404)) throw error;
  }
  const matches: Crawl[] = [];
  for await (const crawl of client.crawls()) if (crawl.id.startsWith(prefix)) matches.push(crawl);
  const [match, other] = matches;
  if (!match) throw new Error(`no crawl has an id that starts with "${prefix}"`);
  if (other) throw new UsageError(`"${prefix}" fits ${matches.length} crawls, such as ${match.id} and ${other.id}`);
  return match;
}

/** Other commands put the crawl first, so both orders are taken. Only a URL holds these characters. */
export const urlAndCrawl = (first: string, second: string | undefined): [string, string | undefined] =>
  second && /[./:]/.test(second) ? [second, first] : [first, second];
