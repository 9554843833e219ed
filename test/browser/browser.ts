import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { type App, startApp } from '../support/runtime.ts';

const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome'];
/** Chromium logs every error answer. Tests of those check what the user sees. */
const FAILED_REQUEST = /^Failed to load resource/;

export const PHONE = { viewport: { width: 375, height: 720 } };

function findChromium(): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const found =
    process.env.CHROMIUM ?? PROGRAMS.flatMap((name) => folders.map((at) => join(at, name))).find(existsSync);
  if (!found) throw new Error('The browser tests need chromium on PATH, or the path of a Chromium in CHROMIUM.');
  return found;
}

/** A Worker and a Chromium for one test file. */
export function setUpDashboard() {
  let app: App;
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: findChromium() });
    app = await startApp();
  });
  afterAll(async () => {
    await browser?.close();
    await app?.stop();
  });

  /** A fresh profile. The test fails on any script error, CSP violation, alert, or request to another origin. */
  async function newTab(options?: BrowserContextOptions): Promise<Page> {
    const context = await browser.newContext(options);
    const faults: string[] = [];
    await context.addInitScript(
      `addEventListener('securitypolicyviolation', (event) => console.error(event.violatedDirective))`,
    );
    context.on('weberror', (error) => faults.push(String(error.error())));
    context.on('dialog', (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
    context.on('console', (line) => {
      if (line.type() === 'error' && !FAILED_REQUEST.test(line.text())) faults.push(line.text());
    });
    context.on('request', (request) => {
      const url = request.url();
      if (new URL(url).origin !== new URL(app.url).origin || url.includes(app.token)) faults.push(`request: ${url}`);
    });
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    return context.newPage();
  }

  return {
    get app(): App {
      return app;
    },
    newTab,
    /** Signs in by the link that `serve` prints, then goes to a view. */
    async open(view: string, options?: BrowserContextOptions): Promise<Page> {
      const tab = await newTab(options);
      await tab.goto(`${app.url}/#token=${app.token}`);
      await tab.getByRole('button', { name: 'Sign out' }).waitFor();
      await tab.goto(`${app.url}/#/${view}`);
      return tab;
    },
  };
}

type Within = Page | Locator;

export const button = (within: Within, name: string): Locator => within.getByRole('button', { name, exact: true });
export const link = (within: Within, name: string): Locator => within.getByRole('link', { name, exact: true });
export const region = (tab: Page, name: string): Locator => tab.getByRole('region', { name, exact: true });
export const status = (tab: Page): Locator => tab.getByRole('status', { name: 'Status' });

/** Waits for the text to show. Any run of white space counts as one space. */
export async function shows(place: Locator, text: string | RegExp): Promise<void> {
  await expect.poll(async () => (await place.allInnerTexts()).join(' ').replace(/\s+/g, ' ')).toMatch(text);
}

export async function download(tab: Page, from: Locator): Promise<{ name: string; bytes: Buffer }> {
  const [file] = await Promise.all([tab.waitForEvent('download'), from.click()]);
  return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
}

/** A double click whose halves are far enough apart for the page to change. */
export async function doubleClick(target: Locator, between: () => Promise<void>): Promise<void> {
  const { mouse } = target.page();
  await target.click();
  await between();
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
}
