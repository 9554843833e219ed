// What is asked of a search engine, and how a write is cut to fit it.

import { jsonBytes, slicesOf } from '../../../../core/crawl/slices.ts';
import type { EngineDocument } from '../../../../core/export/documents.ts';

/** Both engines take 100 MB by default, but hosted ones as little as 10. */
const REQUEST = { bytes: 4 * 1024 * 1024, documents: 500 };
/** Finding a bad document costs requests, so after this many a page's other chunks are taken to be bad too. */
const SEARCHES_A_PAGE = 3;

/** Why, by a document's id. */
export type Refusals = Map<string, string>;

/** Each call ends when the engine has done the work, and throws if trying again later may help. */
export interface Engine {
  /** Checks that the index can be written to. */
  prepare(): Promise<void>;
  /** Answers a sentence if the request was refused whole, for its size or for a document that is not named. */
  put(documents: EngineDocument[]): Promise<Refusals | string>;
  remove(ids: string[]): Promise<void>;
}

export const TOO_LARGE = 'The engine answered 413: it is too large.';

export async function putAll(engine: Engine, documents: EngineDocument[]): Promise<Refusals> {
  const refusals: Refusals = new Map();
  const searches = new Map<string | undefined, string[]>();
  const isGivenUp = ({ id, page }: EngineDocument): boolean => {
    const reason = page && searches.get(page)?.[SEARCHES_A_PAGE - 1];
    if (reason) refusals.set(id, reason);
    return !!reason;
  };

  async function put(given: EngineDocument[]): Promise<void> {
    const batch = given.filter((document) => !isGivenUp(document));
    const [first] = batch;
    if (!first) return;
    const outcome = await engine.put(batch);
    if (typeof outcome !== 'string') for (const [id, reason] of outcome) refusals.set(id, reason);
    else if (batch.length > 1) for (const half of slicesOf(batch, Math.ceil(batch.length / 2))) await put(half);
    else {
      refusals.set(first.id, outcome);
      searches.set(first.page, [...(searches.get(first.page) ?? []), outcome]);
    }
  }

  const weigh = (document: EngineDocument): number => Math.max(jsonBytes(document), REQUEST.bytes / REQUEST.documents);
  for (const batch of slicesOf(documents, REQUEST.bytes, weigh)) await put(batch);
  return refusals;
}

export async function removeAll(engine: Engine, ids: string[]): Promise<void> {
  for (const batch of slicesOf(ids, REQUEST.documents)) await engine.remove(batch);
}
