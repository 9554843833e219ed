import { createServer } from 'node:http';
import { listenOnLoopback } from '../local/loopback.ts';

const TREES: Record<string, string> = {
  alder: 'Alders grow with their feet in water, and bacteria in their roots fix nitrogen.',
  ash: 'Ash comes into leaf late, and its springy wood makes good tool handles.',
  beech: 'A beech wood casts such deep shade that little grows beneath it.',
  birch: 'Birches are pioneers: light seeds and fast growth let them take bare ground first.',
  cedar: 'The scented timber of the cedar resists both rot and insects.',
  elm: 'A fungus carried by bark beetles killed most of the mature elms in Europe.',
  hazel: 'Cut to the ground, a hazel sends up straight poles for fences and baskets.',
  holly: 'Only female hollies bear berries, and the highest leaves have the fewest spines.',
  larch: 'The larch is a conifer that turns gold and drops its needles each autumn.',
  maple: 'Maple seeds spin as they fall, which carries them clear of the parent.',
  oak: 'Jays bury acorns for the winter, and those they forget become oaks.',
  pine: 'Pine cones open in dry weather and close again before rain.',
  rowan: 'Thrushes strip the scarlet fruit of the rowan and sow it on crags.',
  willow: 'A willow twig pushed into damp soil will usually take root.',
  yew: 'Nearly every part of a yew is poisonous, and old ones are often hollow.',
};

const ROBOTS = 'User-agent: *\nDisallow: /staff/\nCrawl-delay: 0.1\nSitemap: /sitemap.xml\n';
const REDIRECTS: Record<string, string> = { '/catalogue': '/trees/', '/trees/sallow': '/trees/willow' };

function html(title: string, text: string, links: string[]): string {
  const items = links.map((href) => `<li><a href="${href}">${href}</a></li>`).join('');
  return `<!doctype html><html lang="en"><title>${title}</title><main><h1>${title}</h1><p>${text}</p></main><nav><ul>${items}</ul></nav>`;
}

const PAGES: Record<string, string> = {
  '/': html('The arboretum', 'A small site for trying a crawler on.', ['/catalogue', '/visit', '/staff/rota']),
  '/visit': html('Visiting', 'The gates open at dawn and close at dusk.', [
    '/?utm_source=visit',
    '/old-map',
    '/trees/sallow',
  ]),
  '/trees/': html('Trees', 'Everything that grows here, from alder to yew.', Object.keys(TREES)),
  '/seed-bank': html('The seed bank', 'No page links here. Only the sitemap knows of it.', ['/']),
  '/staff/rota': html('Rota', 'robots.txt asks crawlers to stay out of this folder.', []),
  ...Object.fromEntries(
    Object.entries(TREES).map(([name, text]) => [`/trees/${name}`, html(`The ${name}`, text, ['./#top', '..'])]),
  ),
};

/** A site on loopback with robots.txt, a sitemap, redirects, several spellings of one URL, and a broken link. */
export async function startDemoSite(): Promise<{ origin: string; close(): void }> {
  const server = createServer(({ url = '/' }, response) => {
    const [path = '/'] = url.split('?');
    const send = (status: number, type: string, body: string): void => {
      response.writeHead(status, { 'content-type': `${type}; charset=utf-8` }).end(body);
    };
    if (path === '/robots.txt') send(200, 'text/plain', ROBOTS);
    else if (path === '/sitemap.xml')
      send(200, 'application/xml', `<urlset><url><loc>${origin}/seed-bank</loc></url></urlset>`);
    else if (REDIRECTS[path]) response.writeHead(301, { location: REDIRECTS[path] }).end();
    else if (PAGES[path]) send(200, 'text/html', PAGES[path]);
    else send(404, 'text/plain', 'Not found');
  });
  const origin: string = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  return { origin, close: () => server.close().closeAllConnections() };
}
