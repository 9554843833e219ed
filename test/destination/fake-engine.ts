// Answers as OpenSearch and Meilisearch do, as far as a destination goes, and can be made to misbehave.
import type { EngineDocument } from '../../src/core/export/documents.ts';
import type { App } from '../support/runtime.ts';
import type { Handler, Reply, Site, SiteOptions, Visit } from '../support/site.ts';

export const KEY = 'key-for-the-engine';

export const json = (status: number, value: unknown): Reply => ({ status, body: JSON.stringify(value) });
export const isWrite = ({ path }: Visit): boolean => /\/_bulk|\/documents\?/.test(path);

export class FakeEngine {
  readonly documents = new Map<string, EngineDocument>();
  readonly site: Site;
  readonly destination;
  primaryKey = 'id';
  /** Answers in the engine's place, unless it gives nothing. */
  intercept: Handler = () => undefined;
  /** The status and the error's name, for a document that is to fail. */
  faultOf: (document: EngineDocument) => [number, string] | undefined = () => undefined;
  readonly #versions = new Map<string, number>();
  readonly #tasks: { polls: number; error?: { code: string } }[] = [];

  constructor(app: App, type: 'opensearch' | 'elasticsearch' | 'meilisearch', options?: SiteOptions) {
    this.site = app.site(
      async (visit, response) => (await this.intercept(visit, response)) ?? this.answer(visit),
      options,
    );
    this.destination = { type, url: this.site.url(), index: 'pages', headers: { Authorization: `Bearer ${KEY}` } };
  }

  get text(): string {
    return JSON.stringify([...this.documents.values()]);
  }

  get paths(): string[] {
    return [...this.documents.values()].map(({ url }) => new URL(url).pathname).sort();
  }

  answer({ method, path, body, headers }: Visit): Reply {
    if (headers.authorization !== `Bearer ${KEY}`) return json(403, { code: 'invalid_api_key' });
    if (method === 'HEAD') return {};
    if (path.includes('/_bulk'))
      return this.#bulk(
        body
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line)),
      );
    if (path.startsWith('/tasks/')) {
      const task = this.#tasks[Number(path.slice(7))];
      return json(
        200,
        task.polls++ === 0 ? { status: 'enqueued' } : { ...task, status: task.error ? 'failed' : 'succeeded' },
      );
    }
    if (method === 'GET') return json(200, { primaryKey: this.primaryKey });
    const given = JSON.parse(body);
    const isRemoval = path.endsWith('/delete-batch');
    const code = isRemoval ? undefined : given.map(this.faultOf).find(Boolean)?.[1];
    if (isRemoval) for (const id of given) this.documents.delete(id);
    else if (!code) for (const document of given) this.documents.set(document.id, document);
    return json(202, { taskUid: this.#tasks.push({ polls: 0, error: code && { code } }) - 1 });
  }

  #bulk(lines): Reply {
    const items = [];
    while (lines.length > 0) {
      const action = lines.shift();
      const { _id, version } = action.index ?? action.delete;
      const document = action.index && lines.shift();
      const isLate = version < (this.#versions.get(_id) ?? 0);
      const [status, type] = isLate
        ? [409, 'version_conflict_engine_exception']
        : ((document && this.faultOf(document)) ?? [200]);
      items.push({ [document ? 'index' : 'delete']: { status, error: type && { type, reason: `Sent with ${KEY}` } } });
      if (type) continue;
      this.#versions.set(_id, version);
      if (document) this.documents.set(_id, document);
      else this.documents.delete(_id);
    }
    return json(200, { items });
  }
}
