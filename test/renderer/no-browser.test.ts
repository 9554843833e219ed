import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { findBrowser } from '../../src/laptop/local/find-browser.ts';
import { startRenderer } from '../support/renderer/start.ts';

const browserRun = (status: number, body: string) => ({
  serviceBindings: { BROWSER: () => new Response(body, { status }) },
});

it.each([
  ['none is installed', {}, 'no-browser', 'Install Chromium or Chrome'],
  ['none is bound', { vars: { LOCAL: '' } }, 'no-browser', '[browser] and binding = "BROWSER"'],
  ['the one named is missing', { browser: '/nowhere/chrome' }, 'no-browser', '/nowhere/chrome did not start'],
  ['the day is used up', browserRun(429, 'Browser time limit exceeded for today'), 'no-browser', 'for today'],
  ['launches come too fast', browserRun(429, 'Rate limit exceeded'), 'busy', 'Rate limit'],
])('says why there is no browser when %s', async (_, options, failure, words) => {
  const app = await startRenderer(options);
  onTestFinished(() => app.stop());
  expect(await app.render('http://a.test/', '')).toEqual({
    failure,
    detail: expect.stringContaining(words),
    browserMs: 0,
  });
});

it.each([
  ['linux', 'PATH', 'google-chrome'],
  ['darwin', 'HOME', 'Applications/Chromium.app/Contents/MacOS/Chromium'],
  ['win32', 'PROGRAMFILES', 'Google/Chrome/Application/chrome.exe'],
])('finds the browser on %s, unless another is named', (platform, variable, path) => {
  const dir = mkdtempSync(join(tmpdir(), 'edgecrawl-test-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  mkdirSync(dirname(join(dir, path)), { recursive: true });
  writeFileSync(join(dir, path), '', { mode: 0o755 });
  const found = (named?: string) => findBrowser({ [variable]: dir, EDGECRAWL_BROWSER: named }, platform);
  expect([found(), found('"/my chrome" '), found('none')]).toEqual([join(dir, path), '/my chrome', null]);
});
