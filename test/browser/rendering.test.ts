import { decode, encode } from 'dns-packet';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { findBrowser } from '../../src/laptop/local/find-browser.ts';
import { guardedSite } from '../login/guarded-site.ts';
import { application, inline, open, script, shell, view } from '../render/sites.ts';
import { type App, gaps, page, startApp, until } from '../support/runtime.ts';

let app: App;
beforeAll(async () => {
  app = await startApp({ browser: findBrowser(), main: 'test/host/worker.ts' });
});
afterAll(() => app.stop());

const paths = ['/p/1', '/p/2', '/p/3', '/p/4'];
const textOf = async (id, url) => (await app.client.content(id, url, 'text')).text();
const renderedIn = async (id) => (await app.pages(id)).filter(({ rendered }) => rendered).length;
const show = (...urls) =>
  `for (const url of ${JSON.stringify(urls)}) fetch(url).then((r) => r.text()).catch(() => 'none').then((text) => root.append(text + ' '));`;

async function changesOfNextRound(id) {
  const { round } = await app.client.recrawl(id);
  expect((await app.completed(id)).stopReason).toBe('exhausted');
  return (await app.client.listChanges(id, { round })).changes.map(
    ({ type, url }) => `${type} ${new URL(url).pathname}`,
  );
}

describe('rounds', () => {
  it('follows the data behind a 304, and keeps a page through a failure', async () => {
    const data = {};
    const site = app.site(application(paths, data));
    const { id, usage } = await app.crawl({ seeds: [site.url()], retries: 0 });
    expect([await renderedIn(id), site.hits('/app.js')]).toEqual([5, 1]);
    expect(usage.browserSeconds).toBeGreaterThan(0);
    expect(await (await app.client.content(id, site.url())).text()).toBe(shell());

    Object.assign(data, { '/p/1': view('All about /p/1. And more.'), '/p/2': { status: 503 } });
    expect(await changesOfNextRound(id)).toEqual(['modified /p/1']);
    expect(site.hits('/app.js')).toBe(2);
    const kept = await app.client.explain(id, site.url('/p/2'));
    expect(kept).toMatchObject({ rendered: true, indexable: true, detail: expect.stringContaining('503') });

    delete data['/p/2'];
    expect(await changesOfNextRound(id)).toEqual([]);
    expect((await app.client.getCrawl(id)).notes.join()).not.toContain('not rendered');
  });

  it('reports edits beside a new request that always fails, and keeps a page for as long as its data fails', async () => {
    const data = { '/me': { status: 401 } };
    const site = app.site(application([], data));
    const { id } = await app.crawl({ seeds: [site.url()], retries: 0 });
    site.routes['/'] = `${shell()}<script src="/gone.js"></script><script>fetch('/api/me')</script>`;
    site.routes['/gone.js'] = { status: 404 };
    data['/'] = view('It has been edited.');
    expect(await changesOfNextRound(id)).toEqual(['modified /']);
    data['/'] = { status: 403 };
    for (let visit = 0; visit < 3; visit++) expect(await changesOfNextRound(id)).toEqual([]);
    expect(await textOf(id, site.url())).toContain('It has been edited.');
  });

  it('stops at the cap, and goes on when that is raised or render is switched on', async () => {
    const site = app.site(application([]));
    const seeds = paths.map((path) => site.url(path));
    const { id } = await app.crawl({ seeds, render: 'never', maxBrowserSeconds: 0.01, delayMs: 1 });
    await app.client.updateCrawl(id, { render: 'auto' });
    expect((await app.completed(id)).notes.join()).toContain('Raise maxBrowserSeconds');
    expect(await renderedIn(id)).toBe(0);
    await app.client.updateCrawl(id, { maxBrowserSeconds: 600 });
    await app.completed(id);
    expect(await renderedIn(id)).toBe(4);
  });

  it('says so when a shell stays empty, and takes it in once it is mended', async () => {
    const site = app.site({ '/': '<div id="root"></div><script>missing()</script>' });
    const { id, notes } = await app.crawl({ seeds: [site.url()] });
    expect(notes.join()).toContain('1 page that seems to need JavaScript was not rendered');
    expect(await app.client.explain(id, site.url())).toMatchObject({
      state: 'fetched',
      noText: 'needs-javascript',
      detail: expect.stringContaining('showed nothing'),
    });
    site.routes['/'] = '<div id="root"></div><script>root.append("Mended at last.")</script>';
    expect(await changesOfNextRound(id)).toEqual(['modified /']);
    expect(await app.client.explain(id, site.url())).toMatchObject({ indexable: true, noText: null });
    expect((await app.client.getCrawl(id)).notes.join()).not.toContain('not rendered');
  });

  it('gives up on a shape where scripts add nothing', async () => {
    const many = Array.from({ length: 12 }, (_, at) => `/n/${at}`);
    const note = ({ path }) => `<p>A note on ${path}.</p><div id="app"></div><script>${show('/ping')}</script>`;
    const site = app.site({ '/': page('home', ...many), '*': note });
    const { id } = await app.crawl({ seeds: [site.url()], delayMs: 1 });
    expect([await renderedIn(id), site.hits('/ping')]).toEqual([0, 2]);
  });

  it("takes routes for pages, with one request for their shell, and follows a script's redirect", async () => {
    const links = ['#/', '#/a', '#/a?id=top', '#/a?id=2', '#!/b', '#/admin/x', '/away'];
    const code = `root.innerHTML = ${JSON.stringify(view('Here is HASH.', links))}.replace('HASH', location.hash)`;
    const site = app.site({ '/': inline(code), '/away': inline('location = "/there"'), '/there': page('there') });
    const { id } = await app.crawl({ seeds: [site.url()], exclude: ['/#/admin/**'] });
    const expected = ['/', '/#!/b', '/#/a', '/away', '/there'].map((path) => site.url(path));
    expect((await app.pages(id)).map(({ url }) => url).sort()).toEqual(expected);
    expect(await textOf(id, site.url('/#/a?id=top'))).toContain('Here is #/a.');
    expect((await app.client.explain(id, site.url('/#/unmet'))).state).toBe('unknown');
    expect(site.hits('/')).toBe(1);
  });

  it("takes a seed's route for a page, through a redirect, with the scope of its shell", async () => {
    const code = `root.innerHTML = ${JSON.stringify(view('Here is HASH.', ['#/other']))}.replace('HASH', location.hash)`;
    const site = app.site({ '/docs': { status: 301, headers: { location: '/docs/' } }, '/docs/': inline(code) });
    for (const path of ['/docs', '/docs/']) {
      const { id } = await app.crawl({ seeds: [site.url(`${path}#/guide/start?id=top`)], scope: 'prefix' });
      const fetched = (await app.pages(id, 'fetched')).map(({ url }) => url);
      expect(fetched.sort()).toEqual([site.url('/docs/#/guide/start'), site.url('/docs/#/other')]);
      expect(await textOf(id, site.url('/docs/#/guide/start'))).toContain('Here is #/guide/start.');
      expect(await changesOfNextRound(id)).toEqual([]);
    }
  });
});

