import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'smol-toml';
import type { WranglerConfig } from '../../../src/laptop/local/config.ts';
import type { Kind } from './distant-bindings.ts';

const ENTRY = 'distant-main.js';
const WRAPPERS = 'distant-bindings.ts';
/** Without its lock file, the copy installs nothing into the packages that it shares with the checkout. */
const LEFT_OUT = /^(\..*|node_modules|package-lock\.json|test|docs)$/;

function entryPoint(config: WranglerConfig, ms: number): string {
  const objects = config.durable_objects.bindings;
  const kinds: [string, Kind][] = [
    ...config.d1_databases.map(({ binding }): [string, Kind] => [binding, 'database']),
    ...[...config.r2_buckets, ...config.queues.producers].map(({ binding }): [string, Kind] => [binding, 'plain']),
    ...objects.map(({ name }): [string, Kind] => [name, 'namespace']),
  ];
  const main = JSON.stringify(`./${config.main}`);
  const classes = [...new Set(objects.map(({ class_name }) => class_name))];
  return [
    `import * as real from ${main};`,
    `import { Distance } from './${WRAPPERS}';`,
    `export * from ${main};`,
    `const distance = new Distance(${ms}, ${JSON.stringify(Object.fromEntries(kinds))});`,
    ...classes.map((name) => `export const ${name} = distance.objectClass(real.${name});`),
    'export default distance.handlers(real.default);',
  ].join('\n');
}

/** Makes `copy` a checkout whose Worker waits `ms` before every call to D1, R2, a queue or a Durable Object. */
export function writeDistantCopy(checkout: string, copy: string, ms: number): void {
  for (const name of readdirSync(checkout).filter((each) => !LEFT_OUT.test(each)))
    cpSync(join(checkout, name), join(copy, name), { recursive: true });
  symlinkSync(join(checkout, 'node_modules'), join(copy, 'node_modules'));
  const config = parse(readFileSync(join(checkout, 'wrangler.toml'), 'utf8'));
  cpSync(join(import.meta.dirname, WRAPPERS), join(copy, WRAPPERS));
  writeFileSync(join(copy, ENTRY), entryPoint(config as unknown as WranglerConfig, ms));
  writeFileSync(join(copy, 'wrangler.toml'), stringify({ ...config, main: ENTRY }));
}
