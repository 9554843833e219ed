import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { page, type Routes, startLoopbackSite } from '../support/site.ts';
import { until } from '../support/until.ts';
import { workspace } from './workspace.ts';

const SERVE = ['serve', '--port', '0', '--tick', '1'];
/** Not a URL that can be crawled, so nothing is requested even if a check lets it through. */
const SEED = 'ftp://files.test/';
const DASHBOARD_LINK = /(http:\/\/127\.0\.0\.1:\d+)\/#token=(\w+)/;

async function site(routes: Routes) {
  const started = await startLoopbackSite(routes);
  onTestFinished(started.close);
  return started;
}

function wideSite(size: number) {
  const paths = Array.from({ length: size - 1 }, (_, index) => `/p${index}`);
  return site({ '/': page('Home', ...paths), ...Object.fromEntries(paths.map((path) => [path, page(path)])) });
}

const isUp = (url: string) =>
  fetch(`${url}/healthz`).then(
    () => true,
    () => false,
  );

test('demo crawls its site, and says what was left and why', async () => {
  const { status, stdout } = await workspace().run('demo');
  expect(status).toBe(0);
  expect(stdout).toMatch(/fetched +\d\d\n +redirected +2\n +failed +1 +1 http-error\n +skipped +1 +1 robots/);
  expect(stdout).toContain('Disallow: /staff/');
});

test('crawl takes seeds and options, writes the export, and keeps crawled text harmless', async () => {
  const { dir, run, json } = workspace();
  const web = await site({ '/': page('Red\u001b[31m\u009b', '/a.pdf', '/b'), '/b': page('B'), '/c': page('C') });
  const options = ['--delay', '0', '--exclude', '*.pdf', '--header', 'X-Key: 1', '--out', 'pages.jsonl.gz'];
  const crawled = await run('crawl', web.url(), SEED, '--low', web.url('/c'), ...options);

  expect(crawled.status, crawled.stderr).toBe(0);
  expect(crawled.stderr).toContain(`Left out "${SEED}"`);
  expect(web.paths().sort()).toEqual(['/', '/b', '/c']);
  expect(web.requests.at(-1).headers['x-key']).toBe('1');
  const exported = gunzipSync(readFileSync(join(dir, 'pages.jsonl.gz'))).toString();
  expect(
    exported
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).url),
  ).toContain(web.url('/b'));

  const { stdout } = await run('why', web.url());
  expect(stdout).toContain('Red');
  expect(stdout.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  expect(await json('why', web.url('/a.pdf'))).toMatchObject({ state: 'skipped', reason: 'excluded' });
});

test('Ctrl-C pauses, the same command resumes, and once finished it starts anew', async () => {
  const { start, run, json } = workspace();
  const web = await wideSite(25);
  const args = ['crawl', web.url(), '--delay', '60'];
  const first = start(args);
  await until(() => web.paths().length >= 5);
  first.signalGroup('SIGINT');
  expect(await first.ended).toMatchObject({ status: 130, stderr: expect.stringContaining('Paused crawl') });
  const paused = await json('status');
  expect(paused.status).toBe('paused');

  expect(await json(...args)).toMatchObject({ id: paused.id, status: 'completed', counts: { fetched: 25 } });
  expect(web.paths()).toHaveLength(25);
  expect((await run(...args)).stderr).toContain('Starting crawl');
  expect((await json('list')).map(({ id }) => id === paused.id)).toEqual([false, true]);
});

test('a second serve is refused, other commands are clients, and crawl takes over from a killed server', async () => {
  const { dir, start, run, json } = workspace();
  const server = start(SERVE);
  const [, url, token] = await server.says(DASHBOARD_LINK);
  expect(readFileSync(join(dir, '.edgecrawl/token'), 'utf8').trim()).toBe(token);
  expect(statSync(join(dir, '.edgecrawl/token')).mode & 0o777).toBe(0o600);
  expect(await run(...SERVE)).toMatchObject({ status: 1, stderr: expect.stringContaining(`at ${url}`) });

  const web = await wideSite(25);
  const crawling = start(['crawl', web.url(), '--delay', '60']);
  await until(() => web.paths().length >= 5);
  process.kill(JSON.parse(readFileSync(join(dir, '.edgecrawl/owner.json'), 'utf8')).pid, 'SIGKILL');
  await until(async () => !(await isUp(url)));
  expect((await crawling.ended).status).toBe(0);
  expect(await json('list')).toMatchObject([{ status: 'completed', counts: { fetched: 25 } }]);
});

test('commands started together share one folder', async () => {
  const { json } = workspace();
  expect(await Promise.all([json('list'), json('list'), json('list')])).toEqual([[], [], []]);
});

test('a named server is steered by id prefix, and stops with its launcher', async () => {
  const server = workspace().start(SERVE);
  const [, url, token] = await server.says(DASHBOARD_LINK);
  const { start } = workspace();
  const remote = (...args: string[]) => start(args, { EDGECRAWL_URL: url, EDGECRAWL_TOKEN: token });
  const crawling = remote('crawl', (await wideSite(200)).url());
  const [, id] = await crawling.says(/Starting crawl (\S+)/);

  for (const [command, status] of [
    ['pause', 'paused'],
    ['resume', 'running'],
    ['cancel', 'cancelled'],
  ]) {
    expect((await remote(command, id.slice(0, -2)).ended).stdout).toBe(`Crawl ${id} is ${status}.\n`);
  }
  expect((await crawling.ended).status).toBe(1);
  expect((await remote('delete', id).ended).status).toBe(0);
  expect(await remote('status', id).ended).toMatchObject({ status: 1, stderr: expect.stringContaining('no crawl') });
  expect((await start(['list', '--server', url]).ended).stderr).toContain('EDGECRAWL_TOKEN');

  server.child.kill('SIGKILL');
  await until(async () => !(await isUp(url)));
});

test('a crawl that fetches nothing exits with 1 and shows why', async () => {
  const web = await site({ '/robots.txt': 'User-agent: *\nDisallow: /\n' });
  const { status, stdout } = await workspace().run('crawl', web.url());
  expect(status).toBe(1);
  expect(stdout).toContain('Disallow: /');
});

test.each([
  [['crawll'], 'Did you mean crawl'],
  [['crawl'], 'give a URL'],
  [['crawl', SEED, '--delay', 'soon'], 'must be a number'],
  [['crawl', SEED, '--out', 'pages.xls'], 'cannot tell the format'],
  [['crawl', SEED, '--out', 'missing/pages.csv'], 'cannot write'],
  [['crawl', SEED, '--max-pages', '0'], 'maxPages'],
  [['crawl', SEED, '--max-pages', '10.000'], 'may mean 1 or 1000'],
  [['crawl', '--seeds', 'missing.txt'], 'missing.txt'],
  [['delete', ''], 'not a crawl id'],
])('%j is wrong usage', async (args, message) => {
  expect(await workspace().run(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
