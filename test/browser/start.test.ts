import { expect, test } from 'vitest';
import { page } from '../support/runtime.ts';
import { button, region, setUpDashboard, shows, status } from './browser.ts';

const dashboard = setUpDashboard();
const crawls = async () => (await dashboard.app.client.listCrawls()).crawls;

test('pasted URLs start a crawl with its options, and rejected seeds show', async () => {
  const site = dashboard.app.site({ '/docs/': page('home', 'a', 'b.pdf', '/blog'), '*': page('other') });
  const tab = await dashboard.open('new');
  await tab.getByLabel('URLs').fill(`${site.url('/docs/')}\n\nftp://files.test/a`);
  await tab.getByLabel('Scope').selectOption('prefix');
  await tab.getByLabel('Page limit').fill('50');
  await tab.getByLabel('Depth limit').fill('3');
  await tab.getByLabel('Time limit').fill('2');
  await tab.getByLabel('Delay').fill('0.01');
  await tab.getByLabel('Exclude').fill('*.pdf\n /私/** \n');
  await tab.getByLabel('Recrawl', { exact: true }).selectOption('Every day');
  await tab.getByLabel('Build a search index').check();
  await button(tab, 'Start the crawl').click();

  await shows(tab.locator('main'), /without 1 rejected seed.*ftp:\/\/files.test\/a.*line 3/i);
  await shows(status(tab), 'Completed');
  await shows(region(tab, 'Totals'), /Fetched 2 .* Estimated cost \$0\.0+[1-9]/);
  expect((await crawls())[0].options).toMatchObject({
    scope: 'prefix',
    maxPages: 50,
    maxDepth: 3,
    maxSeconds: 120,
    delayMs: 10,
    exclude: ['*.pdf', '/私/**'],
    recrawl: { everySeconds: 86_400 },
    search: true,
  });
});

test.each(['dropped', 'chosen'])('a %s file starts a crawl', async (how) => {
  const site = dashboard.app.site({ '*': page('any') });
  const text = `name,url\nOne,${site.url('/1')}\nTwo,${site.url('/2')}\n`;
  const tab = await dashboard.open('new');
  await tab.getByLabel('Delay').fill('0');
  if (how === 'dropped') {
    const dataTransfer = await tab.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], 'seeds.csv'));
      return transfer;
    }, text);
    await tab.getByLabel('URLs').dispatchEvent('drop', { dataTransfer });
  } else {
    const [chooser] = await Promise.all([tab.waitForEvent('filechooser'), button(tab, 'Choose a file').click()]);
    await chooser.setFiles({
      name: 'seeds.csv',
      mimeType: 'text/csv',
      buffer: Buffer.from(`\ufeff${text}`, 'utf16le'),
    });
  }
  await shows(tab.locator('main'), 'seeds.csv');
  await button(tab, 'Start the crawl').click();
  await shows(status(tab), 'Completed');
  expect(site.paths().sort()).toEqual(['/1', '/2']);
});

test('a refusal names its cause and keeps the form', async () => {
  const seed = dashboard.app.site({}).url();
  const tab = await dashboard.open('new');
  await tab.getByLabel('URLs').fill(seed);
  await tab.getByLabel('Recrawl', { exact: true }).selectOption('cron');
  await tab.getByLabel('Cron expression', { exact: true }).fill('often');
  await button(tab, 'Start the crawl').click();
  await shows(tab.getByRole('alert'), 'Cron expression: ');
  expect(await tab.getByLabel('URLs').inputValue()).toBe(seed);
});

test('sending the form again after a lost answer starts no second crawl', async () => {
  const before = (await crawls()).length;
  const tab = await dashboard.open('new');
  await tab.route('**/v1/crawls?scope=*', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await tab.getByLabel('URLs').fill(dashboard.app.site({ '/': page('home') }).url());
  await button(tab, 'Start the crawl').click();
  await shows(tab.getByRole('alert'), 'cannot be reached');
  await button(tab, 'Start the crawl').click();
  await status(tab).waitFor();
  expect(await crawls()).toHaveLength(before + 1);
});

test('a raised limit lets a crawl go on, and other options stay as they were', async () => {
  const { app } = dashboard;
  const site = app.site({ '/': page('home', '/a', '/b'), '/a': page('a'), '/b': page('b') });
  const recrawl = { adaptive: true, minSeconds: 7200 } as const;
  const { id } = await app.crawl({ seeds: [site.url()], maxPages: 1, recrawl });
  const tab = await dashboard.open(`crawls/${id}/settings`);
  await shows(tab.locator('main'), 'Reached the page limit');
  await tab.getByLabel('Page limit').fill('10');
  await button(tab, 'Save').click();
  await shows(tab.locator('main'), /Nothing left to fetch.*Saved\./);
  expect(await app.client.getCrawl(id)).toMatchObject({ counts: { fetched: 3 }, options: { recrawl } });
});
