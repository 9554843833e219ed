// Runs the installed browser. It is driven through a pipe, since a debugging port would be open to every user.
import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { afterThisProcess } from './orphans.ts';

const START_MS = 60_000;
const HAS_GROUPS = process.platform !== 'win32';

/** No name resolves, nothing can listen on the proxy's port, and WebRTC may use only the proxy. */
const NO_NETWORK = [
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--proxy-server=http://127.0.0.1:0',
  '--proxy-bypass-list=<-loopback>',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
];
const UNUSED_FEATURES = [
  // Even a headless window has an address bar, which as a web page would take a third of all the work.
  ...['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'WebUIOmniboxFullPopup', 'WebUIReloadButton'],
  ...['InitialWebUI', 'PreloadTopChromeWebUI'],
  ...[
    'Translate',
    'MediaRouter',
    'OptimizationHints',
    'PaintHolding',
    'RenderDocument',
    'SpareRendererForSitePerProcess',
  ],
];
const FLAGS = [
  ...NO_NETWORK,
  '--headless',
  '--remote-debugging-pipe',
  '--no-startup-window',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-extensions',
  '--disable-component-extensions-with-background-pages',
  '--disable-default-apps',
  '--disable-sync',
  '--disable-breakpad',
  '--disable-gpu',
  '--disable-back-forward-cache',
  `--disable-features=${UNUSED_FEATURES}`,
  '--disable-renderer-backgrounding',
  '--disable-backgrounding-occluded-windows',
  '--mute-audio',
  // Or the system would ask the user for a keychain's password.
  '--password-store=basic',
  '--use-mock-keychain',
  '--js-flags=--max-old-space-size=512',
];

export class Chromium {
  readonly #child: ChildProcess;
  #errors = '';
  onMessage: (message: Buffer) => void = () => undefined;
  /** Settles once its processes and its profile are gone. */
  readonly ended: Promise<void>;

  private constructor(program: string, moreFlags: string[]) {
    const profile = mkdtempSync(join(tmpdir(), 'edgecrawl-browser-'));
    const inherited = Object.entries(process.env).filter(([name]) => !/^EDGECRAWL_|^CLOUDFLARE_|_proxy$/i.test(name));
    const child = spawn(program, [...FLAGS, ...moreFlags, `--user-data-dir=${profile}`], {
      stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
      // Its temporary files and crash reports go with the profile.
      env: { ...Object.fromEntries(inherited), TMPDIR: profile, CHROME_CONFIG_HOME: profile },
      detached: HAS_GROUPS,
    });
    this.#child = child;
    const cleanUp = 'kill -9 "-$1"; sleep 1; rm -rf "$2"';
    const dismiss = HAS_GROUPS && child.pid ? afterThisProcess(cleanUp, String(child.pid), profile) : undefined;
    const note = (text: unknown): void => {
      this.#errors = `${this.#errors}${text}`.slice(0, 4000);
    };
    child.stderr?.on('data', note);
    for (const pipe of child.stdio) pipe?.on('error', () => this.#kill());
    splitMessages(child.stdio[4] as Readable, (message) => this.onMessage(message));
    child.on('error', (error) => note(error.message)).once('exit', () => this.#kill());
    this.ended = new Promise((resolve) => child.once('close', resolve))
      .then(() => rm(profile, { recursive: true, force: true, maxRetries: 5 }))
      .catch(() => undefined)
      .finally(dismiss);
  }

  /** Keeps the sandbox unless it cannot run, as for root and in many containers. Throws what the browser said. */
  static async start(program: string, warn: (message: string) => void): Promise<Chromium> {
    try {
      return await new Chromium(program, []).#ready();
    } catch (error) {
      if (!/sandbox|namespace/i.test(String(error))) throw error;
      warn("The browser's sandbox cannot run here, so pages are rendered without it.");
      return new Chromium(program, ['--no-sandbox']).#ready();
    }
  }

  send(message: Buffer | string): void {
    const pipe = this.#child.stdio[3] as Writable;
    pipe.write(message);
    pipe.write('\0');
  }

  stop(): Promise<void> {
    if (this.#child.exitCode === null && this.#child.signalCode === null) this.#kill();
    return this.ended;
  }

  async #ready(): Promise<Chromium> {
    const answered = new Promise<boolean>((resolve) => {
      this.onMessage = () => resolve(true);
    });
    const timer = setTimeout(() => this.#kill(), START_MS);
    this.send(JSON.stringify({ id: 0, method: 'Browser.getVersion' }));
    const isReady = await Promise.race([answered, this.ended]);
    clearTimeout(timer);
    if (!isReady) throw new Error(this.#errors.trim() || 'it ended without a word');
    return this;
  }

  #kill(): void {
    const { pid } = this.#child;
    try {
      if (pid) process.kill(HAS_GROUPS ? -pid : pid, 'SIGKILL');
    } catch {
      // It has already gone.
    }
  }
}

/** Each message ends with a zero byte. */
function splitMessages(pipe: Readable, onMessage: (message: Buffer) => void): void {
  let pieces: Buffer[] = [];
  pipe.on('data', (chunk: Buffer) => {
    let start = 0;
    for (let end = chunk.indexOf(0); end >= 0; end = chunk.indexOf(0, start)) {
      onMessage(Buffer.concat([...pieces, chunk.subarray(start, end)]));
      [pieces, start] = [[], end + 1];
    }
    pieces.push(chunk.subarray(start));
  });
}
