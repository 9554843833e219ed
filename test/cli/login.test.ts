import { expect, onTestFinished, test } from 'vitest';
import { signInForm } from '../login/guarded-site.ts';
import { page, redirect, startLoopbackSite } from '../support/site.ts';
import { workspace } from './workspace.ts';

test('signs in with a password from the environment, which an edit mends', async () => {
  const site = await startLoopbackSite({
    '/login': ({ body }) =>
      body.endsWith('user=me&pass=s3cret')
        ? { status: 303, headers: { location: '/', 'set-cookie': 'in=1' } }
        : signInForm(),
    '/': ({ headers }) => (headers.cookie ? page('Inside') : redirect('/login')),
  });
  onTestFinished(site.close);
  const { start, json } = workspace();
  const run = (password, ...args) => start(args, { EDGECRAWL_LOGIN_PASSWORD: password }).ended;
  const flags = ['--delay', '0', '--login', site.url('/login'), '--login-field', 'user=me', '--login-password', 'pass'];
  expect(await run('', 'crawl', site.url(), ...flags)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('EDGECRAWL_LOGIN_PASSWORD'),
  });

  const refused = await run('wrong-s3cret', 'crawl', site.url(), ...flags, '--json');
  expect(refused.status).toBe(1);
  const { id } = JSON.parse(refused.stdout);
  const edited = await run('s3cret', 'edit', id, '--login-password', 'pass');
  expect((await json('recrawl', id)).counts.fetched).toBe(1);
  expect(JSON.stringify([refused, edited])).not.toContain('s3cret');
});
