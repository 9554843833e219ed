import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { page, startLoopbackSite } from '../support/site.ts';
import { workspace } from './workspace.ts';

const env = { NODE_OPTIONS: `--import=${new URL('full-disk.js', import.meta.url)}` };

test('crawl stops at a full disk, and the same command ends the crawl once there is room', async () => {
  const { dir, start, json } = workspace();
  const site = await startLoopbackSite({ '/': page('home', '/a', '/b'), '/a': page('a'), '/b': page('b') });
  onTestFinished(site.close);
  const args = ['crawl', site.url(), '--delay', '300'];
  writeFileSync(join(dir, 'full'), '');
  expect(await start(args, env).ended).toMatchObject({ status: 1, stderr: expect.stringMatching(/disk .* is full/) });
  expect((await start(['list'], env).ended).stdout).toContain('paused');

  rmSync(join(dir, 'full'));
  expect(await start(args, env).ended).toMatchObject({ status: 0, stderr: expect.stringContaining('Resuming') });
  expect((await json('status')).counts).toMatchObject({ fetched: 3, failed: 0 });
});

test('serve says when the disk fills, and when it has room again', async () => {
  const { dir, start } = workspace();
  const server = start(['serve', '--port', '0'], env);
  await server.says(/is serving/);
  writeFileSync(join(dir, 'full'), '');
  await server.says(/disk .* is full/);
  rmSync(join(dir, 'full'));
  await server.says(/room again/);
});
