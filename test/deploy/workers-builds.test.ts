import { cpSync, globSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { offlineEnv, ROOT, run, scratchFolder, succeed, WRANGLER } from './programs.ts';

const FILES = ['bin', 'migrations', 'scripts', 'src', 'package.json', ...globSync('tsconfig*', { cwd: ROOT })];

test("after an install, a checkout deploys without wrangler.toml's build command", async () => {
  const dir = scratchFolder();
  for (const name of FILES) cpSync(join(ROOT, name), join(dir, name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'));
  const config = readFileSync(join(ROOT, 'wrangler.toml'), 'utf8');
  writeFileSync(join(dir, 'wrangler.toml'), config.replace(/^\[build\]\n.*$/m, ''));
  const options = { cwd: dir, env: { ...offlineEnv(dir), npm_config_update_notifier: 'false' } };
  const dryRun = [WRANGLER, 'deploy', '--dry-run'];

  expect((await run(process.execPath, dryRun, options)).stderr).toContain('generated/dashboard.js');
  await succeed('npm', ['run', 'prepare'], options);
  await succeed(process.execPath, dryRun, options);
});
