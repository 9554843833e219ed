// Whether a page that has come again says anything else, and what it has turned into.

import { toUtf8 } from '../../../../core/body/charset.ts';
import { isHtml } from '../../../../core/body/media-type.ts';
import { digestFrom, markdownOf, titleHashOf } from '../../../../core/changes/digest.ts';
import { hasWallWords, sightOf, turnOf, wordsOf } from '../../../../core/changes/look.ts';
import { hasText } from '../../../../core/crawl/indexable.ts';
import type { Comparable, Content, Item, Outcome } from '../../../../core/crawl/messages.ts';
import type { Options } from '../../../../core/crawl/options.ts';
import { isKnownBody, isRendered, readableOf } from '../../../../core/crawl/readable.ts';
import { pageOf } from '../../../../core/crawl/url-records.ts';
import { awaitsReading } from '../../../../core/documents/kinds.ts';
import type { StoredPage } from '../../../../core/extract/main-content.ts';
import { readPage } from '../../../../core/html/read-page.ts';
import type { Token } from '../../../../core/traps/tokens.ts';
import { withRoom } from '../../../platform/allowance.ts';
import { decompressSized, readFrame } from '../../../store/bodies.ts';
import type { HostContext } from '../context.ts';
import type { Job } from '../schedule/job.ts';

/** Giving up costs the site another request. */
const READ_TRIES = 10;

type Comparison = { content: Content } & Pick<Outcome, 'isModified' | 'isBodyLost' | 'sight'>;

function titleOf({ url, body, type, typeHeader }: StoredPage): string | undefined {
  if (!isHtml(type)) return undefined;
  const { utf8, encoding } = toUtf8(body, typeHeader ?? null);
  return readPage(utf8, url, encoding, '').title ?? '';
}

/** The stored body's Markdown and words, if it says anything else than the new one. Null if it is lost. */
function readStored(
  { env, usage }: HostContext,
  stored: Comparable,
  url: string,
  { digest, title = '' }: Content,
  { content: rule, dedupe }: Options,
): Promise<{ markdown: string | null; words: Token[] } | 'same' | null> {
  const { body, bytes } = readableOf({ content: stored, body: stored.body });
  return withRoom(bytes, async () => {
    const frame = body && (await readFrame(env.BODIES, body, READ_TRIES));
    if (!frame) return null;
    usage.r2Reads++;
    const page = pageOf(stored.base ?? url, stored, decompressSized(frame, bytes), rule);
    const markdown = markdownOf(page, dedupe.ignoreParams);
    const isSameUnder = (its: string): boolean => digestFrom(markdown, page.body, its).digest === digest;
    // An older reader may have made the stored title, so one that differs is read again before it alone makes a change.
    if (isSameUnder(title) && (stored.title === titleHashOf(title) || isSameUnder(titleOf(page) ?? title)))
      return 'same';
    return { markdown, words: markdown === null ? [digestFrom(null, page.body, '').digest] : wordsOf(markdown) };
  });
}

/**
 * The same bytes need no reading. A stored digest can only show that nothing changed, since an older reader may have made it:
 * if it differs, the stored body is read again by today's.
 */
export async function compare(
  host: HostContext,
  { snapshot: { options, round }, watch }: Job,
  { known }: Item,
  url: string,
  body: Uint8Array,
  content: Content,
): Promise<Comparison> {
  const stored = known?.stored;
  if (awaitsReading(content)) return { content };
  // One shell that follows another says nothing new, and is no wall's face.
  const isShell = content.noText === 'needs-javascript';
  if (isShell && (!stored || !hasText(stored) || isKnownBody(known, content))) return { content, isModified: false };
  const title = content.title ?? '';
  const mayBeWall = isHtml(content.type) && (watch.isWary || (round > 1 && hasWallWords(title)));
  if (!stored && !options.content && !mayBeWall) return { content };
  if (stored && isKnownBody(known, content) && stored.typeHeader === content.typeHeader)
    return {
      content: { ...content, digest: stored.digest, isBlank: stored.digest ? stored.isBlank : content.isBlank },
      isModified: false,
    };
  const { read, words, sight } = await withRoom(body.length, async () => {
    const markdown = markdownOf(pageOf(url, content, body, options.content), options.dedupe.ignoreParams);
    const { digest, isBlank } = digestFrom(markdown, body, title);
    const read = {
      ...content,
      digest,
      isBlank: isBlank || ((isShell || isRendered(content)) && content.isBlank) || undefined,
    };
    if (stored ? digest === stored.digest : !mayBeWall) return { read };
    const words = isBlank ? [] : markdown === null ? [digest] : wordsOf(markdown);
    return { read, words, sight: sightOf(words, url, title, markdown) };
  });
  if (!stored || !sight) return { content: read, isModified: false, sight };
  const before = await readStored(host, stored, url, read, options);
  if (before === 'same') return { content: read, isModified: false };
  if (before) {
    // A page that was this notice already has lost only its references, which would make all such pages seem to have differed.
    const wasSameNotice =
      sight.hasWallWords && sightOf(before.words, url, title, before.markdown).look.whole === sight.look.whole;
    return {
      content: read,
      isModified: true,
      sight: { ...sight, ...turnOf(wasSameNotice ? words : before.words, words) },
    };
  }
  const isModified = stored.digest === undefined ? undefined : true;
  const isBodyLost = stored.body !== undefined || undefined;
  // Without its body, a page comes again whether or not it has changed.
  const isSame = isModified === undefined && known.fingerprint === content.fingerprint;
  return { content: read, isModified, isBodyLost, sight: isSame ? undefined : sight };
}
