// Nothing that was typed, chosen or clicked is lost, or counted twice.
import { mkdtemp, rm, utimes, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Webhook } from 'standardwebhooks';
import { expect, onTestFinished, test } from 'vitest';
import { page, until } from '../support/runtime.ts';
import { button, doubleClick, link, setUpDashboard, shows, status } from './browser.ts';

const dashboard = setUpDashboard();

async function pausedCrawl() {
  const { app } = dashboard;
  const { id } = await app.begin({ seeds: [app.site({ '/': page('home', '/a') }).url()], delayMs: 600_000 });
  await app.client.pause(id);
  return id;
}

test('Resume offers to save edits, and waits if they are refused in the words of the form', async () => {
  const id = await pausedCrawl();
  const tab = await dashboard.open(`crawls/${id}/settings`);
  const resumeWith = async (delay: string) => {
    await tab.getByLabel('Delay').fill(delay);
    await button(tab, 'Resume').click();
    await button(tab, 'Save and resume').click();
  };
  await resumeWith('99999');
  await shows(tab.getByRole('alert'), 'Delay: must be at most 86,400 seconds');
  expect((await dashboard.app.client.getCrawl(id)).status).toBe('paused');
  await resumeWith('512.002');
  await shows(status(tab), 'Running');
  expect((await dashboard.app.client.getCrawl(id)).options.delayMs).toBe(512_002);
});

test('a count with a thousands separator is refused by its label', async () => {
  const tab = await dashboard.open(`crawls/${await pausedCrawl()}/settings`);
  for (const [typed, refusal] of [
    ['10.000', /Page limit: .*may mean 1 or 1000/],
    ['1.024', /Page limit: must be a whole number.*thousands/],
  ] as const) {
    await tab.getByLabel('Page limit').clear();
    await tab.getByLabel('Page limit').pressSequentially(typed);
    await tab.keyboard.press('Enter');
    await shows(tab.getByRole('alert'), refusal);
  }
});

test('leaving an edited form asks, by a link or by going back', async () => {
  const tab = await dashboard.open(`crawls/${await pausedCrawl()}/hosts`);
  await link(tab, 'Settings').click();
  await tab.getByLabel('Page limit').fill('7');
  for (const leave of [() => link(tab, 'Pages').click(), () => tab.goBack()]) {
    await leave();
    await button(tab, 'Keep editing').click();
    await tab.waitForURL(/settings$/);
    expect(await tab.getByLabel('Page limit').inputValue()).toBe('7');
  }
  await link(tab, 'New crawl').click();
  await button(tab, 'Discard the edits').click();
  await tab.getByLabel('URLs').fill('a.test');
  expect(await tab.evaluate(() => dispatchEvent(new Event('beforeunload', { cancelable: true })))).toBe(false);
});

test('a double click acts once, though another button has taken the place', async () => {
  const tab = await dashboard.open(`crawls/${await pausedCrawl()}/export`);
  const posts: string[] = [];
  tab.on('request', (request) => request.method() === 'POST' && posts.push(request.url().split('/').at(-1)));
  await doubleClick(button(tab, 'Resume'), () => shows(status(tab), 'Running'));
  await doubleClick(button(tab, 'Pause'), () => shows(status(tab), 'Paused'));
  await button(tab, 'Delete').click();
  await button(tab, 'Keep it').click();
  expect(posts).toEqual(['resume', 'pause']);
});

test('typed URLs and every dropped file are used, and what was rejected outlasts a reload', async () => {
  const site = dashboard.app.site({ '*': page('any') });
  const tab = await dashboard.open('new');
  await tab.getByLabel('Delay').fill('0');
  await tab.getByLabel('URLs').fill(site.url('/1'));
  const files = { 'a.txt': `${site.url('/2')}\nftp://a.test/`, 'b.csv': `name,url\nx,${site.url('/3')}`, 'c.txt': '' };
  const dataTransfer = await tab.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await tab.getByLabel('URLs').dispatchEvent('drop', { dataTransfer });
  await button(tab, 'Start the crawl').click();
  await shows(status(tab), 'Completed');
  expect(site.paths().sort()).toEqual(['/1', '/2', '/3']);
  await tab.reload();
  await shows(tab.locator('main'), /c\.txt was left out.*ftp:\/\/a.test\/ a\.txt, line 2/);
  await button(tab, 'Dismiss').click();
  await tab.getByText('rejected seed').waitFor({ state: 'detached' });
});

test('a file that was corrected on disk is said to have changed, and is taken when chosen again', async () => {
  const site = dashboard.app.site({ '/': page('home') });
  const folder = await mkdtemp(join(tmpdir(), 'seeds-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const path = join(folder, 'seeds.txt');
  await writeFile(path, 'ftp://a.test/');
  await utimes(path, 1e9, 1e9);
  const tab = await dashboard.open('new');
  await tab.locator('[type=file]').setInputFiles(path);
  await button(tab, 'Start the crawl').click();
  await shows(tab.getByRole('alert'), 'The file seeds.txt: none can be crawled');
  await writeFile(path, site.url());
  await button(tab, 'Start the crawl').click();
  await shows(tab.getByRole('alert'), 'seeds.txt has changed');
  await tab.locator('[type=file]').setInputFiles(path);
  await button(tab, 'Start the crawl').click();
  await shows(tab.locator('h1'), site.hostname);
});

test('a webhook is set, moved with its hidden secret, and removed', async () => {
  const { app } = dashboard;
  const secret = `whsec_${btoa('a key of twenty-four bytes')}`;
  const hook = app.site(() => ({ status: 204 }));
  const signedAt = async (path: string) => {
    const { body, headers } = await until(() => hook.requests.find((visit) => visit.path === path));
    return new Webhook(secret).verify(body, headers).data.crawl;
  };
  const tab = await dashboard.open('new');
  const [address, key] = [tab.getByLabel('Post events to'), tab.getByLabel('Signing secret')];
  const saveWith = async (url: string) => {
    await address.fill(url);
    await button(tab, 'Save').click();
    await tab.getByText('Saved.').waitFor();
  };
  await tab.getByLabel('URLs').fill(app.site({ '/': page('home') }).url());
  await tab.getByLabel('Delay').fill('0');
  await tab.locator('summary h2', { hasText: 'Webhook' }).click();
  await address.fill(hook.url('/first'));
  await key.fill('no key');
  await button(tab, 'Start the crawl').click();
  await shows(tab.getByRole('alert'), 'Signing secret: must be whsec_');
  await key.fill(secret);
  await button(tab, 'Start the crawl').click();
  const id = await signedAt('/first');

  await link(tab, 'Settings').click();
  expect([await key.inputValue(), await key.getAttribute('placeholder')]).toEqual(['', 'Unchanged']);
  await saveWith(hook.url('/second'));
  await app.completed(id);
  await app.client.recrawl(id);
  expect(await signedAt('/second')).toBe(id);
  await saveWith('');
  expect((await app.client.getCrawl(id)).options.webhook).toBeNull();
});
