// A site of five sections, of which one is an application: its pages are empty until a script has fetched their text.
import { Prose } from './prose.ts';
import type { Content } from './spec.ts';

const SECTIONS = ['news', 'guides', 'reference', 'blog', 'app'];
const PARAGRAPHS = 8;
const LINKS = 8;

const SCRIPT = `fetch('/api' + location.pathname).then((response) => response.json()).then(({ title, html }) => {
  document.title = title;
  document.getElementById('root').innerHTML = html;
});`;

const documentOf = (title: string, body: string): string =>
  `<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>${title}</title></head><body>${body}</body></html>`;
const SHELL = documentOf('Loading', '<div id="root"></div><script src="/app.js"></script>');

export function scriptedContent(pageCount: number): Content {
  const prose = new Prose(1);
  const paths = Array.from({ length: pageCount }, (_, page) =>
    page === 0 ? '/' : `/${SECTIONS[page % SECTIONS.length]}/${page}`,
  );
  const paragraph = (): string => `<p>${Array.from({ length: 5 }, () => prose.sentence()).join('')}</p>`;
  const pages = new Map(
    paths.map((path, page) => {
      const title = prose.title();
      const text = Array.from({ length: PARAGRAPHS }, paragraph).join('\n');
      // The links form a tree, so some pages are found only through a script.
      const links = paths.slice(page * LINKS + 1, (page + 1) * LINKS + 1).map((href) => `<a href="${href}">More</a>`);
      const html = `<nav><a href="/">Home</a> ${links.join(' ')}</nav><main><h1>${title}</h1>${text}</main>`;
      return [path, { title, text, html }];
    }),
  );
  return {
    paths,
    body(_host, path) {
      const page = pages.get(path);
      return page && Buffer.from(path.startsWith('/app/') ? SHELL : documentOf(page.title, page.html));
    },
    resource(path) {
      if (path === '/app.js') return { type: 'text/javascript', body: Buffer.from(SCRIPT) };
      const page = path.startsWith('/api/') ? pages.get(path.slice('/api'.length)) : undefined;
      return (
        page && { type: 'application/json', body: Buffer.from(JSON.stringify({ title: page.title, html: page.html })) }
      );
    },
    isTextOf: (path, found) =>
      lettersOf(found).includes(lettersOf(pages.get(path)?.text.replace(/<.*?>|&amp;/g, '') ?? 'no page')),
  };
}

const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '');
