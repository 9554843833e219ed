// Who may do what. Every route and every tool asks here, whichever protocol it came by.

import { noSuchCrawl, RequestError } from '../../core/crawl/errors.ts';
import type { Principal } from '../../core/crawl/tokens.ts';

/**
 * `read` and `write` are of one crawl, or with none named of the whole installation.
 * `any` is for what shows each token only its own crawls.
 */
export type Need = 'any' | 'read' | 'write' | 'owner';

/** The holder of EDGECRAWL_TOKEN. */
export const OWNER: Principal = { access: 'write', crawls: null, isOwner: true };

export const maySee = ({ crawls }: Principal, crawl: string): boolean => crawls === null || crawls.includes(crawl);

function whyNot({ access, crawls, isOwner }: Principal, need: Need, crawl?: string): string | null {
  if (need === 'any' || isOwner) return null;
  if (need === 'owner') return 'Only EDGECRAWL_TOKEN may do this.';
  if (need === 'write' && access !== 'write') return 'This token may only read.';
  return crawl === undefined && crawls !== null ? 'This token is limited to some crawls.' : null;
}

export const may = (principal: Principal, need: Need): boolean => whyNot(principal, need) === null;

/** A crawl that the caller may not see does not exist for it. */
export function authorize(principal: Principal, need: Need, crawl?: string): void {
  if (need !== 'owner' && crawl !== undefined && !maySee(principal, crawl)) noSuchCrawl(crawl);
  const refusal = whyNot(principal, need, crawl);
  if (refusal) throw new RequestError('forbidden', refusal);
}

/** Secrets go where the owner sent them. Anyone else could send them to a server, or a public form, that shows them. */
export function authorizeMove(principal: Principal, field: string, what: string): void {
  if (!principal.isOwner) throw new RequestError('forbidden', `${field}: ${what} Only EDGECRAWL_TOKEN may do that.`);
}
