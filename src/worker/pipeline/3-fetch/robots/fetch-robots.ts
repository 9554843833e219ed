// One request on the way to a robots.txt, judged by RFC 9309.
import type { RobotsOutcome } from '../../../../core/crawl/messages.ts';
import { decodeRobots, MAX_ROBOTS_BYTES } from '../../../../core/robots/decode.ts';
import { normalizeUrl } from '../../../../core/url/normalize.ts';
import { locationOf, type OutgoingRequest, request, upTo } from '../request/http.ts';

export const MAX_ROBOTS_REDIRECTS = 5;

export async function fetchRobotsFile(outgoing: OutgoingRequest): Promise<RobotsOutcome> {
  const answer = await request(
    { ...outgoing, headers: { accept: 'text/plain,*/*;q=0.8', ...outgoing.headers } },
    upTo(MAX_ROBOTS_BYTES),
  );
  if ('fault' in answer) return { fault: answer.fault };
  const { response, body, undecodable } = answer;
  if (undecodable) return { fault: { outcome: { state: 'failed', reason: 'undecodable', detail: undecodable } } };
  if (body) return { text: decodeRobots(body.bytes) };
  const location = locationOf(response);
  const redirect = location === null ? null : normalizeUrl(location, outgoing.url).url;
  // A file that is not there, like one that we may not see, forbids nothing.
  return redirect === null ? { text: '' } : { redirect };
}
