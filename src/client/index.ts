export { Client } from './client.ts';
export type { ClientOptions } from './connection.ts';
export { ApiError } from './errors.ts';
export type * from './types.ts';
