import { ByteSource } from '../body/byte-source.ts';
import { decode, encodingOf, pieceDecoder } from '../body/charset.ts';
import { decompress, isGzip } from '../body/decompress.ts';
import { UndecodableError } from '../body/undecodable.ts';
import { Entries, type Format, type SitemapType } from './entries.ts';
import { startsAsText, TextFormat } from './text-format.ts';
import { XmlFormat } from './xml-format.ts';

export { MAX_SITEMAP_ENTRIES } from './entries.ts';
/** Counted after decompression. */
export const MAX_SITEMAP_BYTES = 52_428_800;

const MAX_GZIP_LAYERS = 2;
const HEAD_BYTES = 4096;
const PIECE_BYTES = 64 * 1024;

export interface SitemapReading {
  /** Null if the body is not a sitemap, such as an error page served with 200. */
  type: SitemapType | null;
  /** Normalized and distinct. */
  urls: string[];
  /** In milliseconds, parallel to `urls`. */
  lastmods: (number | null)[];
  sitemaps: string[];
  /** A cap was reached, or the body was cut short or corrupt after these entries. */
  truncated: boolean;
}

/** The bytes inside any gzip layers. Corrupt data ends them early, so that what came before is still read. */
class Unpacked {
  corruption: UndecodableError | undefined;
  readonly #layers: AsyncGenerator<Uint8Array>[] = [];

  async open(chunks: AsyncIterable<Uint8Array>): Promise<ByteSource> {
    let source = this.#addLayer(chunks);
    while (this.#layers.length <= MAX_GZIP_LAYERS) {
      if (!isGzip(await source.peek(2))) break;
      source = this.#addLayer(decompress(source.rest(), 'gzip'));
    }
    return source;
  }

  async close(): Promise<void> {
    for (const layer of this.#layers.toReversed()) await layer.return(undefined);
  }

  #addLayer(chunks: AsyncIterable<Uint8Array>): ByteSource {
    const layer = this.#untilCorrupt(chunks);
    this.#layers.push(layer);
    return new ByteSource(layer);
  }

  async *#untilCorrupt(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    try {
      yield* chunks;
    } catch (error) {
      if (!(error instanceof UndecodableError)) throw error;
      this.corruption ??= error;
    }
  }
}

/**
 * Reads a sitemap or feed by its content alone, and leaves `chunks` as soon as more of it would be of no use.
 * `onKept` hears how many more bytes of URLs each chunk added, and may hold back the next.
 * The source's errors pass through. Data that is corrupt before the first entry throws UndecodableError.
 */
export async function readSitemap(
  chunks: AsyncIterable<Uint8Array>,
  sitemapUrl: string,
  onKept?: (bytes: number) => Promise<void> | undefined,
): Promise<SitemapReading> {
  const entries = new Entries(sitemapUrl);
  const unpacked = new Unpacked();
  let reportedBytes = 0;
  const report = async (): Promise<void> => {
    const added = entries.keptBytes - reportedBytes;
    reportedBytes = entries.keptBytes;
    if (added > 0) await onKept?.(added);
  };

  try {
    const source = await unpacked.open(chunks);
    const head = (await source.peek(HEAD_BYTES)).subarray(0, HEAD_BYTES);
    const encoding = encodingOf(head);
    const textOf = pieceDecoder(encoding);
    const isText = startsAsText(decode(head, encoding));
    const format: Format = isText ? new TextFormat(entries) : new XmlFormat(entries);

    let isCapped = false;
    while (!format.isRefused && !entries.isFull && !isCapped) {
      const chunk = await source.peek(1);
      if (chunk.length === 0) break;
      const piece = chunk.subarray(0, Math.min(PIECE_BYTES, MAX_SITEMAP_BYTES - source.bytesTaken));
      isCapped = piece.length === 0;
      source.skip(piece.length);
      format.write(textOf(piece));
      await report();
    }
    const isCut = isCapped || unpacked.corruption !== undefined;
    const isWhole = format.end(isCut) && !isCut && !entries.isFull;
    await report();
    if (unpacked.corruption && entries.keptBytes === 0 && !format.isRefused) throw unpacked.corruption;
    return {
      type: format.type,
      urls: [...entries.pages.keys()],
      lastmods: [...entries.pages.values()],
      sitemaps: [...entries.sitemaps],
      truncated: format.type !== null && !isWhole,
    };
  } finally {
    await unpacked.close();
  }
}
