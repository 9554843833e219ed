// What edgecrawl must have stored for a run to count.
import type { Client } from '../../../src/client/index.ts';
import type { Sites } from '../../sites/sites.ts';

const SAMPLED_BODIES = 100;
const SAMPLED_SEARCHES = 20;

interface Titled {
  id: string;
  title: string;
}

/** `crawlOf` has the id of the crawl for each host. */
export async function checkResults(client: Client, crawlOf: string[], sites: Sites, hasIndex: boolean): Promise<void> {
  const titled = await checkRows(client, crawlOf, sites);
  await checkBodies(client, crawlOf, sites);
  await checkText(client, crawlOf, sites);
  if (hasIndex) await checkIndex(client, titled);
}

/** Answers the pages that an index should find by title. */
async function checkRows(client: Client, crawlOf: string[], { origins, content }: Sites): Promise<Titled[]> {
  const missing = new Map(
    origins.flatMap((origin, host) => content.paths.map((path) => [origin + path, crawlOf[host] ?? ''])),
  );
  const titled: Titled[] = [];
  for (const id of new Set(crawlOf)) {
    for await (const { url, contentHash, title, noindex } of client.pages(id, { state: 'fetched' })) {
      if (missing.get(url) !== id) throw new Error(`${url} is listed twice, or is no page of the crawl's sites`);
      if (!contentHash) throw new Error(`${url} is listed without content`);
      missing.delete(url);
      if (title && !noindex) titled.push({ id, title });
    }
  }
  for (const [example, id] of missing) {
    const { state, reason } = await client.explain(id, example);
    throw new Error(`${missing.size} pages have no fetched row, such as ${example} (${state}, ${reason})`);
  }
  return titled;
}

async function checkBodies(client: Client, crawlOf: string[], { origins, content, pageCount }: Sites): Promise<void> {
  const samples = Math.min(SAMPLED_BODIES, pageCount);
  for (let sample = 0; sample < samples; sample++) {
    const host = sample % origins.length;
    const path = content.paths[Math.floor((sample * content.paths.length) / samples)] ?? '';
    const url = origins[host] + path;
    const stored = Buffer.from(await (await client.content(crawlOf[host] ?? '', url)).arrayBuffer());
    if (!content.body(host, path)?.equals(stored)) throw new Error(`the stored body of ${url} is not what was served`);
  }
}

async function checkText(client: Client, crawlOf: string[], { origins, content }: Sites): Promise<void> {
  if (!content.isTextOf) return;
  for (const [host, origin] of origins.entries()) {
    for (const path of content.paths) {
      const text = await (await client.content(crawlOf[host] ?? '', origin + path, 'text')).text();
      if (!content.isTextOf(path, text)) throw new Error(`the text of ${origin + path} is not whole`);
    }
  }
}

/** Titles repeat, so a hit need not be the page whose title was asked for. */
async function checkIndex(client: Client, titled: Titled[]): Promise<void> {
  for (let sample = 0; sample < SAMPLED_SEARCHES; sample++) {
    const page = titled[Math.floor((sample * titled.length) / SAMPLED_SEARCHES)];
    if (!page) throw new Error('no page has a title to search for');
    const hits = await client.search(page.id, page.title);
    if (!hits.some(({ title }) => title === page.title))
      throw new Error(`a search for the title "${page.title}" does not find it`);
  }
}
