import { readFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { basename, extname, join } from 'node:path';
import { build, type Loader, type Plugin } from 'esbuild';
import type { V4ModuleDefinition } from 'miniflare';
import { bundleDashboard } from '../../dashboard/bundle.js';
import { bundleCmaps } from './cmaps.js';
import { PACKAGE_ROOT, type WranglerConfig } from './config.ts';

const WRANGLER_TEXT_FILES = ['*.txt', '*.html', '*.sql'];

/** Bundles a Worker as wrangler would. The first module is the entry point. */
export async function bundleWorker(main: string, config: WranglerConfig): Promise<V4ModuleDefinition[]> {
  const textGlobs = (config.rules ?? []).filter(({ type }) => type === 'Text').flatMap(({ globs }) => globs);
  const loaders = [...WRANGLER_TEXT_FILES, ...textGlobs].map((glob): [string, Loader] => [extname(glob), 'text']);
  const modules: V4ModuleDefinition[] = [];
  const { outputFiles } = await build({
    entryPoints: [main],
    absWorkingDir: PACKAGE_ROOT,
    bundle: true,
    write: false,
    format: 'esm',
    target: 'es2024',
    conditions: ['workerd', 'worker', 'browser'],
    external: ['node:*', 'cloudflare:*'],
    loader: Object.fromEntries(loaders),
    plugins: [nodeBuiltins, dashboard, setAside(modules), collectWasm(modules)],
    logLevel: 'silent',
  });
  return [{ type: 'ESModule', path: join(PACKAGE_ROOT, 'worker.js'), contents: outputFiles[0]?.text }, ...modules];
}

/** Older packages name Node's modules without `node:`, or `require` them, and workerd knows neither form. */
const nodeBuiltins: Plugin = {
  name: 'node-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^(node:)?[a-z_/]+$/ }, ({ path, kind }) => {
      if (!isBuiltin(path)) return undefined;
      const name = path.replace(/^(node:)?/, 'node:');
      return kind === 'require-call' ? { path: name, namespace: 'required' } : { path: name, external: true };
    });
    bundler.onLoad({ filter: /./, namespace: 'required' }, ({ path }) => ({
      contents: `import builtin from '${path}'; module.exports = builtin;`,
    }));
  },
};

/** Stands in for wrangler's build command, in memory: runtimes may start at once, or from a read-only folder. */
const dashboard: Plugin = {
  name: 'dashboard',
  setup(bundler) {
    bundler.onResolve({ filter: /\/generated\/dashboard\.js$/ }, () => ({ path: 'files', namespace: 'dashboard' }));
    bundler.onLoad({ filter: /./, namespace: 'dashboard' }, async () => ({ contents: await bundleDashboard() }));
  },
};

/** These are large and import nothing. Bundling them would double the time that a local runtime takes to start. */
function setAside(modules: V4ModuleDefinition[]): Plugin {
  const sources: [RegExp, string, () => string | Promise<string>][] = [
    [/^unpdf\/pdfjs$/, 'worker-pdfjs.js', () => readFile(new URL(import.meta.resolve('unpdf/pdfjs')), 'utf8')],
    [/\/generated\/cmaps\.js$/, 'worker-cmaps.js', bundleCmaps],
  ];
  return {
    name: 'set-aside',
    setup(bundler) {
      for (const [filter, name, source] of sources)
        bundler.onResolve({ filter }, async () => {
          modules.push({ type: 'ESModule', path: join(PACKAGE_ROOT, name), contents: await source() });
          return { path: `./${name}`, external: true };
        });
    },
  };
}

/** workerd compiles WebAssembly only from a module of its own. */
function collectWasm(modules: V4ModuleDefinition[]): Plugin {
  return {
    name: 'wasm',
    setup(bundler) {
      bundler.onResolve({ filter: /\.wasm$/ }, async ({ path, kind, resolveDir, pluginData }) => {
        if (pluginData === 'resolving') return undefined;
        const found = await bundler.resolve(path, { kind, resolveDir, pluginData: 'resolving' });
        if (found.errors.length > 0) return found;
        const contents = await readFile(found.path);
        const name = `${modules.length}-${basename(found.path)}`;
        modules.push({ type: 'CompiledWasm', path: join(PACKAGE_ROOT, name), contents });
        return { path: `./${name}`, external: true };
      });
    },
  };
}
