// Whether a document that has come again says anything else.

import { hash } from 'node:crypto';
import type { Comparable, Content, Outcome } from '../../../../core/crawl/messages.ts';
import type { Options } from '../../../../core/crawl/options.ts';
import { rawOf, readableOf } from '../../../../core/crawl/readable.ts';
import { digestOfDocument } from '../../../../core/documents/facts.ts';
import { READER_VERSION } from '../../../../core/documents/kinds.ts';
import { readDocument } from '../../../../core/documents/read-document.ts';
import { decompressSized, readFrame } from '../../../store/bodies.ts';
import type { Context } from '../../../store/context.ts';

/** For a file with no text the bytes count, and the coordinator knows whether those are the same. */
export async function compareDocument(
  { env }: Context,
  stored: Comparable | undefined,
  { digest, type, hash: bytesHash }: Content,
  url: string,
  options: Options,
): Promise<Pick<Outcome, 'isModified' | 'isBodyLost'>> {
  if (!stored || digest === undefined) return { isModified: stored !== undefined };
  if (digest === stored.digest) return { isModified: false };
  // An older reader's text would make an untouched file look changed.
  const isCurrent = stored.readerVersion === READER_VERSION;
  if (isCurrent && !stored.derived) return { isModified: true };
  const { body, bytes } = (isCurrent ? readableOf : rawOf)({ content: stored, body: stored.body });
  const frame = body && (await readFrame(env.BODIES, body));
  if (!frame) return { isModified: true, isBodyLost: body && true };
  const before = decompressSized(frame, bytes);
  // Reading a long file twice could use up the invocation's time.
  if (!isCurrent && hash('sha256', before, 'hex') === bytesHash) return { isModified: false };
  const reading = isCurrent ? undefined : await readDocument({ type, typeHeader: stored.typeHeader }, before);
  const html = reading ? 'html' in reading && Buffer.from(reading.html) : before;
  return { isModified: !html || digestOfDocument(html, stored.base ?? url, options) !== digest };
}
