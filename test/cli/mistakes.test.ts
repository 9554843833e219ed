import { expect, onTestFinished, test } from 'vitest';
import { page, startLoopbackSite } from '../support/site.ts';
import { workspace } from './workspace.ts';

const saying = (status, text) => ({ status, stderr: expect.stringContaining(text) });

test.each([
  ['start', ['crawl', 'http://127.0.0.1:1/', '2'], 'npm_config_max_pages', '--max-pages'],
  ['deploy', ['deploy', 'no-such-folder'], 'npm_config_dry_run', '--dry-run'],
])('npm %s refuses to go on without a flag that npm took', async (script, args, variable, flag) => {
  const env = { npm_package_name: 'edgecrawl', npm_lifecycle_event: script, [variable]: 'true' };
  expect(await workspace().start(args, env).ended).toMatchObject(saying(2, `npm took ${flag}`));
});

test('mistakes are named in the words that the user typed', async () => {
  const site = await startLoopbackSite({ '/': page('walrus') });
  onTestFinished(site.close);
  const { run, start } = workspace();
  expect(await run('crawl', site.url(), '--max-pages', '0')).toMatchObject(saying(2, '--max-pages'));
  expect(await run('crawl', site.url(), '--webhook', site.url())).toMatchObject(saying(2, '--webhook-secret'));
  expect(await run('crawl', site.url(), '--destination', 'meilisearch')).toMatchObject(saying(2, '--destination-url'));
  const withoutScheme = await run('crawl', new URL(site.origin).host, '--retries', '0');
  expect(withoutScheme.stdout).toContain('Try http://');

  await run('crawl', site.url(), '--delay', '0');
  expect(await run('search', 'a', 'walrus')).toMatchObject(saying(1, 'needs quotes'));
  expect(await run('search', 'walrus')).toMatchObject(saying(1, '--index'));
  expect((await run('search', 'walrus', '--index')).stdout).toContain(site.url());
  const inColour = await start(['search', 'WALRUS'], { FORCE_COLOR: '1' }).ended;
  expect(inColour.stdout).toContain('\x1b[1m\x1b[4mwalrus\x1b[24m\x1b[22m');
  const listed = await start(['list', '--data', '.edgecrawl'], { EDGECRAWL_URL: site.url() }).ended;
  expect(listed.stdout).toContain('completed');
});
