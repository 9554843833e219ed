import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { script, shell, startRenderer, textOf } from '../support/renderer/start.ts';
import { wrappedBrowser } from '../support/renderer/wrapped.ts';
import { until } from '../support/until.ts';

const PAGE = shell("root.append('words')");

/** No process of its group runs, and its profile is gone. */
function isGone({ pid, profile }) {
  const running = execFileSync('ps', ['-A', '-o', 'pgid=,stat='], { encoding: 'utf8' });
  return !new RegExp(`^ *${pid} +[^Z ]`, 'm').test(running) && !existsSync(profile);
}

async function start(vars = {}) {
  const { program, starts } = wrappedBrowser();
  const app = await startRenderer({ browser: program, vars });
  onTestFinished(() => app.stop());
  return { app, starts };
}

it('starts for the first page, closes after the last, and charges the pages for the time between', async () => {
  const { app, starts } = await start();
  await app.crawl({ seeds: [app.site({ '/': '<p>Plain</p>' }).url()] });
  expect(starts()).toEqual([]);
  const began = performance.now();
  const answers = await Promise.all([1, 2, 3].map(() => app.render(app.site({}).url(), PAGE)));
  expect(answers.map(textOf)).toEqual(['words', 'words', 'words']);
  await until(() => starts().every(isGone));
  const charged = answers.reduce((sum, { browserMs }) => sum + browserMs, 0);
  expect(charged).toBeGreaterThan(5000);
  expect(charged).toBeLessThan(performance.now() - began);
  expect(textOf(await app.render(app.site({}).url(), PAGE))).toBe('words');
});

it('renders a page again when its browser dies', async () => {
  const { app, starts } = await start();
  const site = app.site({
    '/app.js': () => {
      if (site.hits('/app.js') === 1) process.kill(starts().at(-1).pid, 'SIGKILL');
      return script("root.append('words')");
    },
  });
  expect(textOf(await app.render(site.url(), `${shell('')}<script src="/app.js"></script>`))).toBe('words');
  await until(() => starts().slice(0, -1).every(isGone));
});

it('starts a second browser only when the first is full', async () => {
  const { app, starts } = await start({ MAX_BROWSERS: '2' });
  const released = Promise.withResolvers<string>();
  const site = app.site({ '/wait': () => released.promise });
  const open = () => app.render(site.url(), shell("fetch('/wait').then(() => root.append('words'))"));
  const running = () => starts().filter((each) => !isGone(each)).length;
  const answers = Array.from({ length: 6 }, open);
  await until(() => site.hits('/wait') === 6);
  expect(running()).toBe(1);
  answers.push(open());
  await until(() => site.hits('/wait') === 7);
  expect(running()).toBe(2);
  released.resolve('go');
  expect((await Promise.all(answers)).map(textOf)).toEqual(Array(7).fill('words'));
});

it.each(['SIGINT', 'SIGKILL'])('leaves nothing after %s, with a page hanging and a proxy set', async (signal) => {
  const { program, starts } = wrappedBrowser();
  const dataDir = mkdtempSync(join(tmpdir(), 'edgecrawl-test-'));
  const options = { dataDir, token: 't', main: 'test/support/renderer/main.ts' };
  const code = `import { startRuntime } from '${new URL('../../src/laptop/local/runtime.ts', import.meta.url)}';
    console.log((await startRuntime(${JSON.stringify(options)})).url);`;
  const proxy = 'http://127.0.0.1:0';
  const child = spawn(process.execPath, ['--input-type=module', '-e', code], {
    env: { ...process.env, EDGECRAWL_BROWSER: program, http_proxy: proxy, https_proxy: proxy, no_proxy: '' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => {
    child.kill('SIGKILL');
    rmSync(dataDir, { recursive: true, maxRetries: 5 });
  });
  const url = String(await once(child.stdout, 'data')).trim();
  const render = (page: string) => {
    const request = {
      crawl: 'a',
      url: 'http://a.test/',
      body: btoa(page),
      userAgent: 'a',
      timeoutMs: 60_000,
      budgetMs: 60_000,
    };
    return fetch(`${url}/render`, { method: 'POST', body: JSON.stringify(request) }).then((response) =>
      response.json(),
    );
  };
  const hanging = render(shell('for (;;);')).catch(() => undefined);
  expect(textOf(await render(PAGE))).toBe('words');
  child.kill(signal);
  await until(() => starts().every(isGone), 20);
  await hanging;
});

it.each(['cancel', 'deleteCrawl'])('closes after %s, with a page hanging', async (command) => {
  const { app, starts } = await start();
  const site = app.site({
    '/': shell(`root.innerHTML = '<p>The first page.</p><a href="/stuck">Next</a>'`),
    '/stuck': '<div id="root"></div><script src="/hang.js"></script>',
    '/hang.js': script('for (;;);'),
  });
  const { id } = await app.begin({ seeds: [site.url()], timeoutMs: 120_000 });
  await until(() => site.hits('/hang.js'));
  await app.client[command](id);
  await until(() => starts().every(isGone), 40);
});
