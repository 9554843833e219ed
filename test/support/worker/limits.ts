// The limits of the Paid plan that local workerd does not enforce.
import { AsyncLocalStorage } from 'node:async_hooks';
import { type Meters, VIOLATION_EVENT } from './protocol.ts';

const LIMITS = {
  'D1 calls an invocation': 1000,
  'subrequests an invocation': 10_000,
  'bytes a message': 128_000,
  'bytes a sendBatch': 256_000,
  'messages a sendBatch': 100,
  'seconds of message delay': 86_400,
  'bytes a D1 row': 2_000_000,
  'bytes an object row': 2_000_000,
  'bytes an R2 key': 1024,
  'R2 writes a second to a key': 1,
};

export interface Invocation {
  d1Calls: number;
  subrequests: number;
  /** The name of the plan that the request asked for. */
  plan?: string;
  /** Set when it runs in a Durable Object. */
  object?: DurableObjectState;
}

export const invocations = new AsyncLocalStorage<Invocation>();
export const violations: string[] = [];

export const noMeters = (): Meters => ({
  d1Calls: 0,
  rowsWritten: 0,
  messages: 0,
  r2Writes: 0,
  objectRequests: 0,
  bytesInFlight: 0,
  peakBytesInFlight: 0,
});
export const meters = noMeters();

/** Throws as the platform would. It is noted too, since the Worker may catch the error and carry on. */
export function violate(message: string): never {
  violations.push(message);
  console.error(JSON.stringify({ event: VIOLATION_EVENT, message }));
  throw new Error(message);
}

export function check(limit: keyof typeof LIMITS, amount: number): void {
  if (amount > LIMITS[limit]) violate(`${limit}: ${amount} is over ${LIMITS[limit]}`);
}

export function countSubrequest(isD1 = false): void {
  const invocation = invocations.getStore();
  if (!invocation) return;
  check('subrequests an invocation', ++invocation.subrequests);
  if (isD1) check('D1 calls an invocation', ++invocation.d1Calls);
}

export function bytesOf(value: unknown): number {
  if (typeof value === 'string') return Buffer.byteLength(value);
  return (value as ArrayBuffer | null)?.byteLength ?? 8;
}

/** A statement's values together bound any row that it makes of them. */
export const rowBytesOf = (values: unknown[]): number => values.reduce<number>((sum, each) => sum + bytesOf(each), 0);
