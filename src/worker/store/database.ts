import { slicesOf } from '../../core/crawl/slices.ts';
import { throwStorageError } from './failures.ts';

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

interface Read {
  statements: Statement[];
  answer: PromiseWithResolvers<unknown[][]>;
}

/** One D1 database for one invocation, counting what the platform limits and bills. */
export class Database {
  calls = 0;
  rowsRead = 0;
  readonly #d1: D1Database;
  readonly #prepare: () => Promise<void> | undefined;
  readonly #reads: Read[] = [];

  /** `prepare` runs before each call, and answers a promise while the schema is not yet up to date. */
  constructor(d1: D1Database, prepare: () => Promise<void> | undefined = () => undefined) {
    this.#d1 = d1;
    this.#prepare = prepare;
  }

  /** Runs the statements as one transaction, and answers the rows of each. */
  async batch<Row>(statements: Statement[]): Promise<Row[][]> {
    return statements.length === 0 ? [] : (await this.#call<Row>(statements)).map(({ results }) => results);
  }

  /** D1 is across a network, so reads that are begun together, as by `Promise.all`, share one call and one snapshot. */
  async rows<Row>(given: Statement | Statement[]): Promise<Row[]> {
    const read = { statements: [given].flat(), answer: Promise.withResolvers<unknown[][]>() };
    if (read.statements.length === 0) return [];
    if (this.#reads.push(read) === 1) queueMicrotask(() => this.#sendReads());
    return (await read.answer.promise).flat() as Row[];
  }

  /** In bytes. */
  async size(): Promise<number> {
    return (await this.#call([statement('SELECT 1')]))[0]?.meta.size_after ?? 0;
  }

  #sendReads(): void {
    const reads = this.#reads.splice(0);
    this.batch(reads.flatMap(({ statements }) => statements)).then(
      (results) => {
        for (const { statements, answer } of reads) answer.resolve(results.splice(0, statements.length));
      },
      (error: unknown) => {
        for (const { answer } of reads) answer.reject(error);
      },
    );
  }

  async #call<Row>(statements: Statement[]): Promise<D1Result<Row>[]> {
    await this.#prepare();
    this.calls++;
    const bound = statements.map(({ sql, parameters }) => this.#d1.prepare(sql).bind(...parameters));
    const results = await this.#d1.batch<Row>(bound).catch(throwStorageError);
    for (const { meta } of results) this.rowsRead += meta.rows_read;
    return results;
  }
}
