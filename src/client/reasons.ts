// For the command line and the dashboard. The client library does not export this.
import type { Page } from './types.ts';

const FAILURES: ReadonlySet<string | null> = new Set<Page['reason']>([
  'http-error',
  'network-error',
  'timeout',
  'redirect-loop',
  'undecodable',
  'challenge',
  'soft-404',
]);

export const stateOfReason = (reason: string): 'failed' | 'skipped' => (FAILURES.has(reason) ? 'failed' : 'skipped');
