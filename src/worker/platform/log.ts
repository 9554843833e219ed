import { messageOf } from '../../core/crawl/errors.ts';

/** The only fields that a log line may carry: no URL or header, since either can hold a secret. */
interface LogFields {
  crawl?: string;
  host?: string;
  error?: unknown;
  detail?: string;
  count?: number;
}

export function log(level: 'info' | 'warn' | 'error', event: string, { error, ...fields }: LogFields = {}): void {
  const cause =
    error === undefined
      ? undefined
      : messageOf(error)
          .replace(/https?:\/\/\S+/g, '[url]')
          .slice(0, 500);
  console[level](JSON.stringify({ level, event, ...fields, error: cause }));
}
