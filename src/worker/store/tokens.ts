import type { Token } from '../../core/crawl/tokens.ts';
import type { Context } from './context.ts';
import { statement } from './database.ts';
import { mainDatabase } from './databases.ts';

type Row = Pick<Token, 'id' | 'name' | 'access'> & { crawls: string | null; createdAt: number };

const SELECT = 'SELECT id, name, access, crawls, created_at AS createdAt FROM tokens';

async function read(context: Context, clause: string, ...values: string[]): Promise<Token[]> {
  const rows = await mainDatabase(context).rows<Row>(statement(`${SELECT} ${clause}`, ...values));
  return rows.map((row) => ({
    ...row,
    crawls: JSON.parse(row.crawls ?? 'null') as Token['crawls'],
    createdAt: new Date(row.createdAt).toISOString(),
  }));
}

export const readTokens = (context: Context): Promise<Token[]> => read(context, 'ORDER BY created_at, id');

export const readToken = async (context: Context, hash: string): Promise<Token | undefined> =>
  (await read(context, 'WHERE hash = ?', hash))[0];

/** Answers false if there are `most` already. */
export async function insertToken(
  context: Context,
  hash: string,
  { id, name, access, crawls, createdAt }: Token,
  most: number,
): Promise<boolean> {
  const sql = 'INSERT OR IGNORE INTO tokens SELECT ?, ?, ?, ?, ?, ? WHERE (SELECT count(*) FROM tokens) < ?';
  const [, stored = []] = await mainDatabase(context).batch([
    statement(sql, hash, id, name, access, crawls && JSON.stringify(crawls), Date.parse(createdAt), most),
    statement('SELECT 1 FROM tokens WHERE hash = ?', hash),
  ]);
  return stored.length > 0;
}

/** Answers whether there was one. */
export async function deleteToken(context: Context, id: string): Promise<boolean> {
  const [found = []] = await mainDatabase(context).batch([
    statement('SELECT 1 FROM tokens WHERE id = ?', id),
    statement('DELETE FROM tokens WHERE id = ?', id),
  ]);
  return found.length > 0;
}
