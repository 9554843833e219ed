import { afterAll, beforeAll, expect, test } from 'vitest';
import { page, startApp } from '../support/runtime.ts';
import { workspace } from './workspace.ts';

let app: Awaited<ReturnType<typeof startApp>>;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const run = (...args: string[]) =>
  workspace().start(args, { EDGECRAWL_URL: app.url, EDGECRAWL_TOKEN: app.token }).ended;

test('scrape warns of a page that was cut short', async () => {
  const url = app.site({ '/': `<p>${'aubergine '.repeat(500)}</p>` }).url();
  expect(await run('scrape', url, '--delay', '0')).toMatchObject({ status: 0, stderr: '' });
  expect(await run('scrape', url, '--delay', '0', '--max-bytes', '2000')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('aubergine'),
    stderr: expect.stringContaining('cut short'),
  });
});

test('search --all says when there is no index to search', async () => {
  const seeds = [app.site({ '/': page('aubergine') }).url()];
  await app.crawl({ seeds });
  expect((await run('search', 'aubergine', '--all')).stderr).toContain('No crawl has an index');
  await app.crawl({ seeds, search: true });
  expect((await run('search', 'courgette', '--all')).stderr).toBe('No page matches.\n');
});
