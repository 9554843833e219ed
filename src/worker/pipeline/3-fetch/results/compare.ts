// Whether a page that has come again says anything else.

import { decodeText } from '../../../../core/body/charset.ts';
import { isHtml } from '../../../../core/body/media-type.ts';
import { digestOf } from '../../../../core/changes/digest.ts';
import type { Content, Item } from '../../../../core/crawl/messages.ts';
import type { Options } from '../../../../core/crawl/options.ts';
import type { StoredPage } from '../../../../core/extract/main-content.ts';
import { readPage } from '../../../../core/html/read-page.ts';
import { withRoom } from '../../../platform/allowance.ts';
import { decompressSized, readFrame } from '../../../store/bodies.ts';
import type { HostContext } from '../context.ts';

type Stored = NonNullable<NonNullable<Item['known']>['stored']>;

/** Giving up costs the site another request. */
const READ_TRIES = 10;

export interface Comparison {
  content: Content;
  isModified?: boolean;
  isBodyLost?: true;
}

/** Null if the body is lost. */
function digestOfStored(
  { env, usage }: HostContext,
  stored: Stored,
  url: string,
  { content: rule, dedupe }: Options,
): Promise<string | null> {
  return withRoom(stored.bytes, async () => {
    const frame = stored.body && (await readFrame(env.BODIES, stored.body, READ_TRIES));
    if (!frame) return null;
    usage.r2Reads++;
    const page = { ...stored, url: stored.base ?? url, rule, body: decompressSized(frame, stored.bytes) };
    return digestOf(page, titleOf(page), dedupe.ignoreParams).digest;
  });
}

function titleOf({ url, body, type, typeHeader }: StoredPage): string {
  if (!isHtml(type)) return '';
  const { text, encoding } = decodeText(body, typeHeader ?? null);
  return readPage(text, url, encoding, '').title ?? '';
}

/**
 * The same bytes need no reading. A stored digest can only show that nothing changed, since an older reader may have made it:
 * if it differs, the stored body is read again by today's.
 */
export async function compare(
  host: HostContext,
  { known }: Item,
  url: string,
  body: Uint8Array,
  content: Content,
  options: Options,
): Promise<Comparison> {
  const stored = known?.stored;
  if (!stored && !options.content) return { content };
  if (stored && known.hash === content.hash && stored.typeHeader === content.typeHeader)
    return {
      content: { ...content, digest: stored.digest, isBlank: stored.digest ? stored.isBlank : content.isBlank },
      isModified: false,
    };
  const { digest, isBlank } = digestOf(
    { ...content, url, body, rule: options.content },
    content.title ?? '',
    options.dedupe.ignoreParams,
  );
  const read = { ...content, digest, isBlank: isBlank || undefined };
  if (!stored || digest === stored.digest) return { content: read, isModified: false };
  const reread = await digestOfStored(host, stored, url, options);
  const before = reread ?? stored.digest;
  const isBodyLost = (reread === null && stored.body !== undefined) || undefined;
  return { content: read, isModified: before === undefined ? undefined : digest !== before, isBodyLost };
}
