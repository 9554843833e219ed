import { ApiError, type Client, type Crawl } from '../../client/index.ts';
import { UsageError } from './exit.ts';

export const CRAWL_ARGUMENT = "a crawl's name, its id, or enough of the id's start to be unique";
export const OPTIONAL_CRAWL_ARGUMENT = `${CRAWL_ARGUMENT} (default: the latest crawl)`;

const unless =
  (status: number) =>
  (error: unknown): undefined => {
    if (!(error instanceof ApiError && error.status === status)) throw error;
  };

/** The crawl with this id, name or unique prefix; with none given, the latest. */
export async function findCrawl(client: Client, prefix: string | undefined): Promise<Crawl> {
  if (prefix === undefined) {
    const [latest] = (await client.listCrawls({ limit: 1 })).crawls;
    if (!latest) throw new Error('there are no crawls yet. Start one with: crawl URL');
    return latest;
  }
  // An unset shell variable must not match whichever crawl exists.
  if (prefix.trim() === '') throw new UsageError('that is not a crawl id or name: it is empty');
  const mayBeId = /^[\w-]+$/.test(prefix);
  const byId = mayBeId && (await client.getCrawl(prefix).catch(unless(404)));
  // A Worker of the first release knows no names, and refuses the question.
  const found = byId || (await client.listCrawls({ name: prefix }).catch(unless(400)))?.crawls[0];
  if (found) return found;
  if (!mayBeId) throw new UsageError('that is not a crawl id, and no crawl has that name');
  const matches: Crawl[] = [];
  for await (const crawl of client.crawls()) if (crawl.id.startsWith(prefix)) matches.push(crawl);
  const [match, other] = matches;
  if (!match) throw new Error(`no crawl has an id that starts with "${prefix}", or that name`);
  if (other) throw new UsageError(`"${prefix}" fits ${matches.length} crawls, such as ${match.id} and ${other.id}`);
  return match;
}

/** Other commands put the crawl first, so both orders are taken. A name may hold a dot, but seldom the others. */
export const urlAndCrawl = (first: string, second: string | undefined): [string, string | undefined] =>
  second && !/[/:]/.test(first) && (/[/:]/.test(second) || (second.includes('.') && !first.includes('.')))
    ? [second, first]
    : [first, second];
