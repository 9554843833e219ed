import { randomUUID } from 'node:crypto';
import { page, redirect } from '../support/site.ts';

export const DOCS = Array.from({ length: 8 }, (_, at) => `/doc/${at}`);
export const PASSWORD = 'plum tree & quince';

export const signInForm = (token = '', action = '/login') =>
  `<title>Sign in</title><form action="/search"><input name="q"></form><form method="post" action="${action}">
  <input type="hidden" name="csrf" value="${token}"><input name="user"><input type="password" name="pass"><button>Go</button></form>`;

/** A site behind a form. Its fields may be edited while it runs. */
export function guardedSite(app, settings = {}, siteOptions = {}) {
  const guard = {
    password: PASSWORD,
    /** The requests that a session lasts. */
    lasts: Infinity,
    links: ['/logout', ...DOCS],
    signedOut: (visit) => redirect(`/login?next=${visit.path}`),
    refuse: (token) => signInForm(token),
    /** Answered to anyone, and to those signed in. */
    open: {},
    inside: {},
    sessions: new Map(),
    ...settings,
  };
  const site = app.site((visit) => {
    const { pathname } = new URL(visit.url);
    const cookie = (name) => new RegExp(`${name}=([\\w-]+)`).exec(visit.headers.cookie ?? '')?.[1];
    if (pathname in guard.open) return guard.open[pathname];
    if (pathname === '/robots.txt') return undefined;
    if (pathname === '/login') {
      const [form, fresh] = [new URLSearchParams(visit.body), randomUUID()];
      const headers = { 'set-cookie': `token=${fresh}` };
      if (visit.method === 'GET') return { headers, body: signInForm(fresh) };
      if (form.get('csrf') !== cookie('token') || form.get('pass') !== guard.password) return guard.refuse(fresh);
      guard.sessions.set(fresh, guard.lasts);
      return { status: 303, headers: { location: '/welcome', 'set-cookie': `sid=${fresh}; Domain=${site.hostname}` } };
    }
    const left = guard.sessions.get(cookie('sid')) ?? 0;
    if (left <= 0) return guard.signedOut(visit);
    guard.sessions.set(cookie('sid'), left - 1);
    return guard.inside[pathname] ?? page(pathname, ...guard.links);
  }, siteOptions);
  return Object.assign(guard, {
    site,
    login: (pass = PASSWORD) => ({ url: site.url('/login'), fields: { user: 'reader', pass } }),
    posts: () => site.requests.filter(({ method }) => method === 'POST').length,
  });
}
