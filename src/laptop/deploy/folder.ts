// A deployment's folder: the checkout, or one that `edgecrawl init` writes.
import { appendFileSync, cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parse } from 'smol-toml';
import manifest from '../../../package.json' with { type: 'json' };
import { bundleWorker } from '../local/bundle.ts';
import { PACKAGE_ROOT, readConfig } from '../local/config.ts';
import { missingSettings, type UserConfig } from './missing-settings.ts';
import { TOKENS_FILE } from './token.ts';

const CONFIG = 'wrangler.toml';
const WORKER = 'worker.js';
const MARK = '// Written by `edgecrawl init`';
const IGNORED = [TOKENS_FILE, '.dev.vars', '.edgecrawl/', '.wrangler/'];

export interface Written {
  isUpgrade: boolean;
  /** Where this version's wrangler.toml went, if the folder's own differs and was kept. */
  proposedConfig?: string;
}

/** Refuses another project's folder, whose Worker a deploy would publish and give a token. */
export function requireDeployable(dir: string): void {
  if (/class_name\s*=\s*["']Host["']/.test(readIfThere(join(dir, CONFIG)))) return;
  throw new Error(`${dir} has no ${CONFIG} for edgecrawl. Name a checkout, or a folder written by \`edgecrawl init\`.`);
}

/** The TOML to add to a wrangler.toml that was kept from an earlier version, or nothing. */
export function settingsToAdd(dir: string, env: string | undefined): string {
  const text = readFileSync(join(dir, CONFIG), 'utf8').replace(/^\ufeff/, '');
  return missingSettings(readConfig(), parse(text) as UserConfig, env).join('\n\n');
}

/** Writes the Worker as one bundle, dashboard and schema included, so that the folder needs no install or build. */
export async function writeFolder(dir: string): Promise<Written> {
  const isUpgrade = readIfThere(join(dir, WORKER)).startsWith(MARK);
  const taken = isUpgrade ? undefined : [CONFIG, WORKER, 'migrations'].find((name) => existsSync(join(dir, name)));
  if (taken)
    throw new Error(`${join(dir, taken)} exists, and \`edgecrawl init\` did not write it. Name another folder.`);

  const config = readConfig();
  const [worker, ...otherModules] = await bundleWorker(join(PACKAGE_ROOT, config.main), config);
  mkdirSync(dir, { recursive: true });
  writeFileSync(
    join(dir, WORKER),
    `${MARK} ${manifest.version}, which replaces it when run again.\n${worker?.contents}`,
  );
  for (const { path, contents = '' } of otherModules) writeFileSync(join(dir, basename(path)), contents);
  cpSync(join(PACKAGE_ROOT, 'migrations'), join(dir, 'migrations'), { recursive: true });
  ignorePrivateFiles(join(dir, '.gitignore'));
  return { isUpgrade, proposedConfig: writeConfig(join(dir, CONFIG)) };
}

function writeConfig(file: string): string | undefined {
  const text = configForBundle(readFileSync(join(PACKAGE_ROOT, CONFIG), 'utf8'));
  const proposed = `${file}.new`;
  const isEdited = existsSync(file) && readFileSync(file, 'utf8') !== text;
  writeFileSync(isEdited ? proposed : file, text);
  if (!isEdited) rmSync(proposed, { force: true });
  return isEdited ? proposed : undefined;
}

/** Edited as text, to keep the comments. */
function configForBundle(toml: string): string {
  return toml
    .replaceAll('\r\n', '\n')
    .split('\n\n')
    .filter((paragraph) => !/^(\[build\]|\[\[rules\]\])$/m.test(paragraph))
    .join('\n\n')
    .replace(/^main = .*$/m, `main = "${WORKER}"`);
}

function ignorePrivateFiles(file: string): void {
  const text = readIfThere(file);
  const missing = IGNORED.filter((pattern) => !text.split(/\r?\n/).includes(pattern));
  if (missing.length > 0) appendFileSync(file, `${/[^\n]$/.test(text) ? '\n' : ''}${missing.join('\n')}\n`);
}

function readIfThere(file: string): string {
  return existsSync(file) ? readFileSync(file, 'utf8') : '';
}
