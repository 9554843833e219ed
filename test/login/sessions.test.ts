import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type App, gaps, page, redirect, startApp, until } from '../support/runtime.ts';
import { DOCS, guardedSite, PASSWORD, signInForm } from './guarded-site.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const crawlOf = (guard, options = {}) => app.crawl({ seeds: [guard.site.url()], login: guard.login(), ...options });
const again = async ({ id }) => app.completed((await app.client.recrawl(id)).id);
const titlesOf = async ({ id }) => (await app.pages(id, 'fetched')).map(({ title }) => title).sort();
const said = async ({ id }) => JSON.stringify([await app.client.getCrawl(id), await app.pages(id)]);
const ALL = ['/', ...DOCS];

describe.concurrent('a session', () => {
  it('is opened before the first page, at the pace, and shows nowhere', async () => {
    const guard = guardedSite(app, { links: ['/logout', '/login', '/doc/0'] });
    const crawl = await crawlOf(guard, { delayMs: 40 });
    expect(guard.site.paths()).toEqual(['/login', '/login', '/welcome', '/', '/doc/0']);
    expect(Math.min(...gaps(guard.site))).toBeGreaterThanOrEqual(39);
    expect(crawl.options.login.fields).toEqual({ user: '[hidden]', pass: '[hidden]' });
    const shown = (await said(crawl)) + JSON.stringify(app.logs);
    for (const secret of ['plum', ...guard.sessions.keys()]) expect(shown).not.toContain(secret);
  });

  const ENDINGS = {
    'a redirect to the form': (visit) => redirect(`/login?next=${visit.path}`),
    'a redirect to a gate': () => redirect('/gate'),
    401: () => ({ status: 401 }),
    404: () => ({ status: 404 }),
    'the form in place of the page': () => signInForm(),
    'a public view': () => page('Public', '/login'),
    'a bare public view': () => page('Public'),
  };
  it.for(Object.keys(ENDINGS).flatMap((name) => [1, 4].map((concurrency) => [name, concurrency])))(
    'is opened again after %s, with concurrency %i',
    async ([name, concurrency]) => {
      const guard = guardedSite(app, { lasts: 6, signedOut: ENDINGS[name] });
      const crawl = await crawlOf(guard, { concurrency, sitemaps: false });
      expect([await titlesOf(crawl), crawl.stopReason]).toEqual([ALL, 'exhausted']);
      expect(guard.posts()).toBeLessThanOrEqual(4);
    },
  );

  it('may be short, on a site with many sections and no sign-out link', async () => {
    const links = [...'abcdefghijkl'].map((letter) => `/${letter}${letter}/1`);
    const crawl = await crawlOf(guardedSite(app, { lasts: 3, links }), { sitemaps: false });
    expect([await titlesOf(crawl), crawl.stopReason]).toEqual([['/', ...links], 'exhausted']);
  });

  it.for([1, 4])('outlives a link that signs out without saying so, with concurrency %i', async (concurrency) => {
    const guard = guardedSite(app, { links: ['/doc/0', '/bye', ...DOCS] });
    Object.defineProperty(guard.inside, '/bye', {
      get() {
        guard.sessions.clear();
        return redirect('/login');
      },
    });
    const crawl = await crawlOf(guard, { concurrency });
    expect([await titlesOf(crawl), crawl.stopReason]).toEqual([ALL, 'exhausted']);
  });

  it('is not hidden by a stale cookie in headers', async () => {
    expect(await titlesOf(await crawlOf(guardedSite(app), { headers: { Cookie: 'sid=stale' } }))).toEqual(ALL);
  });

  it('is not opened again for pages that the account may not see', async () => {
    const closed = {
      '/doc/1': { status: 403 },
      '/doc/2': { status: 403 },
      '/doc/3': signInForm(),
      '/doc/4': { status: 403 },
    };
    const guard = guardedSite(app, { inside: closed, links: DOCS });
    let crawl = await crawlOf(guard);
    for (let round = 1; round < 5; round++) crawl = await again(crawl);
    expect([crawl.counts, crawl.stopReason, guard.posts()]).toMatchObject([{ fetched: 5, failed: 4 }, 'exhausted', 5]);
  });

  it('needs no sign of itself, round after round', async () => {
    const guard = guardedSite(app, { links: DOCS, signedOut: () => page('Public') });
    let crawl = await crawlOf(guard);
    for (let round = 0; round < 4; round++) crawl = await again(crawl);
    expect([await titlesOf(crawl), crawl.stopReason, crawl.notes]).toEqual([ALL, 'exhausted', []]);
  });

  it('starts afresh in each round', async () => {
    const guard = guardedSite(app, { links: DOCS, signedOut: () => page('Public') });
    const crawl = await crawlOf(guard);
    guard.sessions.clear();
    expect(await titlesOf(await again(crawl))).toEqual(ALL);
  });
});

