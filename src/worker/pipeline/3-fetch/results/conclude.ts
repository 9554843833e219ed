// What a page's body comes to, as it was received or as a browser rendered it.

import { hash } from 'node:crypto';
import { messageOf } from '../../../../core/crawl/errors.ts';
import type { Outcome } from '../../../../core/crawl/messages.ts';
import { type Derived, isKnownBody } from '../../../../core/crawl/readable.ts';
import type { Signs } from '../../../../core/html/shell.ts';
import { looksLikeSitemap } from '../../../../core/sitemap/sniff.ts';
import { isListLike } from '../../../../core/traps/novelty.ts';
import { recognise, signsOf } from '../../../../core/traps/recognise.ts';
import { compress } from '../../../store/bodies.ts';
import type { HostContext } from '../context.ts';
import type { Received } from '../render/shells.ts';
import type { FetchOutcome } from '../request/fetch-page.ts';
import type { Task } from '../schedule/frontier.ts';
import type { Job } from '../schedule/job.ts';
import { compare } from './compare.ts';
import type { Examined } from './examine.ts';

export interface Arrival extends Received {
  /** The spelling that answered, with its route. */
  url: string;
  examined: Examined;
  signs: Signs | undefined;
  /** It is a route, or has been rendered before, so what its shape has taught does not count. */
  isProven: boolean;
}

interface Rendered extends Pick<Derived, 'missed' | 'served'> {
  html: Uint8Array;
}

export async function conclude(
  host: HostContext,
  job: Job,
  task: Task,
  { url, response, headers, body }: Arrival,
  { content, links, reading }: Examined,
  rendered?: Rendered,
): Promise<FetchOutcome> {
  const { maxBytes, preset } = job.snapshot.options;
  const { known } = task;
  const shown = rendered && compress(rendered.html);
  content.base = url === task.url ? undefined : url;
  if (rendered && shown) {
    const { html, missed, served } = rendered;
    const own = { hash: hash('sha256', html, 'hex').slice(0, 32), bytes: html.length, length: shown.length };
    content.derived = { by: 'browser', ...own, missed, served };
  }
  const isStored = isKnownBody(known, content);
  // The frame that stays may have been packed by another release.
  if (isStored && content.derived && known?.stored?.derived) content.derived.length = known.stored.derived.length;
  const compared = await compare(host, job, task, url, rendered?.html ?? body.bytes, content).catch(messageOf);
  if (typeof compared === 'string') {
    const detail = `It could not be compared with its stored body: ${compared.slice(0, 200)}`;
    return { fault: { outcome: { state: 'failed', reason: 'network-error', detail } } };
  }
  // A wall would teach that the site's URLs lead to nothing new, and so would shells.
  const mayBeWall = compared.sight && job.watch.hasSeen(compared.sight.look);
  const lesson: Pick<Outcome, 'barren' | 'role'> =
    (known && mayBeWall) || content.noText === 'needs-javascript'
      ? { barren: known?.barren, role: known?.role }
      : host.traps.learn(job, task, content, reading, links);
  const app = (reading && recognise(preset, url, signsOf(reading, headers.get('link')), reading.links)) ?? undefined;
  const raw = isStored ? undefined : compress(body.bytes);
  return {
    outcome: {
      state: 'fetched',
      detail: content.truncated ? `The body was cut at maxBytes, ${maxBytes}.` : undefined,
      response,
      redirectTo: task.movedTo,
      ...compared,
      links,
      sitemaps: task.seed && looksLikeSitemap(url, body.bytes) ? [url] : reading?.sitemaps,
      ...lesson,
      app,
      isListLike: (app && isListLike({ makeUp: reading ?? undefined })) || undefined,
    },
    frame: raw && shown ? Buffer.concat([shown, raw]) : raw,
  };
}
