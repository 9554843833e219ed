import { mainContent } from '../../src/core/extract/main-content.ts';

const read = (html, form) =>
  mainContent(
    {
      url: 'https://example.com/docs/page',
      body: Buffer.from(html),
      type: 'text/html',
      typeHeader: 'text/html; charset=utf-8',
    },
    form,
  );

export const markdown = (html) => read(html, 'markdown');
export const text = (html) => read(html, 'text');
export const index = (html) => read(html, 'index');

/** A paragraph long enough to count as prose, which starts with `word`. */
export const prose = (word) =>
  `<p>${word} is the subject of this paragraph, which goes on for long enough that a reader would call it a sentence or two, and then some more.</p>`;

export const stored = (body, type = 'text/html') => ({
  url: 'https://example.com/docs/page',
  body: Buffer.from(body),
  type,
  typeHeader: `${type}; charset=utf-8`,
});
