import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { findBrowser } from '../../src/laptop/local/find-browser.ts';
import { script, shell, startRenderer, textOf } from '../support/renderer/start.ts';
import { redirect, until } from '../support/runtime.ts';

let app: Awaited<ReturnType<typeof startRenderer>>;
beforeAll(async () => {
  app = await startRenderer({ browser: findBrowser() });
});
afterAll(() => app.stop());

const show = (path: string) => `fetch('${path}').then((r) => r.text()).then((text) => root.append(text));`;
const run = (code: string, more = {}) => app.render(app.site({ '*': 'data' }).url(), shell(code), more);

describe('loading', () => {
  it('is given the page, and asks only for scripts, styles and data', async () => {
    const site = app.site({
      '/app.js': script(show('/old')),
      '/old': redirect('/data'),
      '/data': 'words',
      '/a.css': { headers: { 'content-type': 'text/css' }, body: 'body { background: url(/b.png) }' },
    });
    const head =
      '<link rel="stylesheet" href="/a.css"><link rel="prefetch" href="/next"><img src="/a.png"><video src="/a.mp4"></video>';
    const code = "new EventSource('/events'); navigator.sendBeacon('/beacon');";
    const answer = await app.render(site.url(), `${shell(code)}${head}<script src="/app.js"></script>`);
    expect(textOf(answer)).toBe('words');
    const asked = site.requests.map(({ path, headers }) => `${headers['x-kind']} ${path} ${headers['user-agent']}`);
    expect(asked.sort()).toEqual([
      'data /data tester',
      'data /old tester',
      'script /app.js tester',
      'style /a.css tester',
    ]);
  });

  it('loads modules, preloaded data and POSTs to another origin, and keeps to CORS', async () => {
    const api = app.site({
      '/open': ({ body }) => ({ headers: { 'access-control-allow-origin': '*' }, body }),
      '/shut': 'secret',
    });
    const site = app.site({
      '/early': 'early',
      '/a.js': script(`const read = (...args) => fetch(...args).then((r) => r.text(), () => 'refused');
        const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '查询' };
        root.append([(await import('/b.js')).default, await read('/early'), await read('${api.url('/open')}', post), await read('${api.url('/shut')}')]);`),
      '/b.js': script("export default 'module'"),
    });
    const tags = '<link rel="preload" as="fetch" crossorigin href="/early"><script type="module" src="/a.js"></script>';
    expect(textOf(await app.render(site.url(), shell('') + tags))).toBe('module,early,查询,refused');
    expect(api.requests.map(({ method }) => method)).toEqual(['POST', 'GET']);
  });

  it.each(['www.example.com', '[2001:db8::1]:8080'])('keeps a page of %s at its address', async (hostname) => {
    const site = app.site({ '/data': ({ url }) => url }, { hostname });
    expect(textOf(await app.render(site.url(), shell(show('/data?a=1'))))).toBe(site.url('/data?a=1'));
  });

  it('loads a JSON module', async () => {
    const site = app.site({ '/a.json': { headers: { 'content-type': 'application/json' }, body: '"words"' } });
    const code = "import('/a.json', { with: { type: 'json' } }).then((module) => root.append(module.default))";
    expect(textOf(await app.render(site.url(), shell(code)))).toBe('words');
  });

  it('reads the page in its charset', async () => {
    const body = Buffer.from(shell("root.append('\xd6\xd0\xce\xc4')"), 'latin1');
    expect(textOf(await app.render(app.site({}).url(), body, { typeHeader: 'text/html; charset=gbk' }))).toBe('中文');
  });

  it("counts a slow load neither against timeoutMs nor against the page's own timers", async () => {
    const site = app.site({ '/data': 'late' }, { latencyMs: 4000 });
    const code = `fetch('/data', { signal: AbortSignal.timeout(1000) }).then((r) => r.text()).then((text) => root.append(text))`;
    const answer = await app.render(site.url(), shell(code), { timeoutMs: 3000 });
    expect(textOf(answer)).toBe('late');
    expect(answer.browserMs).toBeGreaterThanOrEqual(4000);
  });
});

