export const shell = (head = '') =>
  `<!doctype html><title>App</title>${head}<div id="root"></div><script src="/app.js"></script>`;
export const inline = (code) => `<!doctype html><title>App</title><div id="root"></div><script>${code}</script>`;
export const script = (body) => ({ headers: { 'content-type': 'text/javascript' }, body });
export const open = (body) => ({ headers: { 'access-control-allow-origin': '*' }, body });

const APP = `fetch('/api' + location.pathname).then((answer) => answer.ok ? answer.text() : Promise.reject())
  .catch(() => '<p>Something went wrong.</p>').then((html) => { root.innerHTML = html; });`;

export const view = (words, links = []) =>
  `<main><p>${words}</p></main><nav>${links.map((href) => `<a href="${href}">more</a>`).join('')}</nav>`;

/** Every path has the same shell, which answers 304. `data` overrides what /api says of a path. */
export function application(paths, data = {}) {
  return {
    '/robots.txt': { status: 404 },
    '/sitemap.xml': { status: 404 },
    '/app.js': script(APP),
    '*': ({ path, headers }) => {
      if (path.startsWith('/api/')) return data[path.slice(4)] ?? view(`All about ${path.slice(4)}.`, paths);
      return headers['if-none-match'] === '"shell"' ? { status: 304 } : { headers: { etag: '"shell"' }, body: shell() };
    },
  };
}
