import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { page, until } from '../support/runtime.ts';
import { button, link, region, setUpDashboard, shows, status } from './browser.ts';

const dashboard = setUpDashboard();

/** A crawl that stays running and records nothing, because its only host has asked it to wait. */
async function blockedCrawl() {
  const { app } = dashboard;
  const site = app.site({ '/': { status: 429, headers: { 'retry-after': '900' } } });
  const { id } = await app.begin({ seeds: [site.url()], sitemaps: false });
  await until(async () => (await app.client.hosts(id))[0]?.status === 'blocked');
  return id;
}

test('a crawl is watched live, paused, resumed and cancelled', async () => {
  const { app } = dashboard;
  const site = app.site({
    '/robots.txt': 'User-agent: *\nDisallow: /private',
    '/gone': { status: 404 },
    '*': ({ path }) => page(path, `/items/${Number(path.split('/')[2]) + 1}`, '/private', '/gone'),
  });
  const busy = app.site({ '/': { status: 429, headers: { 'retry-after': '900' } } });
  const seeds = [site.url('/items/1'), busy.url()];
  const { id } = await app.begin({ seeds, delayMs: 200, traps: 'off', sitemaps: false });
  const tab = await dashboard.open('');
  await link(tab, `${site.hostname}/items/1 and 1 more`).click();

  const fetched = async () => Number(/Fetched\s+(\d+)/.exec(await region(tab, 'Totals').innerText())?.[1]);
  const atFirst = await fetched();
  await expect.poll(fetched).toBeGreaterThan(atFirst);
  await shows(region(tab, 'Pages over time'), /Fetched [1-9]/);
  await shows(region(tab, 'Why URLs were not fetched'), 'Forbidden by robots.txt 1');
  await shows(region(tab, 'Why URLs were not fetched'), 'HTTP error 1');
  await shows(region(tab, 'Hosts'), /Blocked The server answered 429.*Next try in 1\d minutes/);
  await shows(region(tab, 'Where the budget goes'), '/items/{n}');

  await button(tab, 'Pause').click();
  await shows(status(tab), 'Paused');
  await shows(region(tab, 'Hosts'), 'The crawl is paused.');
  await button(tab, 'Resume').click();
  await shows(status(tab), 'Running');
  await button(tab, 'Cancel').click();
  await button(tab, 'Cancel the crawl').click();
  await shows(status(tab), 'Cancelled');
  await shows(region(tab, 'Totals'), 'Queued 0');
  expect((await app.client.getCrawl(id)).status).toBe('cancelled');
});

test('deleting asks first', async () => {
  const { client } = dashboard.app;
  const id = await blockedCrawl();
  const tab = await dashboard.open(`crawls/${id}`);
  await button(tab, 'Delete').click();
  await button(tab, 'Keep it').click();
  expect((await client.getCrawl(id)).status).toBe('running');
  await button(tab, 'Delete').click();
  await button(tab, 'Delete the crawl').click();
  await shows(tab.locator('h1'), 'Crawls');
  await expect(client.getCrawl(id)).rejects.toMatchObject({ status: 404 });
});

test('an action that comes too late says why, and the view catches up', async () => {
  const { app } = dashboard;
  const { id } = await app.crawl({ seeds: [app.site({ '/': page('home') }).url()], recrawl: { everySeconds: 9000 } });
  const tab = await dashboard.open(`crawls/${id}`);
  await button(tab, 'Pause').waitFor();
  await app.client.cancel(id);
  await button(tab, 'Pause').click();
  await shows(tab.getByRole('alert'), 'A cancelled crawl cannot be paused.');
  await shows(status(tab), 'Cancelled');
});

test('a stall and dead letters show', async () => {
  const { app } = dashboard;
  const id = await blockedCrawl();
  const letter = `INSERT INTO dead_letters VALUES (?, 'm1', 'advance', NULL, ?, 'The cron will send its work again.')`;
  await app.probe.sql(letter, id, Date.now());
  const tab = await dashboard.open(`crawls/${id}`);
  await until(async () => {
    await app.probe.sql(`UPDATE crawls SET record = json_set(record, '$.progressAt', 0) WHERE id = ?`, id);
    return (await status(tab).innerText()) === 'Stalled';
  });
  await shows(tab.locator('main'), /This crawl has stalled.*1 message failed every retry/);
  await link(tab, 'See the dead letters').click();
  await shows(region(tab, 'Dead letters'), 'The cron will send its work again. advance');
});

/** Moves the tab's own clock, a second at a time, and counts the calls that it makes meanwhile. */
async function callsDuring(tab: Page, seconds: number): Promise<number> {
  let calls = 0;
  const answers: Promise<unknown>[] = [];
  const count = (request) => {
    calls++;
    answers.push(request.response().then((response) => response?.finished()));
  };
  tab.on('request', count);
  for (let second = 0; second < seconds; second++) {
    await tab.clock.runFor(1000);
    await Promise.all(answers);
  }
  tab.off('request', count);
  return calls;
}

test('polling slows while nothing changes, and stops in a hidden tab', async () => {
  const tab = await dashboard.open('new');
  await tab.clock.install();
  await tab.goto(`${dashboard.app.url}/#/crawls/${await blockedCrawl()}`);
  await shows(region(tab, 'Hosts'), 'Blocked');
  await callsDuring(tab, 150);
  const whenIdle = await callsDuring(tab, 60);
  expect(whenIdle).toBeGreaterThan(0);
  expect(whenIdle).toBeLessThan(20);

  // Headless Chromium never hides a tab by itself.
  const setHidden = (value: boolean) =>
    tab.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, value);
  await setHidden(true);
  await callsDuring(tab, 1);
  expect(await callsDuring(tab, 70)).toBe(0);
  await Promise.all([tab.waitForRequest(/\/hosts/), setHidden(false)]);
});

test('an outage keeps the last answer in view, and passes by itself', async () => {
  const tab = await dashboard.open(`crawls/${await blockedCrawl()}/export`);
  await shows(status(tab), 'Running');
  await tab.route('**/v1/**', (route) => route.abort());
  await shows(tab.locator('main'), /cannot be reached\. What you see may be out of date.*Running/);
  await tab.unrouteAll();
  await tab.getByText('out of date').waitFor({ state: 'detached' });
});
