import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { StoredPage } from '../../src/core/extract/main-content.ts';

export interface Article {
  id: string;
  page: StoredPage;
  expected: string;
}

/** Reads `ground-truth.json` and `html/ID.html.gz` (or `.html`), in the order of the ids. */
export function readArticles(folder: string): Article[] {
  const truth: Record<string, { url?: string; articleBody?: string }> = JSON.parse(
    readFileSync(join(folder, 'ground-truth.json'), 'utf8'),
  );
  return Object.keys(truth)
    .sort()
    .map((id) => {
      const file = join(folder, 'html', `${id}.html`);
      const body = existsSync(file) ? readFileSync(file) : gunzipSync(readFileSync(`${file}.gz`));
      // The set was saved as UTF-8, whatever each page's own meta tag says.
      const page = { url: truth[id]?.url ?? '', body, type: 'text/html', typeHeader: 'text/html; charset=utf-8' };
      return { id, page, expected: truth[id]?.articleBody ?? '' };
    });
}
