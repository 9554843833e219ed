// The sites that the released data folder was made from.
const page = (title, ...links) =>
  `<!doctype html><title>${title}</title><main><p>All about ${title}.</p></main><nav>${links.map((href) => `<a href="${href}">link</a>`).join(' ')}</nav>`;
const tree = (count, more = {}) => ({
  '/': page('home', ...Array.from({ length: count }, (_, n) => `/p/${n}`), ...Object.keys(more)),
  '/sitemap.xml': { status: 404 },
  '/robots.txt': 'User-agent: *\nDisallow: /shut',
  '*': ({ path, headers }) =>
    headers['if-none-match'] === '"1"' && path !== '/p/0'
      ? { status: 304 }
      : { headers: { etag: '"1"' }, body: page(path) },
  ...more,
});

export const SECRET = `whsec_${'a'.repeat(32)}`;

export function addSites(app) {
  const site = (name, routes) => app.site(routes, { hostname: `${name}.test` });
  const oddities = {
    '/gone': { status: 404 },
    '/moved': { status: 301, headers: { location: '/p/1' } },
    '/shut/a': '',
    '/shut/b': '',
  };
  return {
    done: site('done', tree(12, oddities)),
    limited: site('limited', tree(12)),
    paused: site('paused', tree(12)),
    unrecorded: site('unrecorded', tree(4)),
    undelivered: site('undelivered', tree(4)),
    unindexed: site('unindexed', tree(4)),
    hook: site('hook', () => 'ok'),
  };
}

export const requestOf = (site, more = {}) => ({ seeds: [site.url()], delayMs: 0, ...more });
export const doneRequestOf = ({ done, hook }) =>
  requestOf(done, {
    search: true,
    headers: { 'X-Login': 'sesame' },
    dedupe: { ignoreScheme: true },
    webhook: { url: hook.url(), secret: SECRET },
  });