describe('settling', () => {
  it.each(
    Object.entries({
      'a timer': `root.append('wait '.repeat(50)); setTimeout(() => { root.textContent = ''; ${show('/x')} }, 2000)`,
      'a long timer on a nearly empty page':
        "root.append('Loading'); setTimeout(() => root.replaceChildren('data'), 7000)",
      'a blocking request':
        "const xhr = new XMLHttpRequest(); xhr.open('GET', '/x', false); xhr.send(); root.append(xhr.response)",
      WebAssembly: "WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])).then(() => root.append('data'))",
      'animation frames':
        "let n = 0; (function next() { if (++n === 60) root.append('data'); requestAnimationFrame(next); })()",
      'an idle callback': `requestIdleCallback(() => { ${show('/x')} })`,
      'coming into view': `new IntersectionObserver((_, self) => { self.disconnect(); ${show('/x')} }).observe(root)`,
      'a database': `indexedDB.open('db').onsuccess = () => { ${show('/x')} }`,
      'a response that nobody reads': `fetch('/a'); fetch('/b', { cache: 'no-store' }); setTimeout(() => root.append('data'), 1000)`,
      'a poll': `setInterval(() => fetch('/poll?' + Date.now()), 50); ${show('/x')}`,
      'the same data for many parts': `Promise.all([1, 2, 3, 4, 5].map(() => fetch('/a'))).then(() => { ${show('/a')} })`,
      'a poll with no pause': `(function poll() { fetch('/poll').then(poll, poll); })(); ${show('/x')}`,
      'endless messages': `onmessage = () => postMessage(0); postMessage(0); setTimeout(() => root.append('data'), 10)`,
      'endless changes': `setInterval(() => document.body.append('.'), 10); ${show('/x')}`,
      dialogs: "alert(1); confirm(2); prompt(3); print(); onbeforeunload = () => 'stay'; root.append('data')",
      'a download':
        "Object.assign(document.createElement('a'), { href: '/file', download: 'f' }).click(); root.append('data')",
      'a reload': "root.append('data'); setTimeout(() => location.reload(), 10)",
      'a mail link': "root.append('data'); setTimeout(() => { location = 'mailto:a@a.test'; }, 10)",
      'document.domain': "document.domain = location.hostname; root.append('data')",
    }),
  )('copes with %s', async (_, code) => {
    expect(textOf(await run(code, { timeoutMs: 8000 }))).toBe('data');
  });
});

describe('the result', () => {
  it('holds open shadow trees in place, and nothing that only shows without scripts', async () => {
    const code = `root.innerHTML = '<p><b slot="s">slotted</b><i>unused</i></p><noscript>Enable scripts</noscript>';
      root.firstChild.attachShadow({ mode: 'open' }).innerHTML = 'shadow <slot name="s">fallback</slot>';`;
    expect(textOf(await run(code))).toBe('<p>shadow <slot name="s"><b slot="s">slotted</b></slot></p>');
  });

  it('says where a script sends the reader', async () => {
    const site = app.site({});
    for (const code of ["location.replace('/next#/a')", "setTimeout(() => { location = '/next#/a'; }, 1000)"])
      expect(await app.render(site.url(), shell(code))).toMatchObject({ forwardsTo: site.url('/next#/a') });
    expect(site.requests).toEqual([]);
  });

  it('keeps links right after pushState', async () => {
    const site = app.site({});
    const { html } = await app.render(site.url(), shell("history.pushState(0, '', '/docs/a'); root.append('x')"));
    expect(html).toContain(`<base href="${site.url('/docs/a')}">`);
  });

  it('loads each hash route afresh', async () => {
    const site = app.site({});
    for (const hash of ['#/a', '#/b'])
      expect(textOf(await app.render(site.url(`/${hash}`), shell('root.append(location.hash)')))).toBe(hash);
  });

  it('owes nothing to an earlier page, of this crawl or another', async () => {
    let version = 0;
    const site = app.site({
      '/v.js': () => ({
        headers: { 'content-type': 'text/javascript', 'cache-control': 'max-age=999' },
        body: `v = ${++version}`,
      }),
    });
    const code = `const write = () => { localStorage.a = sessionStorage.a = name = 'seen'; document.cookie = 'a=seen'; };
      const found = [localStorage.a, sessionStorage.a, name, document.cookie, document.referrer].join('');
      write(); onpagehide = write;
      onload = () => { const open = indexedDB.open('db'); let isNew = false; open.onupgradeneeded = () => { isNew = true; };
        open.onsuccess = () => root.append([found, isNew, v]); };`;
    for (const [place, crawl] of ['one', 'one', 'two', 'one'].entries()) {
      const answer = await app.render(site.url(), `${shell(code)}<script src="/v.js"></script>`, { crawl });
      expect(textOf(answer)).toBe(`,true,${place + 1}`);
    }
  });
});

describe('a bad page', () => {
  it.each([
    ['timeout', 'for (;;);', { timeoutMs: 2000 }],
    ['timeout', 'for (;;);', { budgetMs: 1000 }],
    ['crashed', 'const all = []; for (;;) all.push(new Array(1e6).fill(1.5));', {}],
    ['too-large', "root.hidden = true; root.append('x'.repeat(6e6))", {}],
    ['crashed', "fetch('/', { method: 'POST', body: 'x'.repeat(4e7) })", {}],
  ])('fails alone, as %s: %s', async (failure, code, more) => {
    const [bad, beside] = await Promise.all([run(code, more), run(show('/x'))]);
    expect(bad).toMatchObject({ failure });
    expect([textOf(beside), textOf(await run(show('/x')))]).toEqual(['data', 'data']);
  });

  it('ends when its crawl is stopped', async () => {
    const site = app.site({ '/hang.js': script('for (;;);') });
    const answer = app.render(site.url(), '<script src="/hang.js"></script>', { crawl: 'stopped' });
    await until(() => site.hits('/hang.js'));
    await app.request('POST', '/stop-rendering', '"stopped"');
    expect(await answer).toMatchObject({ failure: 'busy' });
  });
});

it('takes more pages than it has tabs', async () => {
  const pages = Array.from({ length: 9 }, (_, n) => String(n));
  const answers = await Promise.all(pages.map((n) => run(`root.append('${n}')`, { crawl: `crawl ${n % 2}` })));
  expect(answers.map(textOf)).toEqual(pages);
});
