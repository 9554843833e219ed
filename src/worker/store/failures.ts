// What a failed call to D1 or R2 means. Their errors have no codes, so the text must tell.
import { messageOf, RequestError } from '../../core/crawl/errors.ts';

/** `too-heavy` asks for a smaller call. Only `refused` says anything of the data that was being written. */
type FailureKind = 'outage' | 'too-heavy' | 'full' | 'refused';

const KINDS: [FailureKind, RegExp][] = [
  ['full', /maximum DB size|account storage limit|SQLITE_FULL|disk is full|no space left/i],
  ['too-heavy', /exceeded (its )?(timeout|memory|CPU)|timed? ?out|SQLITE_NOMEM|out of memory/i],
  ['refused', /too big|SQLITE_(TOOBIG|CONSTRAINT|MISMATCH)|constraint failed|malformed JSON|D1_TYPE_ERROR/i],
];

export class StorageError extends Error {
  readonly kind: FailureKind;

  constructor(cause: unknown) {
    super(messageOf(cause), { cause });
    this.kind = KINDS.find(([, pattern]) => pattern.test(this.message))?.[0] ?? 'outage';
  }
}

export function throwStorageError(cause: unknown): never {
  throw new StorageError(cause);
}

/** Whether a failure may be the fault of the page that was being recorded. */
export const mayBeBadData = (error: unknown): boolean =>
  error instanceof StorageError ? error.kind === 'refused' : !(error instanceof RequestError);

/** A failure as the caller of the API is to see it, or null if it is for the log alone. */
export function refusalOf(error: unknown): RequestError | null {
  if (error instanceof RequestError) return error;
  if (!(error instanceof StorageError) || error.kind === 'refused') return null;
  return error.kind === 'full'
    ? new RequestError('storage-full', 'The database or its disk is full. Delete a crawl, or make more room.')
    : new RequestError('unavailable', `Storage did not answer, so try again: ${error.message.slice(0, 200)}`);
}