describe('requests', () => {
  it("keep each host's robots.txt and pace, the guard, and headers to their origin", async () => {
    const inside = app.site({ '*': open('inside') }, { hostname: 'box.internal' });
    const cdn = app.site({
      '/robots.txt': 'User-agent: *\nDisallow: /closed\nCrawl-delay: 0.2',
      '/hop': { status: 302, headers: { location: inside.url(), 'access-control-allow-origin': '*' } },
      '/lib.js': script('root.append("library ")'),
      '*': open('outside'),
    });
    const urls = ['/own', '/logout', cdn.url('/data'), cdn.url('/closed'), cdn.url('/hop'), inside.url()];
    const body = `${inline(show(...urls))}<script src="${cdn.url('/lib.js')}"></script>`;
    const site = app.site({ '/a': body, '/b': body, '/own': 'mine' });
    const { id, counts } = await app.crawl({ seeds: [site.url('/a'), site.url('/b')], headers: { 'x-key': 'k' } });
    const words = (await textOf(id, site.url('/b'))).trim().split(' ');
    expect(words.sort()).toEqual(['library', 'mine', 'none', 'none', 'none', 'none', 'outside']);
    expect([cdn.hits('/lib.js'), cdn.hits('/robots.txt'), counts.fetched]).toEqual([1, 1, 2]);
    expect([inside.requests.length, cdn.hits('/closed'), site.hits('/logout')]).toEqual([0, 0, 0]);
    expect(Math.min(...gaps(cdn))).toBeGreaterThan(195);
    expect(Math.min(...gaps(site))).toBeGreaterThanOrEqual(0);
    expect(site.requests.every(({ headers }) => headers['x-key'])).toBe(true);
    expect(cdn.requests.some(({ headers }) => headers['x-key'])).toBe(false);
  });

  it('stop at the caps on their number and their bytes', async () => {
    const inTurn = (count) =>
      inline(`(async () => { let got = 0;
        for (let at = 0; at < ${count}; at++) await fetch(location.pathname + '/' + at).then((r) => r.text()).then(() => got++, () => {});
        root.append('It got ' + got + '.'); })()`);
    const large = 'x'.repeat(8 * 1024 * 1024);
    const data = ({ path }) => (path.startsWith('/large') ? large : path.startsWith('/huge') ? large + large : 'x');
    const site = app.site({ '/many': inTurn(305), '/large': inTurn(6), '/huge': inTurn(1), '*': data });
    const expected = { '/many': [300, '300 requests'], '/large': [4, 'may load'], '/huge': [0, 'bytes long'] };
    const { id } = await app.crawl({ seeds: Object.keys(expected).map((path) => site.url(path)), sitemaps: false });
    for (const [path, [got, why]] of Object.entries(expected)) {
      expect(await textOf(id, site.url(path))).toContain(`It got ${got}.`);
      expect((await app.client.explain(id, site.url(path))).detail).toContain(why);
    }
    expect([site.hits('/many/300'), site.hits('/large/4')]).toEqual([0, 0]);
  });

  it('bring each item of a long list, and are named in detail when they are not sent', async () => {
    const other = app.site({}, { hostname: 'tracker.example' });
    const start = `let got = 0; const get = (at) => fetch('/item?id=' + at).then(() => { root.textContent = 'It got ' + ++got + '.'; });`;
    const post = (url) => `fetch('${url}', { method: 'POST', body: '{}' });`;
    const expected = {
      '/together': [`for (let at = 0; at < 40; at++) get(at); ${post(other.url())}`, 40, /^$/],
      '/in-turn': ['(async () => { for (let at = 0; at < 40; at++) await get(at); })()', 30, /item: .* 30 times/],
      '/posted': [`get(0); ${post('/search')} ${post(other.url())}`, 1, /without POST \S+search: Only a GET/],
    };
    const pages = Object.entries(expected).map(([path, [code]]) => [path, inline(start + code)]);
    const site = app.site({ ...Object.fromEntries(pages), '/item': 'x' });
    const { id } = await app.crawl({ seeds: Object.keys(expected).map((path) => site.url(path)), sitemaps: false });
    for (const [path, [, got, why]] of Object.entries(expected)) {
      expect(await textOf(id, site.url(path))).toContain(`It got ${got}.`);
      expect((await app.client.explain(id, site.url(path))).detail ?? '').toMatch(why);
    }
  });

  it('leave no script with another host once the crawl is deleted', async () => {
    const cdn = app.site({ '/lib.js': script('root.append("library")') });
    const site = app.site({ '/': `${inline('')}<script src="${cdn.url('/lib.js')}"></script>` });
    const { id } = await app.crawl({ seeds: [site.url()] });
    const kept = async () =>
      (await app.request('POST', '/__host', [new URL(cdn.url()).hostname, 'count', 'resource'])).json();
    expect(await kept()).toBe(1);
    await app.client.deleteCrawl(id);
    await until(async () => (await kept()) === 0);
  });

  it('do not deadlock between two hosts, or wait for a blocked one', async () => {
    const blocked = app.site({ '*': { status: 429, headers: { 'retry-after': '600' } } });
    const [a, b] = [app.site({}), app.site({})];
    a.routes = { '/': inline(show(b.url('/data'), blocked.url())), '/data': open('from a') };
    b.routes = { '/': inline(show(a.url('/data'))), '/data': open('from b') };
    const { id } = await app.crawl({ seeds: [a.url(), b.url()], delayMs: 50 });
    expect(await textOf(id, a.url())).toContain('from b');
    expect(await textOf(id, b.url())).toContain('from a');
  });

  it("are made again after their own site's Retry-After", async () => {
    const data = { '/': { status: 429, headers: { 'retry-after': '16' } } };
    const site = app.site(application([], data));
    const { id } = await app.begin({ seeds: [site.url()] });
    await until(() => site.hits('/api/') > 0);
    delete data['/'];
    await app.completed(id);
    expect(await textOf(id, site.url())).toContain('All about /.');
  });

  it('post a query to another origin, and no mutation', async () => {
    const api = app.site({ '/graphql': open('answered') });
    const code = `for (const query of ['{ a }', 'mutation { a }']) fetch('${api.url('/graphql')}', { method: 'POST',
      headers: { 'content-type': 'application/json' }, body: JSON.stringify({ query }) }).then((r) => r.text()).then((t) => root.append(t));`;
    const site = app.site({ '/': inline(code) });
    const { id } = await app.crawl({ seeds: [site.url()] });
    expect(await textOf(id, site.url())).toContain('answered');
    expect(api.requests.slice(1).map(({ method, body }) => `${method} ${body}`)).toEqual(['POST {"query":"{ a }"}']);
  });

  it('carry the session, which is renewed when the data is refused', async () => {
    const routes = application([]);
    const guard = guardedSite(app, {
      lasts: 4,
      signedOut: () => ({ status: 401 }),
      open: { '/app.js': routes['/app.js'], ...Object.fromEntries(paths.map((path) => [path, shell()])) },
    });
    const seeds = paths.map((path) => guard.site.url(path));
    const { id } = await app.crawl({ seeds, login: guard.login(), maxDepth: 0, sitemaps: false, delayMs: 1 });
    for (const path of paths) expect(await textOf(id, guard.site.url(path))).toContain(`All about /api${path}`);
    expect(guard.posts()).toBe(2);
  });

  it.each([
    ['another host', 'api.first.test', 'first.test', 'Short.'],
    ['its own host', 'second.test', 'second.test', 'A full page. '.repeat(20)],
  ])('keep the session through an incidental 401 from %s', async (_, refuser, hostname, words) => {
    const guard = guardedSite(app, { signedOut: () => ({ status: 401 }) }, { hostname });
    const api = refuser === hostname ? guard.site : app.site({ '/bell': { status: 401 } }, { hostname: refuser });
    Object.assign(guard.open, { '/app.js': application([])['/app.js'], '/bell': { status: 401 } });
    for (const path of paths) {
      guard.open[path] = shell(`<script>fetch('${api.url('/bell')}')</script>`);
      guard.inside[`/api${path}`] = view(`${path} ${words}`);
    }
    const seeds = paths.map((path) => guard.site.url(path));
    const { id, stopReason } = await app.crawl({ seeds, login: guard.login(), sitemaps: false, delayMs: 1 });
    expect([stopReason, await renderedIn(id), guard.posts(), api.hits('/bell')]).toEqual(['exhausted', 4, 1, 4]);
  });
});

