// What a page is, once a browser has had it or could not.

import { hash } from 'node:crypto';
import { escapeAttribute } from 'entities/escape';
import { hasText } from '../../../../core/crawl/indexable.ts';
import type { Comparable } from '../../../../core/crawl/messages.ts';
import { isRendered } from '../../../../core/crawl/readable.ts';
import { describeUnrendered, type Unrendered } from '../../../../core/crawl/unrendered.ts';
import { isDenied, outageOf } from '../../../../core/render/misses.ts';
import { routeOf, withoutRoute } from '../../../../core/url/route.ts';
import type { HostContext } from '../context.ts';
import { screenPage } from '../login/screen.ts';
import type { FetchOutcome } from '../request/fetch-page.ts';
import { type Arrival, conclude } from '../results/conclude.ts';
import { type Examined, examineRendered } from '../results/examine.ts';
import type { Task } from '../schedule/frontier.ts';
import type { Job } from '../schedule/job.ts';
import type { Rendering } from './renders.ts';
import { shareShell } from './shells.ts';

/** Less new text than this is a date or a counter. */
const GAINED_CHARS = 40;
const STAYED_EMPTY =
  'Its scripts ran and showed nothing. They may have failed, or be waiting for a picture, a socket or a click.';

/** Shells are alike whatever their pages say, so none may pass for a copy of another. */
const ownFingerprint = (url: string): string => hash('sha256', url, 'hex').slice(0, 32);

function lastRenderingOf({ known }: Task): Comparable | undefined {
  const stored = known?.stored;
  return stored?.body && isRendered(stored) && hasText(stored) ? stored : undefined;
}

function keepLast(task: Task, page: Arrival, cause: Unrendered, detail: string): FetchOutcome {
  const { status, headers } = page.response;
  // With the validators of a shell that is not stored, the next 304 would stand for the wrong body.
  const { etag: _, 'last-modified': __, ...rest } = headers;
  const response = page.examined.content.hash === task.known?.hash ? page.response : { status, headers: rest };
  const kept = `${detail} Its last content is kept.`;
  return { outcome: { state: 'fetched', response, redirectTo: task.movedTo, unrendered: cause, detail: kept } };
}

function withoutRendering(
  host: HostContext,
  job: Job,
  task: Task,
  page: Arrival,
  cause: Unrendered,
  why = '',
): FetchOutcome | Promise<FetchOutcome> {
  const { examined, signs, url } = page;
  const remark = `It was not rendered: ${describeUnrendered(cause, job.snapshot.options)}. ${why}`.trimEnd();
  const isShell = signs?.is === 'shell' || routeOf(url) !== '';
  if (lastRenderingOf(task) && (isShell || cause !== 'never')) return keepLast(task, page, cause, remark);
  if (cause === 'futile' && !isShell) return conclude(host, job, task, page, examined);
  const lack = isShell && ({ noText: 'needs-javascript', isBlank: true, fingerprint: ownFingerprint(url) } as const);
  const content = { ...examined.content, unrendered: cause, remark, ...lack };
  return conclude(host, job, task, page, { ...examined, content });
}

function hasGained({ examined, signs }: Arrival, { reading, content }: Examined): boolean {
  const before = examined.reading;
  if (!before || !reading || content.forwardsTo) return true;
  const known = new Set(before.links);
  const least = signs?.is === 'shell' ? 1 : GAINED_CHARS;
  const old = new Set(before.blocks);
  const chars = reading.blocks.reduce((sum, block) => sum + (old.has(block) ? 0 : block.length), 0);
  return chars >= least || reading.links.some((link) => !known.has(link));
}

export async function concludeRendering(
  host: HostContext,
  job: Job,
  task: Task,
  page: Arrival,
  rendering: Rendering,
): Promise<FetchOutcome> {
  const { url, signs, headers } = page;
  const { options } = job.snapshot;
  if ('cause' in rendering)
    return (
      screenPage(host, job, task, page, 'unrendered') ??
      withoutRendering(host, job, task, page, rendering.cause, rendering.detail)
    );
  const { misses, served } = rendering;
  const html = Buffer.from(
    'html' in rendering
      ? rendering.html
      : `<!doctype html><meta http-equiv="refresh" content="0; url=${escapeAttribute(rendering.forwardsTo)}">`,
  );
  host.renders.work.bytes += html.length;
  const shown = examineRendered(url, headers, html, page.examined.content, options);
  const isGain = hasGained(page, shown);
  const isEmpty = !shown.content.forwardsTo && (shown.content.isBlank === true || (signs?.is === 'shell' && !isGain));
  const last = lastRenderingOf(task);
  const textChars = shown.reading?.textChars ?? 0;
  const screened = screenPage(host, job, task, page, { html, isDenied: isDenied(rendering, last, isEmpty, textChars) });
  if (screened) return screened;

  const outage = outageOf(rendering, last, isEmpty);
  const miss = outage ?? (isEmpty ? (misses.find(({ isForeign }) => !isForeign) ?? misses[0]) : undefined);
  // What robots.txt now forbids will not pass, so such a page goes the way of any that has turned blank.
  if (outage || (miss && !last))
    return withoutRendering(host, job, task, page, 'failed', `It did not get ${miss?.detail}`);
  const isConclusive = isGain || !misses.some(({ isPassing, isForeign }) => isPassing && !isForeign);
  if (signs && isConclusive) job.renderLessons.learn(task.shape, signs, isGain);
  if (!isGain && isConclusive && signs?.is === 'doubtful' && options.render === 'auto' && !routeOf(url))
    return conclude(host, job, task, page, page.examined);

  if (isEmpty && !isGain && !isRendered(task.known?.stored ?? {}) && signs?.is === 'shell')
    return withoutRendering(host, job, task, page, 'failed', STAYED_EMPTY);

  const bare = withoutRoute(url);
  if (shown.links.some((link) => link.startsWith(`${bare}#`))) shareShell(host, job, page);
  const missed = misses.flatMap(({ id, isPassing }) => (isPassing ? id : []));
  const own = misses.find(({ isForeign }) => !isForeign);
  const content = {
    ...shown.content,
    ...(isEmpty && { isBlank: true as const, fingerprint: ownFingerprint(url) }),
    remark: own && `It was rendered without ${own.detail}`,
  };
  return conclude(
    host,
    job,
    task,
    page,
    { ...shown, content },
    { html, missed: missed.length > 0 ? missed : undefined, served },
  );
}
