import type { Client, Crawl } from '../../client/index.ts';
import { ignoreStatus } from './api-errors.ts';
import { UsageError } from './exit.ts';

export const CRAWL_ARGUMENT = "a crawl's name, its id, or enough of the id's start to be unique";
export const OPTIONAL_CRAWL_ARGUMENT = `${CRAWL_ARGUMENT} (default: the latest crawl)`;

const MAY_BE_ID = /^[\w-]+$/;

async function findExactly(client: Client, given: string): Promise<Crawl | undefined> {
  if (given.trim() === '') return undefined;
  const byId = MAY_BE_ID.test(given) && (await client.getCrawl(given).catch(ignoreStatus(404)));
  // A Worker of the first release knows no names, and refuses the question.
  return byId || (await client.listCrawls({ name: given }).catch(ignoreStatus(400)))?.crawls[0];
}

/** The crawl with this id, name or unique prefix; with none given, the latest. */
export async function findCrawl(client: Client, prefix: string | undefined): Promise<Crawl> {
  if (prefix === undefined) {
    const [latest] = (await client.listCrawls({ limit: 1 })).crawls;
    if (!latest) throw new Error('there are no crawls yet. Start one with: crawl URL');
    return latest;
  }
  // An unset shell variable must not match whichever crawl exists.
  if (prefix.trim() === '') throw new UsageError('that is not a crawl id or name: it is empty');
  const found = await findExactly(client, prefix);
  if (found) return found;
  if (!MAY_BE_ID.test(prefix)) throw new UsageError('that is not a crawl id, and no crawl has that name');
  const matches: Crawl[] = [];
  for await (const crawl of client.crawls()) if (crawl.id.startsWith(prefix)) matches.push(crawl);
  const [match, other] = matches;
  if (!match) throw new Error(`no crawl has an id that starts with "${prefix}", or that name`);
  if (other) throw new UsageError(`"${prefix}" fits ${matches.length} crawls, such as ${match.id} and ${other.id}`);
  return match;
}

/**
 * For `TEXT [CRAWL]`. Other commands put the crawl first, so both orders are taken: an id is the crawl wherever it is,
 * and of two names the second. `isText` says when the second argument cannot be the start of an id.
 */
export async function textAndCrawl(
  client: Client,
  first: string,
  second: string | undefined,
  isText: (second: string) => boolean = () => false,
): Promise<[string, Crawl]> {
  if (second === undefined) return [first, await findCrawl(client, undefined)];
  const [early, late] = await Promise.all([findExactly(client, first), findExactly(client, second)]);
  if (early && (!late || early.id === first)) return [second, early];
  if (late) return [first, late];
  return isText(second) ? [second, await findCrawl(client, first)] : [first, await findCrawl(client, second)];
}

export const urlAndCrawl = (client: Client, first: string, second: string | undefined): Promise<[string, Crawl]> =>
  textAndCrawl(client, first, second, (text) => !MAY_BE_ID.test(text) && MAY_BE_ID.test(first));
