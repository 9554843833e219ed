import { generateKeyPairSync } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import type { Command } from 'commander';
import { UsageError } from '../exit.ts';
import { print } from '../terminal.ts';

function makeKey(file: string): void {
  const key = generateKeyPairSync('ed25519').privateKey.export({ format: 'jwk' });
  try {
    writeFileSync(file, JSON.stringify(key), { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    throw new UsageError(`${file} exists, and may hold a key that sites know. Choose another name.`);
  }
  print(
    `The private key is in ${file}. Keep it out of git.`,
    'To sign requests with it, make its content the secret SIGNING_KEY, and set PUBLIC_URL to the address of the Worker.',
  );
}

export function addSigningKeyCommand(program: Command): void {
  program
    .command('signing-key')
    .description('make a key for signing requests (Web Bot Auth)')
    .argument('<file>', 'where to write it')
    .action(makeKey);
}
