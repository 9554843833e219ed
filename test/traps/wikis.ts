// Wikis that no preset knows, and honest sites whose URLs look like theirs.
import { html, type Pages, range, words } from './sites.ts';

const NOINDEX = '<meta name="robots" content="noindex">';
const canonical = (href: string) => `<link rel="canonical" href="${href}">`;
const prose = (seed: unknown) => range(3, (n) => `<p>${words(`${seed} ${n}`, 20)}</p>`).join('');
const rows = (links: string[]) =>
  `<ul>${links.map((href) => `<li><a href="${href}">${words(href, 3)}</a></li>`).join('')}</ul>`;

export const NAMES = range(40, (n) => words(n, 2).replace(' ', '_'));

type Spell = (name: string, view?: string, revision?: number) => string;

/** Each page has five views and six revisions, and the last pages are found only through the index. */
function wiki(spell: Spell, head = ''): Pages {
  const pages = new Map<string, string>();
  const all = (page: number) => `/all?page=${page}`;
  pages.set('/', html('Wiki', prose('home'), [spell(NAMES[0]), all(1)]));
  for (const page of [1, 2])
    pages.set(
      all(page),
      html('All', rows(NAMES.slice(page * 20 - 20, page * 20).map((name) => spell(name))), [all(3 - page)]),
    );
  for (const [n, name] of NAMES.entries()) {
    const tabs = [
      '/',
      spell(name),
      ...['edit', 'history', 'print', 'raw', 'backlinks'].map((view) => spell(name, view)),
    ];
    const add = (url: string, main: string, links: string[] = []) =>
      pages.set(url, head + html(name, main, [...tabs, ...links]));
    pages.set(spell(name), html(name, prose(name), [...tabs, spell(NAMES[(n + 1) % 30])]));
    add(spell(name, 'edit'), `<textarea>${words(name)}</textarea>`);
    add(spell(name, 'print'), prose(name));
    add(spell(name, 'raw'), `<pre>${prose(name)}</pre>`);
    add(spell(name, 'backlinks'), rows([spell(NAMES[(n + 29) % 30])]));
    const revisions = range(6, (at) => ['revision', 'diff'].map((view) => spell(name, view, at + 1))).flat();
    add(
      spell(name, 'history'),
      range(6, (at) => `<p>2026-03-0${at + 1} 10:15 ${words(name + at, 4)}</p>`).join(''),
      revisions,
    );
    for (const url of revisions) add(url, prose(url));
  }
  return (url) => pages.get(url.pathname + url.search);
}

const inQuery: Spell = (name, view, at) => `/w.cgi?id=${name}${view ? `&do=${view}` : ''}${at ? `&rev=${at}` : ''}`;
const afterPath: Spell = (name, view, at) => `/wiki/${[name, view, at].filter(Boolean).join('/')}`;
const beforePath: Spell = (name, view, at) => `/${[view ?? 'view', name].join('/')}${at ? `?rev=${at}` : ''}`;
const unheardOf: Spell = (name, view, at) =>
  `/seite/${name}${view ? `?ansicht=${view.length}${at ? `&nr=${at}` : ''}` : ''}`;

/** Each has its pages, and how the URL of one is spelled. */
export const WIKIS: Record<string, [Pages, Spell]> = {
  'views in the query': [wiki(inQuery), inQuery],
  'views after the path': [wiki(afterPath), afterPath],
  'views before the path': [wiki(beforePath), beforePath],
  'views that only noindex marks': [wiki(unheardOf, NOINDEX), unheardOf],
};

const hub = (links: string[]) => html('Home', prose('home'), links);
const numberIn = (url: URL) => Number(/\d+/.exec(url.pathname + url.search)?.[0]);