describe.concurrent('a wrong password', () => {
  const REFUSALS = {
    'the form again': (token) => signInForm(token),
    401: () => ({ status: 401 }),
    'a bare notice': () => page('Wrong'),
    'a redirect home': () => redirect('/'),
  };
  it.for(Object.keys(REFUSALS))('met with %s is sent three times at most, until login is edited', async (name) => {
    const guard = guardedSite(app, { refuse: REFUSALS[name] });
    let crawl = await crawlOf(guard);
    guard.password = 'new';
    for (let round = 0; round < 5; round++) crawl = await again(crawl);
    expect(guard.posts()).toBe(1 + 3);
    expect([crawl.stopReason, crawl.notes.join()]).toEqual([
      'login-failed',
      expect.stringContaining('could lock the account'),
    ]);
    expect((await app.client.listChanges(crawl.id)).changes.map(({ type }) => type)).toEqual(ALL.map(() => 'added'));

    await app.client.updateCrawl(crawl.id, {
      login: { ...guard.login('new'), fields: { user: '[hidden]', pass: 'new' } },
    });
    await app.completed(crawl.id);
    expect(await titlesOf(await again(crawl))).toEqual(ALL);
  });

  it('is sent three times at most if it changes in mid-round, and the site does not say so', async () => {
    const guard = guardedSite(app, { lasts: 4, links: DOCS, refuse: () => page('Wrong') });
    guard.signedOut = () => {
      guard.password = 'new';
      return redirect('/login');
    };
    const crawl = await again(await again(await crawlOf(guard)));
    expect([crawl.stopReason, crawl.counts.redirected]).toEqual(['login-failed', 0]);
    expect(guard.posts()).toBeLessThanOrEqual(1 + 3);
  });

  it('is not tried for each private page of a site that also has public ones', async () => {
    const open = Object.fromEntries(ALL.filter((_, at) => at % 2 === 0).map((path) => [path, page(path, ...DOCS)]));
    const guard = guardedSite(app, { open, password: 'other', refuse: () => redirect('/') });
    await again(await again(await crawlOf(guard)));
    expect(guard.posts()).toBeLessThanOrEqual(3);
  });
});

