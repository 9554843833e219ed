import { hash } from 'node:crypto';
import { isHtml } from '../body/media-type.ts';
import { clip, tidy } from '../html/strings.ts';
import { withAnchor } from '../url/route.ts';
import { type Block, blocksOf } from './blocks.ts';
import { DEFAULT_CHUNK_CHARS, MAX_CHUNK_CHARS, MIN_CHUNK_CHARS } from './chunk-sizes.ts';
import { CUT_NOTICE, mainContent, type StoredPage } from './main-content.ts';
import { LEAST_FILL, piecesOf, rankAt } from './pieces.ts';

interface Chunk {
  id: string;
  url: string;
  headings: string[];
  markdown: string;
}

/** Each chunk repeats its address and headings, so a page of short sections would grow many times over. */
export const MAX_CHUNKS = 20_000;
const MAX_TOTAL_CHARS = 12_000_000;
const MAX_HEADING_CHARS = 300;
const ID_CHARS = 32;

interface Title {
  text: string;
  anchor?: string | undefined;
}

interface Part {
  gap: string;
  text: string;
}

/** Empty for a body that has no text. `maxChars` is brought between `MIN_CHUNK_CHARS` and `MAX_CHUNK_CHARS`. */
export function chunksOf(page: StoredPage, maxChars: number, shownUrl: string): Chunk[] {
  const titles = new Map<string, Title[]>();
  const markdown = mainContent(page, 'markdown', (line, text, anchor) => {
    const same = titles.get(line);
    if (same) same.push({ text, anchor });
    else titles.set(line, [{ text, anchor }]);
  });
  for (const same of titles.values()) same.reverse();

  const isPage = isHtml(page.type);
  const isMarkdown = isPage || page.type.includes('markdown') || /\.(?:mdx?|markdown)(?:\?|$)/i.test(page.url);
  const max = Math.min(Math.max(Math.floor(maxChars) || DEFAULT_CHUNK_CHARS, MIN_CHUNK_CHARS), MAX_CHUNK_CHARS);
  const packer = new Packer(max, shownUrl);
  for (const block of blocksOf(markdown ?? '', isMarkdown)) {
    if (packer.isCut) break;
    if (block.kind === 'heading') packer.heading(block, titles.get(block.text)?.pop() ?? titleIn(block.title));
    else packer.block(block);
  }
  return packer.end();
}

/** For a heading that came as Markdown. Only one that states its id has an anchor. */
function titleIn(source: string): Title {
  const title = clip(source, 2 * MAX_HEADING_CHARS).trim();
  const [stated = '', anchor] = /\{ ?#([^\s{}]+) ?\}$/.exec(title) ?? [];
  const text = title
    .slice(0, title.length - stated.length)
    .replace(/ #+$/, '')
    .replace(/!?\[([^[\]]*)\]\([^()]*\)/g, '$1')
    .replace(/`+([^`]+)`+|\\(\p{P})|\*+|~~|\b_+|_+\b/gu, '$1$2');
  return { text, anchor };
}

const fragmentOf = (anchor: string): string =>
  anchor.toWellFormed().replace(/[^\w!$&'()*+,./:;=?@~-]+/g, encodeURIComponent);

/** Fills chunks with blocks, one section at a time. */
class Packer {
  isCut = false;
  readonly #max: number;
  readonly #shownUrl: string;
  readonly #chunks: Chunk[] = [];
  readonly #repeats = new Map<string, number>();
  #room = MAX_TOTAL_CHARS;
  #path: (Title & { level: number })[] = [];
  /** What is not yet in a chunk. The first `#headings` of them are headings. */
  #parts: Part[] = [];
  #headings = 0;
  #length = 0;

  constructor(max: number, shownUrl: string) {
    this.#max = max;
    this.#shownUrl = shownUrl;
  }

  heading(block: Block & { kind: 'heading' }, { text, anchor }: Title): void {
    // Headings with nothing under them go with the next one.
    if (this.#parts.length > this.#headings || block.text.length > this.#roomFor(block)) this.#flush();
    const title = tidy(clip(text, 2 * MAX_HEADING_CHARS), MAX_HEADING_CHARS) ?? '';
    this.#path = [
      ...this.#path.filter(({ level }) => level < block.level),
      { level: block.level, text: title, anchor },
    ];
    this.block(block);
    this.#headings = this.#parts.length;
  }

  block(block: Block): void {
    const room = this.#parts.length === this.#headings ? this.#roomFor(block) : this.#max;
    const isKeptWhole = block.text.length <= (block.kind === 'code' ? this.#max : room);
    if (isKeptWhole) {
      this.#add(block);
      return;
    }
    let isFirst = true;
    for (const text of piecesOf(block, this.#max, room)) {
      if (this.isCut) return;
      if (!isFirst) this.#flush();
      this.#add({ gap: block.gap, text });
      isFirst = false;
    }
  }

  end(): Chunk[] {
    this.#flush();
    if (this.isCut) this.#push(CUT_NOTICE);
    return this.#chunks;
  }

  #roomFor({ gap }: Part): number {
    return this.#parts.length === 0 ? this.#max : this.#max - this.#length - gap.length;
  }

  #add(part: Part): void {
    while (this.#parts.length > 0 && part.text.length > this.#roomFor(part)) this.#flush(this.#bestCount(part));
    this.#length += (this.#parts.length > 0 ? part.gap.length : 0) + part.text.length;
    this.#parts.push(part);
  }

  /** How many parts make the next chunk, when `next` does not fit after all of them. */
  #bestCount(next: Part): number {
    let [best, least, length] = [this.#parts.length, Number.POSITIVE_INFINITY, 0];
    for (const [i, { gap, text }] of this.#parts.entries()) {
      length += (i > 0 ? gap.length : 0) + text.length;
      if (i < this.#headings || length < this.#max * LEAST_FILL) continue;
      const rank = rankAt((this.#parts[i + 1] ?? next).text, 0);
      if (rank <= least) [best, least] = [i + 1, rank];
    }
    return best;
  }

  #flush(count = this.#parts.length): void {
    if (count === 0) return;
    const joined = (parts: Part[]): string => parts.map(({ gap, text }, i) => (i > 0 ? gap + text : text)).join('');
    const markdown = joined(this.#parts.splice(0, count));
    this.#length -= markdown.length + (this.#parts[0]?.gap.length ?? 0);
    this.#headings = 0;
    this.isCut ||= this.#chunks.length >= MAX_CHUNKS - 1 || this.#room <= 0;
    if (!this.isCut) this.#push(markdown);
  }

  #push(markdown: string): void {
    const anchor = this.#path.findLast((title) => title.anchor)?.anchor;
    const url = anchor ? withAnchor(this.#shownUrl, fragmentOf(anchor)) : this.#shownUrl;
    const headings = this.#path.map(({ text }) => text);
    const said = JSON.stringify([this.#shownUrl, anchor, headings, markdown]);
    const digest = hash('sha256', said).slice(0, ID_CHARS);
    const repeats = this.#repeats.get(digest) ?? 0;
    this.#repeats.set(digest, repeats + 1);
    this.#room -= said.length;
    this.#chunks.push({ id: repeats === 0 ? digest : `${digest}-${repeats}`, url, headings, markdown });
  }
}
