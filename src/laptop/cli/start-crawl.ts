import { createHash, randomUUID } from 'node:crypto';
import { ApiError, type Crawl, type CrawlRequest } from '../../client/index.ts';
import { DataFolder } from '../local/data-folder.ts';
import { ignoreStatus } from './api-errors.ts';
import { isUnfinished } from './follow.ts';
import type { Session } from './session.ts';

export interface SeedBytes {
  type: 'text/plain' | 'text/csv';
  content: Uint8Array<ArrayBuffer>;
}

export interface Started {
  crawl: Crawl;
  isResumed: boolean;
  /** Call it once the crawl has ended. */
  forget(): void;
}

/** Starts a crawl, or resumes the unfinished one that the same request started. */
export async function startOrResume(
  { client, flags }: Session,
  request: CrawlRequest,
  file?: SeedBytes,
): Promise<Started> {
  const folder = new DataFolder(flags.data);
  const hash = createHash('sha256').update(JSON.stringify([flags.server, request, file?.type]));
  const keyFile = `unfinished/${hash.update(file?.content ?? '').digest('hex')}`;
  const forget = (): void => folder.remove(keyFile);

  const earlierKey = folder.read(keyFile);
  if (earlierKey) {
    // Its crawl may have been deleted.
    const crawl = await client.createCrawl(request, { file, idempotencyKey: earlierKey }).catch(ignoreStatus(404, 409));
    if (crawl && isUnfinished(crawl)) {
      return { crawl: crawl.status === 'paused' ? await client.resume(crawl.id) : crawl, isResumed: true, forget };
    }
  }

  // Saved first: if this process dies with the request under way, the next one finds the same crawl.
  const idempotencyKey = randomUUID();
  folder.write(keyFile, idempotencyKey);
  try {
    return { crawl: await client.createCrawl(request, { file, idempotencyKey }), isResumed: false, forget };
  } catch (error) {
    if (error instanceof ApiError && error.status < 500) forget();
    throw error;
  }
}
