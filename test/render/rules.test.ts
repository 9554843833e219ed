import { hash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { readPage } from '../../src/core/html/read-page.ts';
import { signsOfScripts } from '../../src/core/html/shell.ts';
import { RenderLessons } from '../../src/core/render/lessons.ts';
import { vetRequest } from '../../src/core/render/requests.ts';
import { dedupeKey } from '../../src/core/url/key.ts';
import { withAnchor } from '../../src/core/url/route.ts';
import { pathsFor } from '../../src/laptop/cli/file-names.ts';

const URL = 'https://a.test/';
const APP = '<script src="/app.js"></script>';

describe('telling a shell', () => {
  it.each([
    ['shell', `<div id="root"></div>${APP}`],
    ['shell', `<app-root></app-root><script type="module" src="/main.js"></script>`],
    ['shell', `<body>${APP}</body>`],
    ['shell', `<noscript>Bitte schalten Sie Skripte ein.</noscript><div id=app></div>${APP}`],
    ['shell', `<div id="app"><div class="spinner"><img src="/s.gif"></div><p>Loading&hellip;</p></div>${APP}`],
    ['shell', `<header><a href="/">Acme</a></header><main></main><footer>We make things.</footer>${APP}`],
    ['shell', `<h1>Acme</h1><div id="__next"></div><p>© 2020 Acme Ltd.</p>${APP}`],
    ['doubtful', `<h1>Products</h1><ul id="products"></ul>${APP}`],
    ['doubtful', `<p>Back at five.</p><div id="app"></div>${APP}`],
    ['doubtful', `<h1>Quotes</h1><script>for (const each of all) document.write(each)</script>`],
    ['shell', `<div id="app"><h1>{{ title }}</h1></div>${APP}`],
    ['doubtful', `<p>Meet the team.</p><ul><li v-for="each in people">{{ each.name }}</li></ul>${APP}`],
    ['doubtful', `<p>What is new.</p><div hx-get="/news" hx-trigger="load"></div>${APP}`],
    ['shell', `<div id="app">Connecting…</div>${APP}`],
    [undefined, `<p>Write it so.</p><pre>&lt;li v-for="a in b"&gt;</pre><pre>{{ name }}</pre>${APP}`],
    [undefined, `<p>Vote here.</p><button hx-post="/vote" hx-trigger="click">Vote</button>${APP}`],
    ['doubtful', `<main><h1>Contact</h1></main><footer><span hx-get="/hit" hx-trigger="load"></span></footer>${APP}`],
    [undefined, `<meta name="description" content="How v-for works"><h1>Gallery</h1><img src="a.png">${APP}`],
    [undefined, `<main><h1>Connecting</h1><img src="a.png"></main>${APP}`],
    [undefined, `<p>Closed</p>${APP}`],
    [undefined, `<h1>Loading the dishwasher</h1>${APP}`],
    [undefined, `<div id="root"><p>Made on the server.</p></div>${APP}`],
    [undefined, `<p>Find us here.</p><div id="map"></div><div id="modal-root"></div>${APP}`],
    [undefined, `<nav><a href="/a">A</a></nav>${APP}`],
    [undefined, `<img src="/photo.jpg">${APP}`],
    [undefined, '<div id="root"></div><script async src="https://www.googletagmanager.com/gtag/js"></script>'],
    ['shell', '<div id="root"></div><script type="module" src="/analytics/assets/index-3f2a.js"></script>'],
    ['shell', '<h1>Acme</h1><div id="app"></div><script src="/assets/analytics-dashboard.3f2a.js"></script>'],
    ['shell', '<body><script src="/beacon/main.js"></script></body>'],
    ['shell', '<p>Loading…</p><script>import("https://tracker.a.test/main.js")</script>'],
    [undefined, '<main><img src="/photo.jpg"></main><script src="/js/analytics.js"></script>'],
    [undefined, '<h1>Soon</h1><main></main><script src="/js/analytics.js"></script>'],
    [undefined, '<p>Back at five.</p><div id="app"></div><script src="/matomo.js"></script>'],
    [undefined, '<h1>Products</h1><ul id="products"></ul><script src="/stats.js"></script>'],
    [undefined, '<div id="root"></div><script type="application/ld+json">{}</script>'],
    [undefined, `<meta http-equiv="refresh" content="0; url=/new">${APP}`],
    [undefined, `<p>${'A long article. '.repeat(200)}</p><div id="related"></div>${APP}`],
    ['doubtful', `<div class="legal">${'Small print. '.repeat(200)}</div><div id="root">\n</div>${APP}`],
    ['shell', `<div id="root"></div><footer>${'Small print. '.repeat(200)}</footer>${APP}`],
    ['shell', `<nav><a href="/a">A</a></nav><div class="dark app"></div>${APP}`],
    ['shell', `<section data-markdown><textarea data-template># A talk</textarea></section>${APP}`],
    ['doubtful', `<section>Welcome to the talk.</section><section data-markdown="talk.md"></section>${APP}`],
  ])('%s: %s', (kind, html) => {
    const page = Buffer.from(html);
    expect(signsOfScripts(page, URL, readPage(page, URL, 'utf-8', ''))?.is).toBe(kind);
  });
});

it('stops rendering a shape that gains nothing, probes it now and then, and spares the others', () => {
  const signs = { is: 'doubtful', sign: 'list' };
  const first = new RenderLessons();
  for (const shape of ['/a/{n}', '/a/{n}']) first.learn(shape, signs, false);
  const lessons = new RenderLessons(JSON.parse(JSON.stringify(first.toSaved())));
  expect(Array.from({ length: 100 }, () => lessons.isWorthRendering('/a/{n}', signs)).filter(Boolean)).toHaveLength(2);
  expect(lessons.isWorthRendering('/b/{n}', signs)).toBe(true);
  expect(lessons.isWorthRendering('/a/{n}', { is: 'shell', sign: 'root' })).toBe(true);
});

describe('routes', () => {
  const linksOf = (hrefs, isRendered) =>
    readPage(
      Buffer.from(hrefs.map((href) => `<a href="${href}">x</a>`).join('')),
      `${URL}#/here`,
      'utf-8',
      '',
      isRendered,
    ).links;
  const hrefs = ['#/a', '#/a?id=top', '#/a#top', '#!/b', '#/', '#!', '#top', '#/?id=x', '/app#/c?id=7', '#/é x?q=1'];

  it('are links of a rendered page only, without their anchors', () => {
    const paths = ['#/a', '#!/b', '', 'app#/c', '#/%C3%A9%20x?q=1'];
    expect(linksOf(hrefs, true)).toEqual(paths.map((path) => URL + path));
    expect(linksOf(hrefs, false)).toEqual([URL, `${URL}app`]);
  });

  it('keep their place in keys, file names and the URLs of chunks', () => {
    const options = { ignoreScheme: false, ignoreTrailingSlash: false, ignoreParams: [] };
    expect(dedupeKey(`${URL}?b=1&a=2&utm_source=x#/z//y?d&c`, options)).toBe(`${URL}?a=2&b=1#/z//y?d&c`);
    expect(withAnchor(`${URL}#/guide`, 'install')).toBe(`${URL}#/guide?id=install`);
    expect(pathsFor(`${URL}#/guide/start`)[0]).toBe('a.test/guide/start.md');
  });
});

describe("a page's requests", () => {
  const vet = (method, body, url = `${URL}graphql`, type = 'application/json') =>
    vetRequest({ kind: 'data', url, method, headers: { 'Content-Type': type }, body });
  const post = (value) => vet('POST', JSON.stringify(value));
  const persisted = (text) => ({ persistedQuery: { version: 1, sha256Hash: hash('sha256', text, 'hex') } });

  it.each([
    [{ query: '{ mutation }' }],
    [{ query: 'query A($a: String = "mutation {") { ...F } fragment F on Query { a }', variables: { a: 1 } }],
    [[{ query: '{ a }' }, { query: '# mutation\n{ b }' }]],
    [{ query: '{ a }', extensions: persisted('{ a }') }],
  ])('posts the query %j', (value) => expect(JSON.parse(post(value).send.body)).toEqual(value));

  it.each([
    [{ query: 'mutation { a }' }],
    [{ query: '#\r,\ufeffmutation{a}' }],
    [{ query: 'query A { a } mutation B { b }', operationName: 'B' }],
    [{ query: 'subscription { a }' }],
    [[{ query: '{ a }' }, { query: 'mutation { a }' }]],
    [{ query: '{ a }', Query: 'mutation { a }' }],
    [{ query: '{ a }', documentId: 'stored' }],
    [{ query: '{ a }', extensions: persisted('mutation { a }') }],
    [{ query: 'red shoes' }],
    [{}],
    [[]],
  ])('refuses to post %j', (value) => expect(post(value)).toHaveProperty('refusal'));

  it('lets no mutation through by a repeated key, a parameter or a header', () => {
    expect(vet('POST', '{"query":"mutation{a}","query":"{a}"}').send.body).toBe('{"query":"{a}"}');
    expect(vet('POST', '{"query":"{a}"}', `${URL}?query=mutation{a}`)).toHaveProperty('refusal');
    expect(vet('POST', 'mutation{a}', URL, 'application/graphql')).toHaveProperty('refusal');
    expect(vet('GET', undefined, `${URL}?_method=DELETE`)).toHaveProperty('refusal');
    expect(vet('GET', undefined, `${URL}?query=gene+mutation`)).toHaveProperty('send');
    expect(vet('PUT', '{"query":"{a}"}')).toHaveProperty('refusal');
    const headers = { 'X-HTTP-Method-Override': 'DELETE', Cookie: 'a=1', Host: 'b.test', 'X-Api-Key': 'k' };
    expect(vetRequest({ kind: 'data', url: URL, method: 'GET', headers }).send.headers).toEqual({ 'x-api-key': 'k' });
  });

  it('answers a bare persisted query itself', () => {
    const { body } = post({ extensions: persisted('{ a }') }).answer;
    expect(Buffer.from(body).toString()).toContain('PersistedQueryNotFound');
  });
});
