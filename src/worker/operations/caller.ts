import { noSuchCrawl } from '../../core/crawl/errors.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import type { Principal } from '../../core/crawl/tokens.ts';
import type { Context } from '../store/context.ts';
import { readCrawl } from '../store/crawls.ts';
import { authorize } from './access.ts';

export interface Caller {
  context: Context;
  principal: Principal;
  /** The Worker runs on Cloudflare's network, from which some hosts cannot be reached. */
  isDeployed: boolean;
}

/** Every operation on one crawl starts here. */
export async function crawlFor(caller: Caller, id: string, need: Principal['access'] = 'read'): Promise<CrawlRecord> {
  authorize(caller.principal, need, id);
  const crawl = await readCrawl(caller.context, id);
  return crawl && crawl.status !== 'deleted' ? crawl : noSuchCrawl(id);
}
