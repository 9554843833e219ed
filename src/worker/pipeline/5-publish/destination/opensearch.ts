// OpenSearch and Elasticsearch, which share `_bulk`.

import { z } from 'zod';
import type { Answer, Connection } from './connection.ts';
import { EngineError } from './connection.ts';
import type { Engine, Refusals } from './engine.ts';
import { TOO_LARGE } from './engine.ts';

/** Otherwise a first title that looks like a date would make the engine refuse every other. */
const NEW_INDEX = JSON.stringify({ mappings: { date_detection: false } });
const WANTED = 'error.type,items.*.status,items.*.error.type,items.*.error.reason';
/** Errors that are about one document. Others, such as a full disk or a closed index, pass. */
const DOCUMENT_ERRORS = /parsing|mapp(er|ing)|illegal_argument/;

const errorSchema = z.object({ type: z.string(), reason: z.string().nullish() });
const itemSchema = z.object({ status: z.number(), error: errorSchema.optional() });
const bulkSchema = z.object({ items: z.array(z.record(z.string(), itemSchema)) });
type Item = z.output<typeof itemSchema>;

const codeOf = ({ json }: Answer): string | undefined =>
  z.object({ error: errorSchema }).safeParse(json).data?.error.type;

/** A conflict means that a later write is there already. */
const isDone = ({ error }: Item): boolean => !error || error.type === 'version_conflict_engine_exception';

/** The engine ignores a write whose `version` is below that of the document it holds. */
export function openSearch(connection: Connection, index: string, version: number): Engine {
  const action = (name: 'index' | 'delete', _id: string): string =>
    `${JSON.stringify({ [name]: { _id, version, version_type: 'external_gte' } })}\n`;
  const bulk = (lines: string[]): Promise<Answer> =>
    connection.ask('POST', `/${index}/_bulk?filter_path=${WANTED}`, lines.join(''), 'application/x-ndjson');
  const errorOf = ({ status, error }: Item): EngineError =>
    new EngineError(`The engine answered ${status}${connection.quote(error?.type)} for a document.`);

  /** `_bulk` answers 200 whatever became of each item. */
  function itemsOf(answer: Answer, count: number): Item[] {
    const items = bulkSchema.safeParse(answer.json).data?.items.flatMap((item) => Object.values(item));
    if (answer.status !== 200 || items?.length !== count) throw connection.errorFor(answer, codeOf(answer));
    return items;
  }

  return {
    async prepare() {
      let answer = await connection.ask('HEAD', `/${index}`);
      if (answer.status === 404) answer = await connection.ask('PUT', `/${index}`, NEW_INDEX);
      // A key that may only write is refused both.
      const mayWrite = [200, 403].includes(answer.status) || codeOf(answer) === 'resource_already_exists_exception';
      if (!mayWrite) throw connection.errorFor(answer, codeOf(answer));
    },

    async put(documents) {
      const answer = await bulk(documents.map((each) => `${action('index', each.id)}${JSON.stringify(each)}\n`));
      if (answer.status === 413) return TOO_LARGE;
      const items = itemsOf(answer, documents.length);
      const refusals: Refusals = new Map();
      for (const [place, { id }] of documents.entries()) {
        const item = items[place] as Item;
        if (isDone(item)) continue;
        if (item.status !== 400 || !DOCUMENT_ERRORS.test(item.error?.type ?? '')) throw errorOf(item);
        const field = connection.quote(/(?:field|introduction of) \[(.*?)\]/.exec(item.error?.reason ?? '')?.[1]);
        refusals.set(
          id,
          `The engine answered 400${connection.quote(item.error?.type)}${field && ` for a field${field}`}.`,
        );
      }
      return refusals;
    },

    async remove(ids) {
      const items = itemsOf(await bulk(ids.map((id) => action('delete', id))), ids.length);
      const failed = items.find((item) => !isDone(item) && item.error?.type !== 'index_not_found_exception');
      if (failed) throw errorOf(failed);
    },
  };
}
