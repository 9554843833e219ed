import { ApiError } from '../../client/index.ts';

/** For `catch`: an answer with one of these statuses becomes undefined, and any other error is thrown on. */
export const ignoreStatus =
  (...statuses: number[]) =>
  (error: unknown): undefined => {
    if (!(error instanceof ApiError && statuses.includes(error.status))) throw error;
  };
