import { messageOf, RequestError } from '../../core/crawl/errors.ts';
import { slicesOf } from '../../core/crawl/slices.ts';

export type Parameter = string | number | null;

export interface Statement {
  sql: string;
  parameters: Parameter[];
}

/** A value may hold 2 MB, and a character takes up to three bytes. */
const JSON_CHARS = 600_000;

export const statement = (sql: string, ...parameters: Parameter[]): Statement => ({ sql, parameters });

/** Statements that take any number of values through `json_each(?2)`, with the crawl's id as ?1. */
export function forEachOf(sql: string, crawl: string, values: unknown[], ...more: Parameter[]): Statement[] {
  const texts = values.map((value) => JSON.stringify(value));
  return slicesOf(texts, JSON_CHARS, (text) => text.length).map((part) =>
    statement(sql, crawl, `[${part.join(',')}]`, ...more),
  );
}

/** D1 stops at 10 GB, and the crawls under way need room to finish. */
export const FULL_BYTES = 9e9;

const OUTAGE = /network connection lost|overloaded|transient|code was updated|storage caused object to be reset/i;

/** Whether a failure says nothing of what was being written. D1's errors have no codes. */
export const isOutage = (error: unknown): boolean =>
  error instanceof RequestError ? error.code === 'unavailable' : OUTAGE.test(messageOf(error));

/** D1 for one invocation, counting what the platform limits and bills. */
export class Database {
  calls = 0;
  rowsRead = 0;
  readonly #d1: D1Database;

  constructor(d1: D1Database) {
    this.#d1 = d1;
  }

  /** Runs the statements as one transaction, and answers the rows of each. */
  async batch<Row>(statements: Statement[]): Promise<Row[][]> {
    if (statements.length === 0) return [];
    this.calls++;
    const results = await this.#d1.batch<Row>(
      statements.map(({ sql, parameters }) => this.#d1.prepare(sql).bind(...parameters)),
    );
    for (const { meta } of results) this.rowsRead += meta.rows_read;
    return results.map(({ results: rows }) => rows);
  }

  /** In bytes. */
  async size(): Promise<number> {
    this.calls++;
    const [result] = await this.#d1.batch([this.#d1.prepare('SELECT 1')]);
    return result?.meta.size_after ?? 0;
  }

  async rows<Row>(statements: Statement | Statement[]): Promise<Row[]> {
    return (await this.batch<Row>([statements].flat())).flat();
  }
}
