// The commands that read or act on a crawl that exists, all against one server.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { finished, hub } from '../crawl/checks.ts';
import { type App, page, startApp } from '../support/runtime.ts';
import { workspace } from './workspace.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

async function begin(links: string[], seeds = ['/']) {
  const site = app.site(hub(links));
  const { id } = await app.crawl({ seeds: seeds.map((path) => site.url(path)), sitemaps: false });
  const { start } = workspace();
  const run = (...args: string[]) => start(args, { EDGECRAWL_URL: app.url, EDGECRAWL_TOKEN: app.token }).ended;
  return { site, id, run };
}

test('refetch makes a version, which content, versions and diff show', async () => {
  const { site, id, run } = await begin(['/fees']);
  site.routes['/fees'] = page('higher fees');
  expect(await run('refetch', id, `<${site.hostname}/fees>.`)).toMatchObject({ status: 0 });
  await app.completed(id);
  const [now, then, rendered, versions, diff, missing] = await Promise.all([
    run('content', '/fees', id),
    run('content', site.url('/fees'), id, '--at', '1', '--as', 'raw'),
    run('content', '/fees', id, '--as', 'rendered'),
    run('versions', '/fees', id),
    run('diff', '/fees', id),
    run('content', '/nowhere', id),
  ]);
  expect(now.stdout).toContain('All about higher fees.');
  expect(then.stdout).toBe(page('/fees'));
  expect(rendered.stdout).toBe(page('higher fees'));
  expect(versions.stdout).toMatch(/^VERSION +SINCE +HASH\n *2 .*\n *1 .*\n$/);
  expect(diff.stdout).toMatch(/^-All about \/fees\.\n\+All about higher fees\.$/m);
  expect(missing).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('/nowhere') });
});

test('drop-seeds keeps what was stored, and erase does not', async () => {
  const { site, id, run } = await begin(['/a'], ['/', '/extra']);
  const [dropped, erased] = await Promise.all([run('drop-seeds', id, '/extra'), run('erase', id, '/a', '--json')]);
  expect(dropped.status, dropped.stderr).toBe(0);
  expect(JSON.parse(erased.stdout)).toEqual({ id, erased: ['/a'] });
  expect(await finished(app, id)).toMatchObject({ seedCount: 1, fates: { '/a': 'erased', '/extra': 'fetched' } });
  await expect(app.client.content(id, site.url('/a'))).rejects.toThrow('no content is stored');
});

test('edit sets and clears options, and refuses what it cannot do', async () => {
  const { id, run } = await begin([]);
  const edited = await run(
    'edit',
    id,
    '--ignore-param',
    'sort',
    '--meta-robots',
    'ignore',
    '--clear',
    'delay',
    '--json',
  );
  expect(JSON.parse(edited.stdout).options).toMatchObject({
    dedupe: { ignoreParams: ['sort'] },
    metaRobots: 'ignore',
    delayMs: null,
    sitemaps: false,
  });
  const mistakes = [[], ['--scope', 'any'], ['--clear', 'scope'], ['--clear', 'exclude', '--exclude', '/a']];
  const refusals = await Promise.all(mistakes.map((flags) => run('edit', id, ...flags)));
  expect(refusals.map(({ status }) => status)).toEqual([2, 2, 2, 2]);
  expect(refusals.map(({ stderr }) => stderr).join()).toMatch(/give a flag.*--scope.*takes one of.*another flag/s);
});
