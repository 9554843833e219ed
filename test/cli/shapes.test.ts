import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { page, startLoopbackSite } from '../support/site.ts';
import { workspace } from './workspace.ts';

test('crawl takes a preset from a file, shapes shows what was closed, and reopen fetches it', async () => {
  const { dir, run, json } = workspace();
  const edits = Array.from({ length: 6 }, (_, n) => `/note?action=edit&id=${n}`);
  const web = await startLoopbackSite({
    '/': page('Home', '/audit', ...edits),
    ...Object.fromEntries(edits.map((path) => [path, page(path)])),
  });
  onTestFinished(web.close);
  const preset = { name: 'desk', rules: [{ is: 'skip', path: 'audit' }] };
  writeFileSync(join(dir, 'desk.json'), `\ufeff${JSON.stringify(preset)}\r\n`);

  const { id } = await json('crawl', web.url(), '--delay', '0', '--preset', 'desk.json');
  expect(web.paths()).toEqual(['/', ...edits.slice(0, 3)]);
  expect((await run('shapes')).stdout).toMatch(/\/note\?action&id +3 +3 +Closed\. The last 3 URLs/);
  expect((await run('reopen', id, '/note?action&id')).status).toBe(0);
  expect(web.paths().sort()).toEqual(['/', ...edits]);
});
