// Builds dist/, the client as JavaScript with declarations, and generated/.
// npm runs this after an install in a checkout, and before it packs, for a git URL too.
import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { launch, packageRoot } from '../bin/launcher/launch.js';
import { programOf } from './program.js';

async function buildClient() {
  const { build } = await import('esbuild');
  rmSync(join(packageRoot, 'dist'), { recursive: true, force: true });
  await build({
    absWorkingDir: packageRoot,
    entryPoints: ['src/client/index.ts'],
    outfile: 'dist/client.js',
    bundle: true,
    format: 'esm',
    target: 'es2022',
  });
  const args = [programOf('typescript', 'tsc'), '-p', 'tsconfig.client.json'];
  return spawnSync(process.execPath, args, { cwd: packageRoot, stdio: ['ignore', 2, 2] }).status ?? 1;
}

const isInstalled = (name) => existsSync(join(packageRoot, 'node_modules', name));

// Workers Builds installs, but does not run wrangler.toml's build command.
if (isInstalled('esbuild')) await import('../src/dashboard/build.js');
if (isInstalled('pdfjs-dist')) await import('../src/laptop/local/build-cmaps.js');

if (isInstalled('typescript')) {
  process.exitCode = await buildClient();
} else if (['pack', 'publish'].includes(process.env.npm_command)) {
  // A fresh clone. npm hands its flags down, and the install must be real even if the pack is not.
  delete process.env.npm_config_dry_run;
  await launch(buildClient);
}
// What is left is an install without development packages, which has no use for dist/.
