import { expect, test } from 'vitest';
import { FakeEngine, KEY } from '../destination/fake-engine.ts';
import { page, redirect, until } from '../support/runtime.ts';
import { button, link, region, setUpDashboard, shows } from './browser.ts';

const dashboard = setUpDashboard();
const MARKUP = '<img src=x onerror=alert(1)>';
const article = (text: string, links = '') => `<title>Fees</title><main><h1>Fees</h1><p>${text}</p>${links}</main>`;

test('a round shows its diffs as text, and leads to older versions', async () => {
  const { app } = dashboard;
  const site = app.site({ '/': article('A lesson costs ten.') });
  const { id } = await app.crawl({ seeds: [site.url()], name: 'School' });
  site.routes = { '/': article(`A lesson costs twelve. <code>${MARKUP.replace('<', '&lt;')}</code>`) };
  await app.client.recrawl(id);
  await app.completed(id);
  const tab = await dashboard.open('');
  await link(tab.getByRole('row', { name: 'School' }), '1 modified').click();
  await button(tab, 'Show the diff').click();
  await shows(tab.locator('del'), 'costs ten');
  await shows(tab.locator('ins'), MARKUP);
  await link(tab, 'Version 2').click();
  await link(region(tab, 'Versions'), 'Version 1').click();
  await shows(tab.getByRole('article'), 'costs ten');
  await link(tab, 'Diff').click();
  await shows(tab.locator('ins'), 'costs ten');
});

test('a broken link names the pages that hold it, and advice is applied by its button', async () => {
  const site = dashboard.app.site({
    '/': page('home', '/a', '/old'),
    '/a': page('a', '/old'),
    '/old': redirect('/gone'),
  });
  const { id } = await dashboard.app.crawl({ seeds: [site.url()] });
  const tab = await dashboard.open(`crawls/${id}/broken`);
  await shows(region(tab, 'Broken links'), /HTTP 404 Linked from 2 pages/);
  await shows(tab.locator('.holders'), `${site.url('/a')} as ${site.url('/old')}`);
  site.routes = { '*': page('It is back') };
  await link(tab, site.url('/gone')).click();
  await button(tab, 'Fetch it again').click();
  await shows(tab.getByRole('article'), 'It is back');
});

test('the list shows a wall, a failing destination and URLs left out, with what to do', async () => {
  const { app } = dashboard;
  const paths = ['/apple', '/birch', '/cedar', '/daisy'];
  const routes = {
    '/': page('home', ...paths),
    '*': ({ path }) => page(`All about the ${[...path].reverse().join('')}`),
  };
  const [walled, large] = [app.site(routes), app.site(routes)];
  const engine = new FakeEngine(app, 'opensearch');
  engine.intercept = () => ({ status: 503 });
  const wall = await app.crawl({ seeds: [walled.url()], sitemaps: false });
  walled.routes = { '/robots.txt': '', '*': { status: 403 } };
  await app.client.recrawl(wall.id);
  await app.completed(wall.id);
  const { id } = await app.crawl({ seeds: [large.url()], maxPages: 2, destination: engine.destination });
  await until(async () => (await app.client.getCrawl(id)).alerts.length === 2);

  const tab = await dashboard.open('');
  await shows(tab.locator('tbody'), /URLs left out.*Destination in trouble.*Met a wall/);
  await button(tab, 'Raise maxPages to 5').click();
  await until(async () => (await app.client.getCrawl(id)).counts.fetched === 5);
  await button(tab, 'Accept the site as it is now').click();
  await button(tab, 'Accept and recrawl').click();
  await until(async () => (await app.client.getCrawl(wall.id)).counts.failed === 5);
  await app.client.deleteCrawl(id);
});

test('a closed shape is reopened', async () => {
  const { app } = dashboard;
  const site = app.site(({ path }) => page('Nothing on this day', `/day/${(Number(path.split('/')[2]) || 0) + 1}`));
  const { id } = await app.crawl({ seeds: [site.url()], sitemaps: false, maxPages: 150 });
  const tab = await dashboard.open(`crawls/${id}/shapes`);
  await button(tab, 'Reopen').click();
  await button(tab, 'Reopen the shape').click();
  await shows(tab.locator('tbody'), 'Reopened');
  await app.client.deleteCrawl(id);
});

test('all crawls are searched at once', async () => {
  const { app } = dashboard;
  for (const name of ['North', 'South'])
    await app.crawl({ seeds: [app.site({ '/': page('aubergine') }).url()], search: true, name });
  const tab = await dashboard.open('search');
  await tab.getByLabel('Words to find').fill('aubergines');
  await button(tab, 'Search').click();
  for (const name of ['North', 'South']) await link(tab, name).waitFor();
});