/** Each has the number of its indexable pages, and its pages. */
export const HONEST: Record<string, [count: number, pages: Pages]> = {
  'towns that each have a history': [
    61,
    ({ pathname }) =>
      pathname === '/'
        ? hub(NAMES.slice(0, 20).map((name) => `/towns/${name}`))
        : html(
            pathname,
            prose(pathname),
            pathname.split('/').length === 3 ? [`${pathname}/history`, `${pathname}/export`] : [],
          ),
  ],
  'products with tabs': [
    61,
    (url) =>
      url.pathname === '/'
        ? hub(range(20, (n) => `/item/${n}`))
        : html('Item', prose(url.href), ['?tab=history', '?action=specs']),
  ],
  'items that carry an order along': [
    32,
    (url) =>
      url.pathname === '/'
        ? hub(['/item', ...range(30, (n) => `/item?id=${n}&sort=name`)])
        : html('Item', prose(url.href)),
  ],
  'a section that begins with drafts': [
    21,
    (url) =>
      url.pathname === '/'
        ? hub(range(50, (n) => `/doc/${n}`))
        : (numberIn(url) < 30 ? NOINDEX : '') + html('Doc', prose(url.href)),
  ],
  'noindex pages that lead to the real ones': [
    41,
    (url) => {
      if (url.pathname === '/') return hub(range(40, (n) => `/gate/${n}`));
      return url.pathname.startsWith('/gate')
        ? NOINDEX + html('Gate', prose(url.href), [`/doc/${numberIn(url)}`])
        : html('Doc', prose(url.href));
    },
  ],
  'one canonical for every page': [
    31,
    (url) =>
      canonical('/') + (url.pathname === '/' ? hub(range(30, (n) => `/doc/${n}`)) : html('Doc', prose(url.href))),
  ],
  'articles in parts, which name the first': [
    41,
    (url) =>
      url.pathname === '/'
        ? hub(range(20, (n) => `/story/${n}`))
        : canonical(url.pathname) + html('Story', prose(url.href), ['?page=2']),
  ],
  'tags that each hold a page of their own': [
    51,
    (url) => {
      if (url.pathname === '/') return hub(range(50, (n) => `/tag/t${n}`));
      return url.pathname.startsWith('/tag')
        ? html('Tag', rows([`/post/${numberIn(url)}`]))
        : html('Post', prose(url.href));
    },
  ],
};

const section = (index: string, paths: string[]): [number, Pages] => [
  paths.length + 2,
  (url) => {
    const path = url.pathname + url.search;
    return path === '/' ? hub([index]) : html(path, prose(path), path === index ? paths : []);
  },
];
const WORDS = ['edit', 'history', 'diff', 'log', 'new', 'source', 'raw', 'changes', 'feed', 'print'];

Object.assign(HONEST, {
  'release notes': section(
    '/docs',
    range(12, (n) => `/docs/changes/${n}`),
  ),
  "a magazine's editions": section(
    '/magazine',
    range(12, (n) => `/magazine/editions/${n}`),
  ),
  'comparisons of products': section(
    '/shop',
    range(12, (n) => `/shop/compare/${n}`),
  ),
  'a gallery of prints': section(
    '/gallery',
    range(12, (n) => `/gallery?print=${n + 2}`),
  ),
  'walks by difficulty': section(
    '/walks',
    ['easy', 'fair', 'hard', 'severe'].map((each) => `/walks?diff=${each}`),
  ),
  'a manual of commands': section(
    '/docs',
    WORDS.map((word) => `/docs/${word}`),
  ),
  'a firm with one script': section(
    '/index.php',
    ['history', 'quote', 'editorial', 'printers', 'export', 'new'].map((word) => `/index.php?action=${word}`),
  ),
  'a reference whose resources can be edited and have a history': [
    31,
    ({ pathname }) => {
      if (pathname === '/') return hub(NAMES.slice(0, 5).map((name) => `/api/${name}`));
      const calls = pathname.split('/').length === 3 ? ['edit', 'history', 'get', 'create', 'move'] : [];
      return html(
        pathname,
        prose(pathname),
        calls.map((call) => `${pathname}/${call}`),
      );
    },
  ],
});

/** Without end, and with new text on every page. */
export const ENDLESS_NOINDEX: Pages = (url) =>
  url.pathname === '/'
    ? hub(['/report/1'])
    : NOINDEX +
      html(
        'Report',
        prose(url.href),
        range(3, (n) => `/report/${numberIn(url) * 3 + n}`),
      );
