// Who may do what. Every operation asks here, whichever route or protocol it came by.

import { noSuchCrawl, RequestError } from '../../core/crawl/errors.ts';

export interface Principal {
  access: 'read' | 'write';
  /** Null for all of them. */
  crawls: string[] | null;
}

/** The holder of EDGECRAWL_TOKEN. */
export const OWNER: Principal = { access: 'write', crawls: null };

export const maySee = ({ crawls }: Principal, crawl: string): boolean => crawls === null || crawls.includes(crawl);

/** A crawl that the caller may not see does not exist for it. With no `crawl`, the operation concerns them all. */
export function authorize(principal: Principal, need: Principal['access'], crawl?: string): void {
  if (crawl !== undefined && !maySee(principal, crawl)) noSuchCrawl(crawl);
  if (need === 'write' && principal.access !== 'write')
    throw new RequestError('forbidden', 'This token may only read.');
  if (crawl === undefined && principal.crawls !== null)
    throw new RequestError('forbidden', 'This token is limited to some crawls.');
}