describe('a page in a browser', () => {
  async function midway() {
    const parts = Array.from({ length: 6 }, (_, at) => `/part/${at}`);
    const site = app.site({ '/': inline(show(...parts)), '*': 'part' });
    const { id } = await app.begin({ seeds: [site.url()], delayMs: 300, sitemaps: false });
    await until(() => site.paths().length > 1);
    return { id, site };
  }

  it('is rendered whole after a pause', async () => {
    const { id, site } = await midway();
    await app.client.pause(id);
    await app.client.resume(id);
    await app.completed(id);
    expect((await textOf(id, site.url())).match(/part/g)).toHaveLength(6);
  });

  it('is rendered whole after a restart', async () => {
    const { id, site } = await midway();
    await app.restart();
    await app.completed(id);
    expect((await textOf(id, site.url())).match(/part/g)).toHaveLength(6);
  });

  it('does not outlast maxSeconds', async () => {
    const site = app.site({ '/': inline('for (;;);') });
    const { stopReason } = await app.crawl({ seeds: [site.url()], maxSeconds: 2, timeoutMs: 300_000 });
    expect(stopReason).toBe('time-limit');
  });

  it.each(['cancel', 'deleteCrawl'])('asks for nothing more after %s', async (command) => {
    const { id, site } = await midway();
    await app.client[command](id);
    const asked = site.paths().length;
    // Requests for a browser would go before this page's.
    await app.crawl({ seeds: [site.url('/other')], delayMs: 300, sitemaps: false });
    expect(
      site
        .paths()
        .slice(asked + 1)
        .filter((path) => path !== '/other'),
    ).toEqual([]);
  });
});

