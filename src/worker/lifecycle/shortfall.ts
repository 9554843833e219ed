// Looks at the first seeds of a round that ended with almost nothing, to say why.

import { decode, toUtf8 } from '../../core/body/charset.ts';
import { isHtml } from '../../core/body/media-type.ts';
import { isRendered, readableOf } from '../../core/crawl/readable.ts';
import {
  describeShortfall,
  endsAtSignIn,
  hasShortfall,
  type Landing,
  mayBeShutOut,
} from '../../core/crawl/shortfall.ts';
import { baseOf, readableIn, urlOf } from '../../core/crawl/url-records.ts';
import { mainContent } from '../../core/extract/main-content.ts';
import { readPage } from '../../core/html/read-page.ts';
import { agentTokenOf } from '../../core/robots/agent.ts';
import { MAX_HOPS } from '../pipeline/3-fetch/request/redirect-chain.ts';
import { log } from '../platform/log.ts';
import { decompress } from '../store/bodies.ts';
import type { CrawlTransaction } from '../transaction/transaction.ts';
import { framesOf } from './lost-bodies.ts';

const SEEDS_LOOKED_AT = 3;
const MAX_BODY_BYTES = 1024 * 1024;
const MAX_LINKS = 1000;

async function landingOf(tx: CrawlTransaction, seed: string): Promise<Landing | undefined> {
  let landing: Landing | undefined;
  let url: string | undefined = seed;
  for (let hops = 0; url !== undefined && hops <= MAX_HOPS; hops++) {
    const id = tx.idOf(url);
    await Promise.all([tx.load([id]), tx.loadRoots([url])]);
    const row = tx.get(id.key);
    if (!row)
      return (
        landing && { ...landing, refusal: tx.rules.refuseAddress(url, tx.roots) ?? tx.rules.refuseLink(url, tx.roots) }
      );
    landing = { seed: landing?.seed ?? urlOf(row), row };
    url = row.state === 'redirected' ? row.page.redirectTo : undefined;
  }
  return landing;
}

/** A round must not wait for the bucket for the sake of a note. */
async function bytesOf(tx: CrawlTransaction, { row }: Landing): Promise<Uint8Array | undefined> {
  const { body, bytes = 0 } = readableIn(row, isHtml) ?? {};
  if (!body || bytes > MAX_BODY_BYTES) return undefined;
  try {
    const frames = await framesOf(tx, [body]);
    const frame = frames.get(body);
    return frame && decompress(frame);
  } catch (error) {
    log('warn', 'seed-unread', { crawl: tx.crawl.id, error });
    return undefined;
  }
}

async function bodyOf(tx: CrawlTransaction, landing: Landing): Promise<Landing['body']> {
  const { row } = landing;
  const bytes = row.state === 'fetched' && (await bytesOf(tx, landing));
  if (!bytes || !row.page.stored) return undefined;
  const url = baseOf(row, row.page.stored.content);
  const { type, typeHeader } = readableOf(row.page.stored);
  const { utf8, encoding } = toUtf8(bytes, typeHeader ?? null);
  const links = readPage(
    utf8,
    url,
    encoding,
    agentTokenOf(tx.crawl.options.userAgent),
    isRendered(row.page.stored.content),
  )
    .links.slice(0, MAX_LINKS)
    .filter((link) => tx.idOf(link).key !== row.key);
  await tx.loadRoots(links);
  return {
    html: decode(bytes, encoding),
    text: mainContent({ url, body: bytes, type, typeHeader }, 'text') ?? '',
    links: links.map((link) => ({ url: link, refusal: tx.rules.refuseLink(link, tx.roots) })),
  };
}

/** For a round that has just completed. It reads nothing unless that has few pages. */
export async function noteShortfall(tx: CrawlTransaction): Promise<void> {
  const { crawl } = tx;
  crawl.shortfall = undefined;
  const isShort = hasShortfall(crawl);
  if (!isShort && !mayBeShutOut(crawl)) return;
  // By the row, since seeds may lead to the same page.
  const landings = new Map<string, Landing>();
  for (const seed of crawl.seeds.slice(0, SEEDS_LOOKED_AT)) {
    const landing = await landingOf(tx, seed);
    if (landing && (isShort || endsAtSignIn(landing)) && !landings.has(landing.row.key))
      landings.set(landing.row.key, { ...landing, body: await bodyOf(tx, landing) });
  }
  crawl.shortfall = describeShortfall(crawl, [...landings.values()]);
}
