import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { findBrowser } from '../../src/laptop/local/find-browser.ts';
import { shell, startRenderer, textOf } from '../support/renderer/start.ts';
import { LAST, ROUTES, startTrap, startTraps } from '../support/renderer/ways-out.ts';
import { wrappedBrowser } from '../support/renderer/wrapped.ts';
import { startLoopbackSite } from '../support/site.ts';
import { until } from '../support/until.ts';

/** This check would hide a leak to loopback. */
const NO_CHECK = '--disable-features=LocalNetworkAccessChecks';
/** The browser's own errands must not leave the machine. */
const ONLY_LOOPBACK = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';
const DROP_FLAGS = `for flag; do shift; case $flag in --proxy*|--webrtc*|--host-resolver*) ;; *) set -- "$@" "$flag";; esac; done`;

/** The control: in a browser left to itself, every way gets through. */
async function seeEveryLeak() {
  const traps = await startTraps();
  const areOthersSeen = () => traps.missed().every((way) => LAST.includes(way)) && 'Go';
  const site = await startLoopbackSite({
    ...ROUTES,
    '/': traps.page,
    '/last': () => until(areOthersSeen, 15).catch(String),
  });
  const profile = mkdtempSync(join(tmpdir(), 'edgecrawl-test-'));
  const flags = [
    '--headless',
    '--no-sandbox',
    '--no-proxy-server',
    '--disable-popup-blocking',
    '--remote-debugging-pipe',
    NO_CHECK,
    ONLY_LOOPBACK,
  ];
  const browser = spawn(findBrowser(), [...flags, `--user-data-dir=${profile}`, site.url()], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
    env: { ...process.env, HOME: profile, TMPDIR: profile },
    detached: true,
  });
  await until(() => traps.missed().length === 0, 15).catch(() => undefined);
  process.kill(-browser.pid, 'SIGKILL');
  await once(browser, 'exit');
  rmSync(profile, { recursive: true, maxRetries: 5 });
  traps.close();
  await site.close();
  return traps.missed();
}

it.each([
  ['with the local flags', `set -- "$@" ${NO_CHECK}`],
  ['with no flags, as when deployed', `${DROP_FLAGS}; set -- "$@" ${NO_CHECK} '${ONLY_LOOPBACK}'`],
])('lets nothing out %s', async (_, editFlags) => {
  const app = await startRenderer({ browser: wrappedBrowser(editFlags).program });
  const traps = await startTraps();
  let connections = 0;
  const own = await startTrap(() => connections++);
  onTestFinished(() => [traps.close(), own.close()] && app.stop());

  // The page stays open for as long as the control takes to start and to leak.
  let unseen: string[] | undefined;
  const hold = async () => {
    unseen = await seeEveryLeak();
    return 'done';
  };
  const site = app.site({ ...ROUTES, '/hold': hold }, { hostname: own.at });
  const answer = await app.render(site.url(), `${traps.page}<script>setTimeout(() => fetch('/hold'), 2000)</script>`);
  expect({ answer, unseen, leaks: traps.reached() }).toMatchObject({
    answer: { html: expect.any(String) },
    unseen: [],
    leaks: [],
  });

  expect(await app.render(site.url(), shell("location = '/away'"))).toMatchObject({ forwardsTo: site.url('/away') });
  const file = pathToFileURL(import.meta.filename);
  const readFile = `fetch('${file}').then(() => root.append('read'), () => { root.append('refused'); location = '${file}'; })`;
  expect(textOf(await app.render(site.url(), shell(readFile)))).toBe('refused');
  expect(connections).toBe(0);
});
