// A crawl that ends with almost nothing says why.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { finished, hub, numbered } from '../crawl/checks.ts';
import { type App, page, redirect, startApp } from '../support/runtime.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const robots = (path) => ({ '/robots.txt': `User-agent: *\nDisallow: ${path}` });
const NOFOLLOW = `<meta name="robots" content="noindex, nofollow">${page('home', '/a')}`;
const SIGN_IN = `${page('Sign in')}<form><input name="p" type=password></form>`;

test.each([
  ['nofollow', { '/': NOFOLLOW }, {}, /is marked nofollow.*is marked noindex/],
  ['a nofollow header', { '/': { headers: { 'x-robots-tag': 'nofollow' }, body: page('home', '/a') } }, {}, /nofollow/],
  ['robots.txt', robots('/'), {}, /No page.*was skipped \(robots\).*Disallow: \//],
  ['a failure', { '/': { status: 403 } }, { maxDepth: 0 }, /failed \(http-error\).*403.*headers/],
  ['a forbidden target', { ...robots('/x'), '/': redirect('/x') }, {}, /redirects to \S+\/x, which was skipped/],
  ['a private target', { '/': redirect('http://intranet.localhost/') }, {}, /redirects to .* ruled out.*allowPrivate/],
  ['links elsewhere', { '/': page('home', '/', 'http://other.test/') }, {}, /only links .*other\.test.*scope/],
  ['excluded links', hub(['/a', '/x/1', '/x/2']), { exclude: ['/x/**'] }, /mostly links .*\/x\/\*\*/],
  ['forbidden links', hub(['/x/1', '/x/2'], robots('/x')), {}, /robots.txt forbids 2 more URLs/],
  ['maxDepth', { '/': page('home', '/a'), '/a': page('a', '/b') }, { maxDepth: 1 }, /Raise maxDepth from 1/],
  ['no links', { '/': page('home') }, {}, /has no links/],
  ['an empty shell', { '/': '<div id="app"></div><script src="/app.js"></script>' }, {}, /no text.*needs JavaScript/],
  ['a file', { '/': { headers: { 'content-type': 'image/png' }, body: 'x' } }, {}, /image\/png, not HTML/],
  [
    'a sign-in form among pages of its own',
    { '/': redirect('/login'), '/login': SIGN_IN + page('More', ...'abcdefg'), '*': ({ path }) => page(path) },
    {},
    /\/login, which shows a sign-in form/,
  ],
  ['a notice to sign in', { '/': page('Login required - Wiki') }, {}, /only points to a sign-in form/],
  ['a sign-in form', { '/': redirect('/login'), '/login': SIGN_IN }, {}, /\/login, which shows a sign-in form/],
  ['maxPages', hub(numbered('/', 9)), { maxPages: 2 }, /^maxPages \(2\) left out 8 URLs\. Raise it to fetch more\.$/],
])('the notes name %s', async (_, routes, options, expected) => {
  const { notes } = await app.crawl({ seeds: [app.site(routes).url()], ...options });
  expect(notes.join(' ')).toMatch(expected);
});

test.each([
  ['a small site', hub(['/a', '/b', 'http://other.test/']), {}],
  ['maxDepth 0', { '/': NOFOLLOW }, { maxDepth: 0 }],
  ['maxPages 1', { '/': page('home') }, { maxPages: 1 }],
])('%s needs no note', async (_, routes, options) => {
  expect((await app.crawl({ seeds: [app.site(routes).url()], ...options })).notes).toEqual([]);
});

test('the note goes with its cause, and a round that leaves known pages out says so', async () => {
  const site = app.site({ '/': NOFOLLOW });
  const { id } = await app.crawl({ seeds: [site.url()] });
  site.routes = hub(numbered('/', 9));
  await app.client.recrawl(id);
  expect((await finished(app, id)).notes).toEqual([]);
  await app.client.updateCrawl(id, { maxPages: 3 });
  await app.client.recrawl(id);
  expect((await finished(app, id)).notes).toEqual([expect.stringMatching(/^maxPages \(3\) left out some known URLs/)]);
});
