import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { INSTALL_LIMIT_SECONDS, installOnce } from '../crawlers/install.ts';
import { runProgram } from '../program.ts';
import type { Page } from './blocks.ts';
import { PAGES } from './manual.ts';

export interface Generator {
  name: string;
  version: string;
  /** Gives the folder that it is installed in. */
  install(): Promise<string>;
  /** The site's sources and settings, by path. */
  files: Record<string, string>;
  /** Run in the site's folder, with the generator's programs on `PATH`. */
  commands: string[][];
  /** What it needs in its environment, given its folder. */
  env?(home: string): Record<string, string>;
  /** Where a page is built. */
  pathOf(name: string): string;
}

/** No generator may look for updates or report its use. */
const OFFLINE = { NO_UPDATE_NOTIFIER: '1', ASTRO_TELEMETRY_DISABLED: '1', CI: '1' };

export const sourcesOf = (pathOf: (name: string) => string, write: (page: Page) => string): Record<string, string> =>
  Object.fromEntries(PAGES.map((page) => [pathOf(page.name), `${write(page)}\n`]));

/** Builds the site unless these sources were built before, and gives each page's HTML. */
export async function buildSite(generator: Generator): Promise<(page: Page) => Uint8Array> {
  const { name, version, files, commands } = generator;
  const home = await generator.install();
  const digest = createHash('sha256')
    .update(JSON.stringify([files, commands]))
    .digest('hex')
    .slice(0, 12);
  // Inside the generator's own folder, so that Node finds its packages.
  const site = await installOnce(`${name}-${version}/files/sites/${digest}`, async (cwd) => {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text);
    }
    const env = {
      ...process.env,
      ...OFFLINE,
      ...generator.env?.(home),
      PATH: `${home}/bin:${home}/node_modules/.bin:${process.env.PATH}`,
    };
    for (const [program = '', ...args] of commands) {
      await runProgram(program, args, { cwd, env, limitSeconds: INSTALL_LIMIT_SECONDS });
    }
  });
  return (page) => readFileSync(join(site, generator.pathOf(page.name)));
}
