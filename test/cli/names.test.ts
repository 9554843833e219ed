import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Client } from '../../src/client/index.ts';
import { textAndCrawl, urlAndCrawl } from '../../src/laptop/cli/find-crawl.ts';
import { page, startApp } from '../support/runtime.ts';
import { startLoopbackSite } from '../support/site.ts';
import { workspace } from './workspace.ts';

test('with no server running, apply stays until its crawls end, and prints no variable', async () => {
  const site = await startLoopbackSite({ '/s3cret': page('home', '/a'), '/a': page('a') });
  onTestFinished(site.close);
  const { dir, start } = workspace();
  writeFileSync(join(dir, 'crawls.toml'), `[crawls.handbook]\nseeds = ["${site.url()}\${KEY}"]\ndelayMs = 0\n`);
  const { status, stdout, stderr } = await start(['apply', 'crawls.toml'], { KEY: 's3cret' }).ended;
  expect(stdout).toMatch(/^handbook \(\w+\): created\n {2}seeds: 1 added\n {2}delayMs: unset -> 0\n$/);
  expect(stderr).toMatch(/^(?!.*s3cret).*handbook: 2 fetched/s);
  expect([status, site.paths()]).toEqual([0, ['/s3cret', '/a']]);
});

test('names stand for ids in either order, and tokens are made, listed and revoked', async () => {
  const app = await startApp();
  onTestFinished(() => app.stop());
  const named = async (name: string) =>
    (await app.crawl({ seeds: [app.site({ '/': page(`aubergine ${name}`) }).url()], search: true, name })).id;
  const [docs, blog] = [await named('team/docs.v2'), await named('blog')];
  for (const [find, first, second, text, id] of [
    [urlAndCrawl, 'team/docs.v2', '/page', '/page', docs],
    [urlAndCrawl, 'example.com', 'team/docs.v2', 'example.com', docs],
    [urlAndCrawl, 'blog', 'about', 'about', blog],
    [urlAndCrawl, docs.slice(0, 8), '/page', '/page', docs],
    [textAndCrawl, 'blog', 'two words', 'two words', blog],
    [textAndCrawl, 'blog', 'team/docs.v2', 'blog', docs],
    [textAndCrawl, docs, 'blog', 'blog', docs],
  ])
    expect(await find(app.client, first, second)).toMatchObject([text, { id }]);

  const { start } = workspace();
  const run = (token: string, ...args: string[]) =>
    start(args, { EDGECRAWL_URL: app.url, EDGECRAWL_TOKEN: token }).ended;
  const token = (await run(app.token, 'token', 'create', 'bot', '--crawl', 'blog')).stdout.trim();
  const [all, own, list] = await Promise.all([
    run(app.token, 'search', 'aubergine', '--all'),
    run(token, 'search', 'aubergine', '--all', '--json'),
    run(app.token, 'token', 'list'),
  ]);
  for (const id of [docs, blog]) expect(all.stdout).toContain(` in ${id}`);
  expect(JSON.parse(own.stdout)).toMatchObject([{ crawl: blog }]);
  const [, id] = new RegExp(`^(\\S+) +bot +read +${blog} `, 'm').exec(list.stdout);
  expect(list.stdout).not.toContain(token);
  const mistaken = await run(app.token, 'token', 'revoke', token);
  expect(mistaken).toMatchObject({ status: 1, stderr: expect.stringMatching(/nothing was revoked.*token list/) });
  expect(mistaken.stderr).not.toContain(token);
  expect((await run(app.token, 'token', 'revoke', id)).stdout).toBe(`Revoked ${id}\n`);
  await expect(new Client({ url: app.url, token }).listCrawls()).rejects.toMatchObject({ status: 401 });
});
