// What a crawl's coordinator is asked and told. Old and new code overlap during a deploy, so add fields; never change one.

import type { ErrorCode } from './errors.ts';
import type { BasicLogins } from './logins.ts';
import type { HostIdle } from './messages.ts';
import type { Options } from './options.ts';
import type { Applied, CrawlRecord } from './records.ts';
import type { Usage } from './usage.ts';

export type Action = 'pause' | 'resume' | 'cancel' | 'recrawl';

/** `isLoading` holds dispatch back while the seeds are changed, or lets it go on. */
export interface ApplyCommand {
  type: 'apply';
  patch: Partial<Options>;
  basicLogins: BasicLogins | undefined;
  applied: Applied;
  isLoading?: boolean;
}

/** What a user does to a crawl. */
export type Command =
  | { type: Action | 'delete'; accept?: boolean }
  | { type: 'edit'; patch: Partial<Options> }
  | ApplyCommand
  | { type: 'prioritize'; seeds: { url: string; level: number }[] }
  | { type: 'refetch'; urls: string[] }
  | { type: 'drop-seeds'; urls: string[] }
  | { type: 'reopen-shape'; site: string; shape: string }
  | { type: 'erase'; url: string };

/** What another part has found out. Telling it twice changes nothing. */
export type Report =
  | { type: 'indexed'; through: number; leftOut: number; usage: Partial<Usage> }
  | { type: 'index-failed'; message: string }
  | { type: 'pack-lost'; pack: string }
  | HostIdle;

/** An error loses its class on the way to the caller, so a refusal is an answer. */
export type Reply = { crawl: CrawlRecord } | { error: { code: ErrorCode; message: string } };
