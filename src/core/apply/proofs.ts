// To tell a caller that a secret is unchanged confirms a guess at it. So a token is told only of secrets that it set itself.

import { createHmac } from 'node:crypto';
import type { CrawlRecord } from '../crawl/records.ts';
import { secretsOf } from './compare-options.ts';

/** For each option with secrets, and for the seeds' logins, a hash that only the holder of `credential` can make. */
export function proofsOf(
  credential: string,
  { options, basicLogins = {} }: Pick<CrawlRecord, 'options' | 'basicLogins'>,
): Record<string, string> {
  const logins = Object.entries(basicLogins).sort();
  const secrets = Object.entries({ ...secretsOf(options), ...(logins.length > 0 && { seeds: logins }) });
  const proofOf = (values: unknown): string =>
    createHmac('sha256', credential).update(JSON.stringify(values)).digest('base64url').slice(0, 22);
  return Object.fromEntries(secrets.map(([name, values]) => [name, proofOf(values)]));
}