describe.concurrent('a site that still offers to sign in', () => {
  const offering = ({ path, headers }) =>
    headers['if-none-match'] ? { status: 304 } : { headers: { etag: '"1"' }, body: page(path, '/login', ...DOCS) };
  const withCookie = (answer) => () => ({ ...answer, headers: { ...answer.headers, 'set-cookie': 'flash=1' } });
  const REFUSALS = {
    'a link to try again': withCookie({ body: 'Wrong password. <a href="/login">Try again</a>' }),
    'a redirect home': withCookie(redirect('/')),
    'a bare notice': withCookie({ body: page('Wrong') }),
  };
  const UNCONFIRMED = expect.stringContaining('could not be confirmed');

  it.for(Object.keys(REFUSALS).flatMap((name) => [1, 4].map((concurrency) => [name, concurrency])))(
    'is sent a wrong password three times at most, after %s, with concurrency %i',
    async ([name, concurrency]) => {
      const guard = guardedSite(app, { password: 'other', refuse: REFUSALS[name], signedOut: offering });
      let crawl = await crawlOf(guard, { concurrency, sitemaps: false });
      expect([await titlesOf(crawl), crawl.notes]).toEqual([ALL, [UNCONFIRMED]]);
      for (let round = 0; round < 4; round++) crawl = await again(crawl);
      expect([guard.posts(), crawl.stopReason]).toEqual([3, 'login-failed']);
    },
  );

  it.for([1, 4])('keeps a right one while one page is closed to visitors, with concurrency %i', async (concurrency) => {
    const guard = guardedSite(app, {
      links: ['/login', ...DOCS],
      signedOut: (visit) => (visit.path === DOCS.at(-1) ? { status: 404 } : offering(visit)),
      refuse: REFUSALS['a link to try again'],
    });
    let crawl = await crawlOf(guard, { concurrency, sitemaps: false });
    for (let round = 0; round < 4; round++) {
      expect(crawl.notes).toEqual([]);
      crawl = await again(crawl);
    }
    expect([await titlesOf(crawl), crawl.stopReason, guard.posts()]).toEqual([ALL, 'exhausted', 5]);

    guard.password = 'new';
    for (let round = 0; round < 4; round++) crawl = await again(crawl);
    expect([guard.posts(), crawl.stopReason]).toEqual([5 + 3, 'login-failed']);
  });
});

describe.concurrent('what is typed is not sent', () => {
  it.for([
    ['to a form on another origin', (other) => ({ '/login': signInForm('', other.url('/take')) }), 'own origin'],
    ['after a redirect elsewhere', (other) => ({ '/login': redirect(other.url('/login')) }), 'no other origin'],
    ['in a query', () => ({ '/login': signInForm().replace('post', 'get') }), 'not sent by POST'],
    ['without a form', () => ({ '/login': page('Hello') }), 'has no sign-in form'],
    ['to other fields', () => ({ '/login': signInForm().replace('"pass"', '"pwd"') }), 'no field \\"pass\\"'],
    ['against robots.txt', () => ({ '/robots.txt': 'User-agent: *\nDisallow: /login' }), 'robots.txt forbids it'],
  ])('%s', async ([, open, cause]) => {
    const other = app.site({ '*': signInForm() });
    const guard = guardedSite(app, { open: open(other) });
    expect(await said(await crawlOf(guard))).toContain(cause);
    expect([guard.posts(), other.requests, guard.site.hits('/')]).toEqual([0, [], 0]);
  });

  it('on by a 307 to another origin', async () => {
    const other = app.site({});
    const guard = guardedSite(app, { password: 'other', refuse: () => redirect(other.url('/take'), 307) });
    expect(await said(await crawlOf(guard))).toContain('is passed on to');
    expect(other.requests).toEqual([]);
  });
});

it('refuses a login that no seed can use, or that is malformed', async () => {
  const { site, login } = guardedSite(app);
  const create = (given) => app.begin({ seeds: [site.url()], login: { ...login(), ...given } });
  await expect(create({ url: 'http://sso.test/' })).rejects.toThrow('no seed is on sso.test');
  await expect(create({ url: 'http://a:b@sso.test/' })).rejects.toThrow('login.url');
  await expect(create({ fields: {} })).rejects.toThrow('login.fields');
  const { id } = await app.crawl({ seeds: [site.url()] });
  await expect(app.client.updateCrawl(id, { login: { ...login(), url: 'http://sso.test/' } })).rejects.toThrow(
    'no seed',
  );
});

it('goes on with a sign-in, and with its count of tries, after a restart', async () => {
  const guard = guardedSite(app, { password: 'other' });
  const crawl = await again(await crawlOf(guard));
  const slow = guardedSite(app, { links: [] });
  const { id } = await app.begin({ seeds: [slow.site.url()], login: slow.login(), delayMs: 400, sitemaps: false });
  await until(() => slow.site.hits('/login') > 0);
  await app.restart();
  await again(await again(await again(crawl)));
  expect(guard.posts()).toBe(3);
  expect(await titlesOf(await app.completed(id))).toEqual(['/']);
});