it("guards a page's requests by their resolved address, where hosts are keyed so", async () => {
  const keyed = await startApp({ browser: findBrowser(), vars: { HOST_KEY: 'ip', DNS_URL: 'http://dns.test/' } });
  const addresses = { 'app.test': '93.184.216.1', 'twin.test': '93.184.216.1', 'inner.test': '10.0.0.7' };
  const resolve = ({ url }) => {
    const { questions } = decode(Buffer.from(new URL(url).searchParams.get('dns'), 'base64url'));
    const answers = questions.map(({ name, type }) => ({ name, type, ttl: 300, data: addresses[name] }));
    return { body: encode({ type: 'response', questions, answers }) };
  };
  try {
    keyed.site({ '/': resolve }, { hostname: 'dns.test' });
    const [site, twin, inner] = Object.keys(addresses).map((hostname) =>
      keyed.site({ '/': open('data') }, { hostname }),
    );
    site.routes = { '/': inline(show(twin.url(), inner.url())) };
    await keyed.crawl({ seeds: [site.url()], delayMs: 100 });
    expect([twin.hits('/'), inner.requests.length]).toEqual([1, 0]);
    expect(Math.min(...gaps(site, twin))).toBeGreaterThan(95);
  } finally {
    await keyed.stop();
  }
});
