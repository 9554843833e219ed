import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { V4WorkerOptionsShape } from 'miniflare';
import { parse } from 'smol-toml';

export const PACKAGE_ROOT: string = resolve(import.meta.dirname, '../../..');

interface Consumer {
  queue: string;
  max_batch_size?: number;
  max_batch_timeout?: number;
  max_retries?: number;
  retry_delay?: number;
  dead_letter_queue?: string;
}

/** The parts of wrangler.toml that a local run needs. */
export interface WranglerConfig {
  name: string;
  main: string;
  compatibility_date: string;
  compatibility_flags: string[];
  vars?: Record<string, string>;
  triggers: { crons: string[] };
  rules?: { type: string; globs: string[] }[];
  exports: Record<string, { storage?: string }>;
  durable_objects: { bindings: { name: string; class_name: string }[] };
  d1_databases: { binding: string; database_name: string }[];
  r2_buckets: { binding: string; bucket_name: string }[];
  queues: { producers: { binding: string; queue: string }[]; consumers: Consumer[] };
}

/** Wrangler has a reader of its own, but loading wrangler would more than double the start-up time. */
export function readConfig(): WranglerConfig {
  return parse(readFileSync(join(PACKAGE_ROOT, 'wrangler.toml'), 'utf8')) as unknown as WranglerConfig;
}

/** Miniflare serves any bucket to whoever knows its name, without our token: `bucketSecret` hides the names. */
export function workerSettings(config: WranglerConfig, bucketSecret: string): V4WorkerOptionsShape {
  return {
    name: config.name,
    compatibilityDate: config.compatibility_date,
    compatibilityFlags: config.compatibility_flags,
    durableObjects: keyed(config.durable_objects.bindings, ({ name, class_name }) => [
      name,
      { className: class_name, useSQLite: config.exports[class_name]?.storage === 'sqlite' },
    ]),
    d1Databases: keyed(config.d1_databases, ({ binding, database_name }) => [binding, database_name]),
    r2Buckets: keyed(config.r2_buckets, ({ binding, bucket_name }) => [binding, `${bucket_name}-${bucketSecret}`]),
    queueProducers: keyed(config.queues.producers, ({ binding, queue }) => [binding, queue]),
    queueConsumers: keyed(config.queues.consumers, (consumer) => [
      consumer.queue,
      {
        maxBatchSize: consumer.max_batch_size,
        maxBatchTimeout: consumer.max_batch_timeout,
        maxRetries: consumer.max_retries,
        retryDelay: consumer.retry_delay,
        deadLetterQueue: consumer.dead_letter_queue,
      },
    ]),
  };
}

function keyed<Item, Value>(items: Item[], entry: (item: Item) => [string, Value]): Record<string, Value> {
  return Object.fromEntries(items.map(entry));
}
