// A document or a rendered page is stored with the HTML that was made of it, and that is what every reader is given.
// The two frames lie end to end in the pack, the HTML first, so they are kept, moved and freed as one body.

import type { Content, Item, StoredBody } from './messages.ts';

export interface Derived {
  by: 'document' | 'browser';
  /** Of the HTML, its size, and the length of its frame. */
  hash: string;
  bytes: number;
  length: number;
  /** Of a rendered page: short hashes of the requests that failed. */
  missed?: string[];
  /** And of those that were served, each with how many different ones it stands for. */
  served?: Record<string, number>;
}

export type Described = Pick<Content, 'type' | 'typeHeader' | 'bytes' | 'base' | 'derived'>;

/** One of a stored body's frames. */
export interface Part extends Pick<Content, 'type' | 'typeHeader' | 'bytes'> {
  body?: StoredBody;
}

export type PartOf = (stored: { content: Described; body?: StoredBody }) => Part;

const DERIVED_TYPE = { type: 'text/html', typeHeader: 'text/html; charset=utf-8' };
/** Frames are looked up by the object that names them. */
const spans = new WeakMap<StoredBody, { readable: StoredBody; raw: StoredBody }>();

function split(body: StoredBody, { length }: Derived): { readable: StoredBody; raw: StoredBody } {
  const both = spans.get(body) ?? {
    readable: { ...body, length },
    raw: { ...body, offset: body.offset + length, length: body.length - length },
  };
  spans.set(body, both);
  return both;
}

/** The body as it was received. */
export const rawOf: PartOf = ({ content: { type, typeHeader, bytes, derived }, body }) => ({
  type,
  typeHeader,
  bytes,
  body: body && derived ? split(body, derived).raw : body,
});

export const readableOf: PartOf = (stored) => {
  const { content, body } = stored;
  const { derived } = content;
  return derived
    ? { ...DERIVED_TYPE, bytes: derived.bytes, body: body && split(body, derived).readable }
    : rawOf(stored);
};

/** Equal for two bodies that cannot say anything different. One shell may be rendered to many pages. */
export const identityOf = ({ hash, derived }: Pick<Content, 'hash' | 'derived'>): string =>
  derived?.by === 'browser' ? derived.hash : hash;

export const isRendered = ({ derived }: Pick<Content, 'derived'>): boolean => derived?.by === 'browser';

export const isDocument = ({ derived }: Pick<Content, 'derived'>): boolean => derived?.by === 'document';

/** The bytes that are stored already, rendered to the same HTML if to any. */
export const isKnownBody = (known: Item['known'], content: Content): boolean =>
  known?.hash === content.hash &&
  identityOf({ hash: known.hash, derived: known.stored?.derived }) === identityOf(content);
