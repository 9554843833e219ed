// The tests' side of the test Worker's control routes. This file runs in Node.
import type { UrlRecord } from '../../../src/core/crawl/url-records.ts';
import type { LogEntry } from '../../../src/laptop/local/log.ts';
import { CONTROL_PATH, type Plan, type Report, VIOLATION_EVENT } from './protocol.ts';

export const GUARDED_MAIN = 'test/support/worker/main.ts';

export function probeOf(url: string) {
  async function ask<Answer>(command: string, input: unknown = null): Promise<Answer> {
    const response = await fetch(url + CONTROL_PATH + command, { method: 'POST', body: JSON.stringify(input) });
    if (!response.ok) throw new Error(`The test Worker refused "${command}": ${await response.text()}`);
    return response.json();
  }
  return {
    report: () => ask<Report>('report'),
    /** Zeroes the meters, and forgets the statements seen. */
    reset: () => ask('reset'),
    setPlan: (plan: Plan) => ask('plan', plan),
    pretend: (facts: { databaseBytes: number | null }) => ask('pretend', facts),
    /** The steps of each distinct statement that D1 has run. */
    queryPlans: () => ask<Record<string, string[]>>('queryPlans'),
    sql: (sql: string, ...values: unknown[]) => ask<Record<string, string | number>[]>('sql', { sql, values }),
    sqlIn: (binding: string, sql: string, ...values: unknown[]) =>
      ask<Record<string, string | number>[]>('sql', { binding, sql, values }),
    /** A crawl's URL records, decoded. */
    rows: (crawl: string) => ask<UrlRecord[]>('rows', crawl),
    removePacks: (keys: string[]) => ask('removePacks', keys),
    keys: (prefix: string) => ask<string[]>('keys', prefix),
  };
}

/** The log outlives a restart but may lag, and the report is the other way round. An unguarded Worker has neither. */
export async function violationsOf(url: string, logs: LogEntry[]): Promise<string[]> {
  const report = await probeOf(url)
    .report()
    .catch(() => undefined);
  const logged = logs.filter(({ event }) => event === VIOLATION_EVENT).map(({ message }) => String(message));
  return [...new Set([...logged, ...(report?.violations ?? [])])];
}
