// What tests and the test Worker say to each other.

export const CONTROL_PATH = '/__test/';
/** On the request that creates a crawl: the name of the plan that the crawl suffers. */
export const PLAN_HEADER = 'x-test-plan';
/** On a site's response: the object that receives it is reset. */
export const CRASH_HEADER = 'x-test-crash';
export const VIOLATION_EVENT = 'limit-broken';

export type Service = 'd1' | 'r2' | 'queue' | 'host';
/** `.before` fails a call that did nothing; `.after` loses the reply to one that took effect. */
export type Fault =
  | `${Service}.${'before' | 'after'}`
  | `message.${'drop' | 'repeat' | 'delay' | 'reorder'}`
  | `object.${'evict' | 'crash'}`
  | 'coordinator.crash';

export interface Plan {
  name: string;
  seed?: number;
  /** The hostnames whose objects it may evict or crash. */
  hosts?: string[];
  /** The chance of each fault, at each opportunity. */
  rates?: Partial<Record<Fault, number>>;
  /** The faults in `rates` strike only calls to these methods, and messages of these types. */
  only?: string[];
  /** D1 refuses every call whose values hold `text`: for ever, or so many times; in one database, or only if it is large. */
  refuse?: { text: string; error: string; times?: number; binding?: string; overBytes?: number };
  r2DelayMs?: number;
}

/** Totals for the isolate, since it started or was last reset. */
export interface Meters {
  d1Calls: number;
  rowsWritten: number;
  messages: number;
  r2Writes: number;
  objectRequests: number;
  /** Bytes that objects have read from sites and not yet put in R2. It suits bodies that do not compress. */
  bytesInFlight: number;
  peakBytesInFlight: number;
}

export interface Report {
  violations: string[];
  meters: Meters;
  /** By plan, how often each fault has struck. */
  struck: Record<string, Partial<Record<Fault | 'refused', number>>>;
}

/** Mulberry32: numbers from 0 up to 1. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}