test('a crawl starts with a login and a destination, and later edits keep their hidden values', async () => {
  const { app } = dashboard;
  const form = '<form method="post" action="/login"><input name="user"><input name="pass" type="password"></form>';
  const site = app.site(({ path, method, body, headers }) => {
    if (path === '/robots.txt') return '';
    if (method === 'POST' && body === 'user=reader&pass=sesame')
      return { status: 303, headers: { location: '/', 'set-cookie': 'in=1' } };
    if (path === '/login') return form;
    return headers.cookie ? page('Inside') : { status: 302, headers: { location: '/login' } };
  });
  const engine = new FakeEngine(app, 'opensearch');
  const tab = await dashboard.open('new');
  const fill = async (values: Record<string, string>) => {
    for (const [label, value] of Object.entries(values)) await tab.getByLabel(label, { exact: true }).fill(value);
  };
  for (const title of ['Login', 'Rendering', 'Destination'])
    await tab.locator('summary h2', { hasText: title }).click();
  await tab.getByLabel('Engine').selectOption('opensearch');
  await tab.getByLabel('Render in a browser').selectOption('never');
  await tab.getByLabel('Recrawl', { exact: true }).selectOption('interval');
  for (const noun of ['form field', 'form field', 'destination header']) await button(tab, `Add a ${noun}`).click();
  await fill({
    URLs: site.url(),
    Name: 'Intranet',
    Delay: '0',
    Interval: '90',
    'Sign-in page': site.url('/login'),
    'Form field 1: name': 'user',
    'Form field 1: value': 'reader',
    'Form field 2: name': 'pass',
    'Form field 2: value': 'sesame',
    'Its address': engine.site.url(),
    'Index name': 'pages',
    'Destination header 1: name': 'Authorization',
    'Destination header 1: value': `Bearer ${KEY}`,
  });
  await button(tab, 'Start the crawl').click();
  await until(() => engine.text.includes('Inside'));
  const [{ id, options }] = (await app.client.listCrawls({ name: 'Intranet' })).crawls;
  expect(options).toMatchObject({ render: 'never', recrawl: { everySeconds: 5400 } });

  await link(tab, 'Settings').click();
  expect(await tab.getByLabel('Form field 2: value').inputValue()).toBe('');
  await fill({ 'Form field 1: value': 'reader' });
  await tab.getByLabel('Each document is').selectOption('chunk');
  engine.documents.clear();
  await button(tab, 'Save').click();
  await tab.getByText('Saved.').waitFor();
  await until(() => engine.text.includes('Inside'));
  await app.completed(id);
  await app.client.recrawl(id);
  expect(await app.completed(id)).toMatchObject({ stopReason: 'exhausted', round: 2, alerts: [] });
});

test('selectors are previewed before they are saved', async () => {
  const { app } = dashboard;
  const site = app.site({ '/': article('It costs <b>nine</b>.', '<p class="count">Visitor 7</p>') });
  const { id } = await app.crawl({ seeds: [site.url()] });
  const tab = await dashboard.open(`crawls/${id}/settings`);
  await tab.locator('summary', { hasText: 'Content and fields' }).click();
  await tab.getByLabel('Fields to read').fill('price');
  await button(tab, 'Preview').click();
  await shows(tab.getByRole('alert'), 'line 1: must be name = selector');
  await tab.getByLabel('Fields to read').fill('price = b:not([a=b])');
  await tab.getByLabel('Main content is').fill('.count');
  await tab.getByLabel('Try them on a stored page').press('Enter');
  await shows(region(tab, 'Preview'), /"price": "nine" } Main content Visitor 7 ?$/);
  expect((await app.client.getCrawl(id)).options).toMatchObject({ content: null, fields: null });
  await button(tab, 'Save').click();
  await tab.getByText('Saved.').waitFor();
  expect((await app.client.getCrawl(id)).options.content).toEqual({ only: ['.count'] });
});

test('a token is shown once, sees only the controls that it may use, and is revoked', async () => {
  const { app } = dashboard;
  const site = app.site({ '/': page('home', '/a', '/b') });
  const { id } = await app.crawl({ seeds: [site.url()], name: 'Handbook', maxPages: 1 });
  const owner = await dashboard.open('tokens');
  const signedInWith = async (access: string) => {
    await owner.getByLabel('Name').fill(access);
    await owner.getByLabel('Access').selectOption(access);
    await owner.getByLabel('Only these crawls').fill('Handbook');
    await button(owner, 'Make the token').click();
    const token = await owner.getByLabel('New token').inputValue();
    await button(owner, 'Done').click();
    expect(await owner.content()).not.toContain(token);
    const tab = await dashboard.newTab();
    await tab.goto(`${app.url}/#token=${token}`);
    await link(tab, 'Handbook').waitFor();
    await shows(tab.locator('.top nav'), /^Crawls Search all$/);
    expect(await link(tab, 'Start a crawl').count()).toBe(0);
    return tab;
  };
  await button(await signedInWith('write'), 'Raise maxPages to 3').waitFor();

  const reader = await signedInWith('read');
  const ofCrawl = ['', 'search', 'shapes', 'settings', 'page?url=/a'].map((view) => `crawls/${id}/${view}`);
  for (const view of ['', 'new', 'tokens', ...ofCrawl]) {
    await reader.goto(`${app.url}/#/${view}`);
    await reader.reload();
    await reader.locator('main:has(.card, .empty):not(:has(.loading))').waitFor();
    expect(await reader.locator('main').getByRole('button').allInnerTexts(), view).toEqual([]);
  }
  await button(owner, 'Revoke read').click();
  await button(owner, 'Revoke the token').click();
  await button(owner, 'Revoke read').waitFor({ state: 'detached' });
  await reader.reload();
  await button(reader, 'Sign in').waitFor();
});
