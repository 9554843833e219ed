// Two tabs of one browser.
import { expect, test } from 'vitest';
import { page } from '../support/runtime.ts';
import { button, setUpDashboard, shows } from './browser.ts';

const dashboard = setUpDashboard();

async function twoTabsOfSettings() {
  const { app } = dashboard;
  const { id } = await app.crawl({ seeds: [app.site({ '/': page('home') }).url()], exclude: ['/old'] });
  const first = await dashboard.open(`crawls/${id}/settings`);
  const second = await first.context().newPage();
  await second.goto(first.url());
  return { first, second, options: async () => (await app.client.getCrawl(id)).options };
}

async function save(tab, words: string | RegExp = 'Saved.') {
  await button(tab, 'Save').click();
  await shows(tab.locator('main'), words);
}

test('signing out reaches every tab, also one with its own token that was elsewhere', async () => {
  const { app } = dashboard;
  const away = await dashboard.newTab();
  await away.goto(app.url);
  await away.getByLabel('Token').fill(app.token);
  await button(away, 'Sign in').click();
  await button(away, 'Sign out').waitFor();
  await away.goto('about:blank');
  const [first, second] = [await away.context().newPage(), await away.context().newPage()];
  await first.goto(`${app.url}/#token=${app.token}`);
  await second.goto(app.url);
  await button(second, 'Sign out').waitFor();

  await button(first, 'Sign out').click();
  await shows(second.locator('h1'), 'Sign in');
  await away.goBack();
  await shows(away.locator('h1'), 'Sign in');
});

test('an old link says so, and leaves the good token', async () => {
  const tab = await dashboard.open('');
  for (const each of [tab, await tab.context().newPage()]) {
    await each.goto(`${dashboard.app.url}/#token=old`);
    await shows(each.locator('main'), 'That link is old');
    await each.reload();
    await shows(each.locator('h1'), 'Crawls');
  }
});

test('patterns added and removed in two tabs are merged', async () => {
  const { first, second, options } = await twoTabsOfSettings();
  await first.getByLabel('Exclude').fill('/a');
  await second.getByLabel('Exclude').fill('/old\n/b');
  await save(first);
  await save(second);
  expect((await options()).exclude).toEqual(['/a', '/b']);
  expect(await second.getByLabel('Exclude').inputValue()).toBe('/a\n/b');
});

test('a value that another tab has changed is replaced only after a warning', async () => {
  const { first, second, options } = await twoTabsOfSettings();
  await first.getByLabel('Page limit').fill('5');
  await first.getByLabel('Depth limit').fill('2');
  await second.getByLabel('Page limit').fill('9');
  await save(first);
  await save(second, /Not saved.*Page limit/);
  expect(await options()).toMatchObject({ maxPages: 5 });
  await save(second);
  expect(await options()).toMatchObject({ maxPages: 9, maxDepth: 2 });
});
