import { expect, onTestFinished, test } from 'vitest';
import { startLoopbackSite } from '../support/site.ts';
import { workspace } from './workspace.ts';

test('preview prints what selectors would give', async () => {
  const { run, json } = workspace();
  const site = await startLoopbackSite({ '/': '<main><h1>Kettle</h1><p>It boils.</p><p class="price">9</p></main>' });
  onTestFinished(() => site.close());
  await json('crawl', site.url(), '--delay', '0');
  expect((await run('preview', '/', '--only', '.price')).stdout.trim()).toBe('9');
  expect(JSON.parse((await run('preview', '/', '--field', 'name=h1')).stdout)).toEqual({ name: 'Kettle' });
});
