// Peers are installed in the cache folder, so that they are never dependencies of the project.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder, Unavailable } from '../machine.ts';
import { runProgram } from '../program.ts';

export const INSTALL_LIMIT_SECONDS = 600;
const CONDA_INSTALLERS = ['micromamba', 'mamba', 'conda'];

/** Gives a folder that `install` has filled. A half-finished one is emptied and filled again. */
export async function installOnce(name: string, install: (folder: string) => Promise<unknown>): Promise<string> {
  const home = cacheFolder(name);
  const folder = join(home, 'files');
  const marker = join(home, 'complete');
  if (existsSync(marker) && existsSync(folder)) return folder;
  console.error(`  installing ${name} in ${home}`);
  for (const path of [marker, folder]) rmSync(path, { recursive: true, force: true });
  await install(folder);
  writeFileSync(marker, '');
  return folder;
}

/** `packages` come at `version`; `others` name their own. */
export function installFromNpm(
  name: string,
  version: string,
  packages: string[],
  others: string[] = [],
): Promise<string> {
  const wanted = [...packages.map((packageName) => `${packageName}@${version}`), ...others];
  return installOnce(`${name}-${version}`, (folder) =>
    runProgram('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', ...wanted], {
      limitSeconds: INSTALL_LIMIT_SECONDS,
    }),
  );
}

export function installFromCondaForge(name: string, packages: string[]): Promise<string> {
  return installOnce(name, async (folder) => {
    const args = ['create', '--yes', '--quiet', '--prefix', folder, '--override-channels', '--channel', 'conda-forge'];
    for (const installer of CONDA_INSTALLERS) {
      try {
        return await runProgram(installer, [...args, ...packages], { limitSeconds: INSTALL_LIMIT_SECONDS });
      } catch (error) {
        if (!(error instanceof Unavailable)) throw error;
      }
    }
    throw new Unavailable(`none of ${CONDA_INSTALLERS.join(', ')} is on PATH to install ${name}`);
  });
}
