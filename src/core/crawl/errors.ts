export const ERROR_STATUS = {
  'invalid-request': 400,
  unauthorized: 401,
  forbidden: 403,
  'not-found': 404,
  conflict: 409,
  'cursor-expired': 410,
  'too-large': 413,
  'unsupported-type': 415,
  internal: 500,
  unavailable: 503,
  'storage-full': 507,
} as const;
export type ErrorCode = keyof typeof ERROR_STATUS;

/** A refusal that the caller can act on. The API shows its message as it is. */
export class RequestError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function notKnown(url: string): never {
  throw new RequestError('not-found', `The crawl does not know ${url}. /explain says why.`);
}

export function noSuchCrawl(id: string): never {
  throw new RequestError('not-found', `There is no crawl with the id ${JSON.stringify(id.slice(0, 100))}.`);
}

export function invalid(message: string): never {
  throw new RequestError('invalid-request', message);
}
