import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { workspace } from '../cli/workspace.ts';
import { startLoopbackSite } from '../support/site.ts';

test('the command line tells of a wall, keeps the files of a folder, and can accept it', async () => {
  const { dir, run, json } = workspace();
  const names = ['rota', 'fees', 'staff'];
  const site = await startLoopbackSite({
    '/': `<p>Welcome.</p>${names.map((name) => `<a href="/${name}">more</a>`).join(' ')}`,
    ...Object.fromEntries(names.map((name) => [`/${name}`, `<p>All about the ${name}.</p>`])),
  });
  onTestFinished(() => site.close());
  const files = () => readdirSync(join(dir, 'out'), { recursive: true }).filter((name) => name.endsWith('.md'));
  const crawl = ['crawl', site.url(), '--delay', '0', '--out', 'out/'];
  const { id } = await json(...crawl);
  site.routes = { '*': '<title>Back soon</title><p>We are upgrading.</p>' };

  const walled = await run('recrawl', id);
  expect(walled.status).toBe(1);
  expect(walled.stdout).toContain('one and the same page, "Back soon"');
  expect((await run(...crawl)).stderr).toContain('Kept 3 files');
  expect(files()).toHaveLength(4);
  expect((await run('recrawl', id, '--accept')).status).toBe(0);
});
