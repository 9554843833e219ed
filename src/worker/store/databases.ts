// Which D1 database holds what. DB lists every crawl; a crawl's rows and its index may be in DB_2, SEARCH_2 and so on.

import { RequestError } from '../../core/crawl/errors.ts';
import type { CrawlRecord } from '../../core/crawl/records.ts';
import type { Env } from '../platform/env.ts';
import type { Context } from './context.ts';
import type { Database } from './database.ts';
import type { DatabaseKind } from './migrate.ts';
import { openMigrated } from './migrate.ts';

/** The bindings of one kind, the first one first. */
export const bindingsOf = (env: Env, kind: DatabaseKind): string[] => [
  kind,
  ...Object.keys(env).filter((name) => name.startsWith(kind) && /^_\d+$/.test(name.slice(kind.length))),
];

export function openDatabase(
  { env, databases }: Pick<Context, 'env' | 'databases'>,
  kind: DatabaseKind,
  binding: string = kind,
): Database {
  const d1 = env[binding as DatabaseKind] as D1Database | undefined;
  if (!d1) throw new RequestError('unavailable', `The Worker has no D1 binding named ${binding}, which holds data.`);
  const database = databases.get(binding) ?? openMigrated(d1, kind, binding);
  databases.set(binding, database);
  return database;
}

export const mainDatabase = (context: Context): Database => openDatabase(context, 'DB');

export const crawlDatabases = (context: Context): Database[] =>
  bindingsOf(context.env, 'DB').map((binding) => openDatabase(context, 'DB', binding));

/** The database of a crawl's rows. All of its sites share one today, but a caller that wants one site says which. */
export const databaseOf = (context: Context, crawl: Pick<CrawlRecord, 'database'>, _site?: string): Database =>
  openDatabase(context, 'DB', crawl.database);

export const searchDatabaseOf = (context: Context, crawl: Pick<CrawlRecord, 'searchDatabase'>): Database =>
  openDatabase(context, 'SEARCH', crawl.searchDatabase);

/** The emptiest database of a kind. `binding` is undefined for the first one, as in a crawl's record. */
export async function emptiestDatabase(
  context: Context,
  kind: DatabaseKind,
): Promise<{ binding: string | undefined; bytes: number }> {
  const bindings = bindingsOf(context.env, kind);
  const sizes = await Promise.all(bindings.map((binding) => openDatabase(context, kind, binding).size()));
  const bytes = Math.min(...sizes);
  const place = sizes.indexOf(bytes);
  return { binding: place === 0 ? undefined : bindings[place], bytes };
}
