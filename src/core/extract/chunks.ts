import { mainContent, type StoredPage } from './main-content.ts';

export interface Chunk {
  id: string;
  url: string;
  headings: string[];
  markdown: string;
}

export const DEFAULT_CHUNK_CHARS = 2000;
export const MIN_CHUNK_CHARS = 100;
export const MAX_CHUNK_CHARS = 100_000;

export function chunksOf(page: StoredPage, maxChars: number, shownUrl: string): Chunk[] {
  const markdown = mainContent(page, 'markdown')?.slice(0, maxChars);
  return markdown
    ? [{ id: encodeURIComponent(shownUrl).replace(/\W/g, '_'), url: shownUrl, headings: [], markdown }]
    : [];
}
