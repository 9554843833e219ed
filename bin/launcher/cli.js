// Runs on the Node that the launcher chose, and starts the command line from its TypeScript source.
import { readFileSync } from 'node:fs';
import { enableCompileCache, registerHooks } from 'node:module';

enableCompileCache();

// Node strips types itself, but not under node_modules, and not in every distribution's build.
if (import.meta.url.includes('/node_modules/') || !process.features.typescript) {
  const { transformSync } = await import('esbuild');
  registerHooks({
    load(url, context, next) {
      if (!url.endsWith('.ts')) return next(url, context);
      const { code } = transformSync(readFileSync(new URL(url), 'utf8'), { loader: 'ts', sourcefile: url });
      return { format: 'module', source: code, shortCircuit: true };
    },
  });
}

// A launcher ended by `kill -9` cannot pass that on.
const launcher = Number(process.env.EDGECRAWL_LAUNCHER_PID);
if (launcher) setInterval(() => process.ppid === launcher || process.exit(137), 200).unref();

await import('../../src/laptop/cli/main.ts');
