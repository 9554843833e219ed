import { globSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, it } from 'vitest';

const SOURCE = join(import.meta.dirname, '../src');
const under = (folder, names) => names.split(' ').map((name) => `${folder}/${name}`);

/** As in docs/architecture.md. A folder may import those after it. */
const WORKER = [
  ...under(
    'worker',
    'worker.ts api operations triggers coordinator maintenance pipeline/5-publish pipeline/4-record lifecycle',
  ),
  ...under('worker/pipeline', '3-fetch 2-dispatch 1-admit'),
  ...under('worker', 'renderer transaction store platform'),
  ...under(
    'core',
    'apply export seeds documents render crawl login changes extract search robots sitemap traps freshness html body url',
  ),
];
const OUTSIDE = [...under('laptop', 'cli deploy local'), 'dashboard', 'client'];

const layerOf = (file) => [...WORKER, ...OUTSIDE].find((layer) => `${relative(SOURCE, file)}/`.startsWith(`${layer}/`));
const files = globSync('**/*.{ts,tsx,js}', { cwd: SOURCE });

const imports = files.flatMap((name) => {
  const file = join(SOURCE, name);
  const statements = readFileSync(file, 'utf8').matchAll(/^(?:import|export)( type)? [^;]*? from '(\.[^']*)'/gm);
  return [...statements]
    .map(([, isType, path]) => ({ name, isType, from: layerOf(file), to: layerOf(join(dirname(file), path)) }))
    .filter(({ from, to }) => from !== to && to !== undefined);
});

it('has every file in a layer', () => {
  expect(files.filter((name) => !layerOf(join(SOURCE, name)))).toEqual([]);
});

it('imports only downwards, and only types from outside the Worker', () => {
  const runsDown = (layers, { from, to }) => layers.includes(from) && layers.indexOf(from) < layers.indexOf(to);
  const isAllowed = (each) =>
    runsDown(WORKER, each) || runsDown(OUTSIDE, each) || (each.isType && OUTSIDE.includes(each.from));
  expect(imports.length).toBeGreaterThan(100);
  expect(imports.filter((each) => !isAllowed(each))).toEqual([]);
});
