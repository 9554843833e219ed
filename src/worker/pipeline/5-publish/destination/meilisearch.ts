// Meilisearch, which answers 202 at once and does the work later, as a task.

import { z } from 'zod';
import type { Answer, Connection } from './connection.ts';
import { EngineError } from './connection.ts';
import type { Engine } from './engine.ts';
import { TOO_LARGE } from './engine.ts';

const POLL_MS = { first: 50, longest: 5000 };
/** One such document fails its whole task. */
const DOCUMENT_ERRORS = /^(invalid_document_|invalid_vector|missing_document_id|document_fields_limit_reached)/;

const errorSchema = z.object({ code: z.string() });
const indexSchema = z.object({ primaryKey: z.string().nullable() });
const receiptSchema = z.object({ taskUid: z.int() });
const taskSchema = z.object({ status: z.string(), error: errorSchema.nullish() });

const codeOf = ({ json }: Answer): string | undefined => errorSchema.safeParse(json).data?.code;

export function meilisearch(connection: Connection, index: string): Engine {
  const errorOf = (code: string): EngineError => new EngineError(`The engine's task failed${connection.quote(code)}.`);

  function read<Value>(schema: z.ZodType<Value>, answer: Answer): Value {
    const { data } = schema.safeParse(answer.json);
    if (answer.status >= 300 || !data) throw connection.errorFor(answer, codeOf(answer));
    return data;
  }

  /** Waits for the task to end, and answers its error's code, or null if it succeeded. */
  async function outcomeOf(receipt: Answer): Promise<string | null> {
    const { taskUid } = read(receiptSchema, receipt);
    for (let waitMs = POLL_MS.first; ; waitMs = Math.min(waitMs * 1.5, POLL_MS.longest)) {
      await scheduler.wait(waitMs);
      const { status, error } = read(taskSchema, await connection.ask('GET', `/tasks/${taskUid}`));
      if (status === 'succeeded') return null;
      if (status !== 'enqueued' && status !== 'processing') return error?.code ?? status;
    }
  }

  return {
    // Under another primary key, such as `url`, our documents would replace other people's.
    async prepare() {
      const answer = await connection.ask('GET', `/indexes/${index}`);
      if (codeOf(answer) === 'index_not_found') return;
      const { primaryKey } = read(indexSchema, answer);
      if (primaryKey !== null && primaryKey !== 'id')
        throw new EngineError(`The index's primary key${connection.quote(primaryKey)} is not id. Use another index.`);
    },

    async put(documents) {
      const answer = await connection.ask(
        'POST',
        `/indexes/${index}/documents?primaryKey=id`,
        JSON.stringify(documents),
      );
      if (answer.status === 413) {
        // It may leave that connection open, and never answer on it again.
        await connection.dropIfDead('/health');
        return TOO_LARGE;
      }
      const code = await outcomeOf(answer);
      if (code === null) return new Map();
      if (DOCUMENT_ERRORS.test(code)) return errorOf(code).message;
      throw errorOf(code);
    },

    async remove(ids) {
      const path = `/indexes/${index}/documents/delete-batch`;
      const code = await outcomeOf(await connection.ask('POST', path, JSON.stringify(ids)));
      if (code !== null && code !== 'index_not_found') throw errorOf(code);
    },
  };
}
