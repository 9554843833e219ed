import { existsSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder, messageOf, Unavailable } from './machine.ts';
import { runProgram } from './program.ts';

/** The folder of a Debian package's files. It is unpacked into the cache, not installed. */
export async function debianPackage(name: string): Promise<string> {
  const cwd = cacheFolder('manual');
  const unpacked = join(cwd, name);
  if (!existsSync(unpacked)) {
    try {
      await runProgram('apt-get', ['download', name], { cwd, limitSeconds: 300 });
      const archive = readdirSync(cwd).find((file) => file.startsWith(`${name}_`)) ?? `${name}.deb`;
      await runProgram('dpkg-deb', ['--extract', archive, `${name}.partial`], { cwd, limitSeconds: 120 });
      renameSync(`${unpacked}.partial`, unpacked);
    } catch (error) {
      throw new Unavailable(`it needs Debian 12's ${name}, and current package lists (${messageOf(error)})`);
    }
  }
  return unpacked;
}
