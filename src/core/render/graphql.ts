// Tells a GraphQL request that only reads from anything else that a script may post.

import { hash } from 'node:crypto';
import { Kind, parse } from '@0no-co/graphql.web';
import { z } from 'zod';

const MAX_BATCH = 50;

/** Strict, since a server may run the stored operation that any other field names in place of the text. */
const operationSchema = z.strictObject({
  query: z.string().optional(),
  operationName: z.string().nullish(),
  variables: z.unknown().optional(),
  extensions: z
    .strictObject({
      persistedQuery: z.strictObject({ version: z.number(), sha256Hash: z.string() }).optional(),
      clientLibrary: z.unknown().optional(),
    })
    .nullish(),
});
const bodySchema = z.union([operationSchema, z.array(operationSchema).min(1).max(MAX_BATCH)]);

/** Undefined if it is no GraphQL. */
function operationsIn(text: string): string[] | undefined {
  try {
    return parse(text, { noLocation: true }).definitions.flatMap((each: { kind: string; operation: string }) =>
      each.kind === Kind.OPERATION_DEFINITION ? each.operation : [],
    );
  } catch {
    return undefined;
  }
}

export function isQuery(text: string): boolean {
  const operations = operationsIn(text) ?? [];
  return operations.length > 0 && operations.every((operation) => operation === 'query');
}

/** Of a URL's parameter, which may as well be the words of a search. */
export const isMutation = (text: string): boolean =>
  operationsIn(text)?.some((operation) => operation !== 'query') ?? /\bmutation\b[^{]{0,1000}\{/.test(text);

/**
 * The body to send, written anew so that no repeated key can hide a mutation. Null if it may not be sent,
 * and `hash-only` for a persisted query, whose text the client can be asked for.
 */
export function queryBodyOf(json: string): { body: string } | 'hash-only' | null {
  let given: unknown;
  try {
    given = JSON.parse(json);
  } catch {
    return null;
  }
  const { data } = bodySchema.safeParse(given);
  if (!data) return null;
  if (!Array.isArray(data) && data.query === undefined && data.extensions?.persistedQuery) return 'hash-only';
  const onlyReads = [data].flat().every(({ query = '', extensions }) => {
    const named = extensions?.persistedQuery?.sha256Hash;
    return isQuery(query) && (named === undefined || named === hash('sha256', query, 'hex'));
  });
  return onlyReads ? { body: JSON.stringify(data) } : null;
}
