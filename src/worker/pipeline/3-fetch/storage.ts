import { requireKnownVersion } from '../../../core/crawl/upgrade.ts';
import type { Usage } from '../../../core/crawl/usage.ts';

const STORAGE_VERSION = 1;
/** A row may hold 2 MB, and a character takes up to three bytes. */
const PART_CHARS = 600_000;
const CREATE_TABLE = `CREATE TABLE IF NOT EXISTS documents (
  kind TEXT NOT NULL, name TEXT NOT NULL, part INTEGER NOT NULL, version INTEGER NOT NULL, body TEXT NOT NULL,
  PRIMARY KEY (kind, name, part)) WITHOUT ROWID`;

type SqlRow = Record<string, SqlStorageValue>;

export type Kind = 'pace' | 'job' | 'idle-job' | 'robots' | 'run' | 'lessons' | 'errand' | 'resource' | 'supplier';

/**
 * A host object's SQLite, as JSON documents. Each write is one billed row, however much it holds.
 * Even an empty table is billed, so there is none until the first write.
 */
export class HostStorage {
  readonly #storage: DurableObjectStorage;
  readonly #usage: Usage;
  #hasTable: boolean;

  constructor(storage: DurableObjectStorage, usage: Usage) {
    this.#storage = storage;
    this.#usage = usage;
    this.#hasTable = this.#run("SELECT 1 FROM sqlite_master WHERE name = 'documents'").length > 0;
  }

  /** It stores something, but nothing of any crawl. */
  get holdsOnlyLeftovers(): boolean {
    const sql = "SELECT 1 FROM documents WHERE kind NOT IN ('pace', 'robots', 'resource') LIMIT 1";
    return this.#hasTable && this.#run(sql).length === 0;
  }

  /** Throws if Cloudflare has replaced this instance of the object, which learns of that only by touching storage. */
  confirmCurrent(): void {
    this.#run(`SELECT 1 FROM ${this.#hasTable ? 'documents' : 'sqlite_master'} LIMIT 1`);
  }

  read<Document>(kind: Kind, name: string): Document | undefined {
    const parts = this.#query<{ version: number; body: string }>(
      'SELECT version, body FROM documents WHERE kind = ? AND name = ? ORDER BY part',
      kind,
      name,
    );
    requireKnownVersion(`A host's ${kind} document`, parts[0]?.version ?? 0, STORAGE_VERSION);
    return parts.length > 0 ? (JSON.parse(parts.map(({ body }) => body).join('')) as Document) : undefined;
  }

  names(kind: Kind, prefix = ''): string[] {
    const sql = 'SELECT name FROM documents WHERE kind = ? AND name >= ? AND name < ? AND part = 0';
    return this.#query<{ name: string }>(sql, kind, prefix, `${prefix}\uffff`).map(({ name }) => name);
  }

  write(kind: Kind, name: string, document: unknown): void {
    const text = JSON.stringify(document);
    this.atomically(() => {
      let part = 0;
      for (let start = 0; start < text.length; part++) {
        // Half of a surrogate pair would not survive as UTF-8.
        const end = start + PART_CHARS + Number((text.codePointAt(start + PART_CHARS - 1) ?? 0) > 0xffff);
        this.#query(
          'INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?)',
          kind,
          name,
          part,
          STORAGE_VERSION,
          text.slice(start, end),
        );
        start = end;
      }
      this.#query('DELETE FROM documents WHERE kind = ? AND name = ? AND part >= ?', kind, name, part);
    });
  }

  delete(kind: Kind, name: string): void {
    this.#query('DELETE FROM documents WHERE kind = ? AND name = ?', kind, name);
  }

  atomically(work: () => void): void {
    // Before the transaction, so that a rollback does not take the table with it.
    if (!this.#hasTable) this.#run(CREATE_TABLE);
    this.#hasTable = true;
    this.#storage.transactionSync(work);
  }

  /** Nothing less ends the object's storage bill. The alarm goes too. */
  deleteAll(): Promise<void> {
    this.#hasTable = false;
    return this.#storage.deleteAll();
  }

  #query<Row extends SqlRow>(sql: string, ...parameters: (string | number)[]): Row[] {
    return this.#hasTable ? this.#run(sql, ...parameters) : [];
  }

  #run<Row extends SqlRow>(sql: string, ...parameters: (string | number)[]): Row[] {
    const cursor = this.#storage.sql.exec<Row>(sql, ...parameters);
    const rows = cursor.toArray();
    this.#usage.rowsWritten += cursor.rowsWritten;
    this.#usage.rowsRead += cursor.rowsRead;
    return rows;
  }
}
