import type { Usage } from '../../../core/crawl/usage.ts';

const STORAGE_VERSION = 1;
/** A row may hold 2 MB, and a character takes up to three bytes. */
const PART_CHARS = 600_000;

export type Kind = 'pace' | 'job' | 'idle-job' | 'robots' | 'run' | 'lessons' | 'errand';

/** A host object's SQLite, as JSON documents. Each write is one billed row, however much it holds. */
export class HostStorage {
  readonly #storage: DurableObjectStorage;
  readonly #usage: Usage;

  constructor(storage: DurableObjectStorage, usage: Usage) {
    this.#storage = storage;
    this.#usage = usage;
    this.#batch(`CREATE TABLE IF NOT EXISTS documents (
      kind TEXT NOT NULL, name TEXT NOT NULL, part INTEGER NOT NULL, version INTEGER NOT NULL, body TEXT NOT NULL,
      PRIMARY KEY (kind, name, part)) WITHOUT ROWID`);
  }

  read<Document>(kind: Kind, name: string): Document | undefined {
    const parts = this.#batch<{ body: string }>(
      'SELECT body FROM documents WHERE kind = ? AND name = ? ORDER BY part',
      kind,
      name,
    );
    return parts.length > 0 ? (JSON.parse(parts.map(({ body }) => body).join('')) as Document) : undefined;
  }

  names(kind: Kind, prefix = ''): string[] {
    const sql = 'SELECT name FROM documents WHERE kind = ? AND name >= ? AND name < ? AND part = 0';
    return this.#batch<{ name: string }>(sql, kind, prefix, `${prefix}\uffff`).map(({ name }) => name);
  }

  write(kind: Kind, name: string, document: unknown): void {
    const text = JSON.stringify(document);
    this.atomically(() => {
      let part = 0;
      for (let start = 0; start < text.length; part++) {
        // Half of a surrogate pair would not survive as UTF-8.
        const end = start + PART_CHARS + Number((text.codePointAt(start + PART_CHARS - 1) ?? 0) > 0xffff);
        this.#batch(
          'INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?)',
          kind,
          name,
          part,
          STORAGE_VERSION,
          text.slice(start, end),
        );
        start = end;
      }
      this.#batch('DELETE FROM documents WHERE kind = ? AND name = ? AND part >= ?', kind, name, part);
    });
  }

  delete(kind: Kind, name: string): void {
    this.#batch('DELETE FROM documents WHERE kind = ? AND name = ?', kind, name);
  }

  atomically(work: () => void): void {
    this.#storage.transactionSync(work);
  }

  #batch<Row extends Record<string, SqlStorageValue>>(sql: string, ...parameters: (string | number)[]): Row[] {
    const cursor = this.#storage.sql.exec<Row>(sql, ...parameters);
    const rows = cursor.toArray();
    this.#usage.rowsWritten += cursor.rowsWritten;
    this.#usage.rowsRead += cursor.rowsRead;
    return rows;
  }
}
