// Shells that need no download: one that has answered 304, and one that another route has fetched in this round.

import { isHtml } from '../../../../core/body/media-type.ts';
import type { Body } from '../../../../core/body/read.ts';
import type { Exchange } from '../../../../core/crawl/messages.ts';
import { isRendered, rawOf } from '../../../../core/crawl/readable.ts';
import { withoutRoute } from '../../../../core/url/route.ts';
import { withRoom } from '../../../platform/allowance.ts';
import { decompressSized, readFrame } from '../../../store/bodies.ts';
import type { HostContext } from '../context.ts';
import type { Arrival } from '../results/conclude.ts';
import type { Task } from '../schedule/frontier.ts';
import type { Job } from '../schedule/job.ts';

export interface Received {
  response: Exchange;
  headers: Headers;
  body: Body;
}

const keyOf = (url: string): string => `shell ${withoutRoute(url)}`;

/** Whether a 304 says too little, since scripts may show something else in the same body. */
export function mustRenderAgain({ snapshot: { options } }: Job, { known }: Task): boolean {
  const { derived, unrendered, type = '' } = known?.stored ?? {};
  if (options.render === 'never' && unrendered === 'never') return false;
  if (isRendered({ derived }) || unrendered) return true;
  return options.render === 'always' && isHtml(type);
}

/** Null if its body cannot be read. */
export async function storedShellOf(host: HostContext, { known }: Task, response: Exchange): Promise<Received | null> {
  const stored = known?.stored;
  if (!stored) return null;
  const { body, bytes, typeHeader } = rawOf({ content: stored, body: stored.body });
  const frame = body && (await withRoom(bytes, () => readFrame(host.env.BODIES, body)).catch(() => null));
  if (!frame) return null;
  host.usage.r2Reads++;
  const headers = new Headers({ ...known.headers, ...(typeHeader && { 'content-type': typeHeader }) });
  return { response, headers, body: { bytes: decompressSized(frame, bytes), truncated: stored.truncated === true } };
}

export function sharedShellOf({ resources }: HostContext, job: Job, url: string): Received | undefined {
  const kept = resources.get(job, keyOf(url));
  if (!kept) return undefined;
  const { status, headers, body } = kept;
  return { response: { status, headers }, headers: new Headers(headers), body: { bytes: body, truncated: false } };
}

/** Other routes have not had the body that a 304 stood for, so to them it is a 200. */
export function shareShell(host: HostContext, job: Job, { url, response, headers, body }: Arrival): void {
  if (body.truncated || sharedShellOf(host, job, url)) return;
  const all = response.status === 304 ? { ...response.headers, ...Object.fromEntries(headers) } : response.headers;
  host.resources.put(job, keyOf(url), { status: 200, headers: all, body: body.bytes });
}