describe.concurrent('an unsafe link', () => {
  it('is skipped where headers are sent, unless it is a seed, and fetched once they are not', async () => {
    const other = app.site({ '*': page('Other') });
    const links = ['/logout', '/go', '/issues/7/delete', '/docs/how-to-delete-a-user', other.url('/logout')];
    const site = app.site({ '/go': redirect('/user/sign_out'), '*': ({ path }) => page(path, ...links) });
    const { id } = await app.crawl({
      seeds: [site.url(), site.url('/x/7/delete')],
      scope: 'any',
      headers: { Cookie: 'a=b' },
    });
    const skipped = async () =>
      (await app.pages(id, 'skipped')).map(({ url, reason }) => `${reason} ${new URL(url).pathname}`);
    expect((await skipped()).sort()).toEqual([
      'unsafe-link /issues/7/delete',
      'unsafe-link /logout',
      'unsafe-link /user/sign_out',
    ]);
    expect([site.hits('/logout'), site.hits('/x/7/delete'), other.hits('/logout')]).toEqual([0, 1, 1]);

    await app.completed((await app.client.addSeeds(id, [site.url('/issues/7/delete')])).id);
    expect(await skipped()).toHaveLength(2);
    await app.completed((await app.client.updateCrawl(id, { headers: null })).id);
    expect(await skipped()).toEqual([]);
  });

  it('is left alone in later rounds once a login is added', async () => {
    const guard = guardedSite(app, { signedOut: ({ path }) => page(path, '/logout') });
    const crawl = await app.crawl({ seeds: [guard.site.url()] });
    await app.completed((await app.client.updateCrawl(crawl.id, { login: guard.login() })).id);
    await again(crawl);
    expect([guard.site.hits('/logout'), await titlesOf(crawl)]).toEqual([1, ALL]);
  });
});

it('sends the cookie in headers, and not one of the same name that the site has set', async () => {
  const site = app.site({ '/': { headers: { 'set-cookie': ['sid=guest', 'seen=1'] }, body: page('Home', '/a') } });
  await app.crawl({ seeds: [site.url()], headers: { Cookie: 'sid=7' } });
  expect(site.requests.find(({ path }) => path === '/a').headers.cookie).toBe('sid=7; seen=1');
});

it("sends a seed's user and password to its origin alone, robots.txt included", async () => {
  const other = app.site({ '*': page('Other') });
  let expected = 'r@d:pö/ss:%';
  const inside = { '/robots.txt': 'User-agent: *\nDisallow: /no', '/away': redirect(other.url()) };
  const site = app.site(({ path, headers }) =>
    headers.authorization === `Basic ${Buffer.from(expected).toString('base64')}`
      ? (inside[path] ?? page(path, '/away', '/no', '/logout'))
      : { status: 401 },
  );
  const seedWith = (login) => site.url().replace('//', `//${login}@`);
  const content = `${seedWith('r%40d:pö%2Fss:%')}\nhttps://reader:${PASSWORD}/x@bad host/\nftp://plum@a.test/`;
  const started = await app.client.createCrawl({ delayMs: 0, scope: 'any' }, { file: { type: 'text/plain', content } });
  const crawl = await app.completed(started.id);
  expect(crawl.reasons).toEqual({ robots: 1, 'unsafe-link': 1 });
  expect(other.requests.map(({ headers }) => headers.authorization).filter(Boolean)).toEqual([]);
  expect(JSON.stringify([started, await said(crawl)])).not.toMatch(/plum|2Fss|Basic /);

  expected = 'new:word';
  await app.client.addSeeds(crawl.id, [seedWith(expected)]);
  expect((await again(crawl)).counts.failed).toBe(0);
});
