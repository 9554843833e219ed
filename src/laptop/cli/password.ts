import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { UsageError } from './exit.ts';

const VARIABLE = 'EDGECRAWL_LOGIN_PASSWORD';

async function ask(question: string): Promise<string> {
  // Readline turns the terminal's echo off, and its own goes nowhere.
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output, terminal: true });
  process.stderr.write(question);
  lines.on('SIGINT', () => {
    lines.close();
    process.kill(process.pid, 'SIGINT');
  });
  try {
    return await lines.question('').catch(() => '');
  } finally {
    lines.close();
    process.stderr.write('\n');
  }
}

/** From the environment or a prompt, and so never in the shell's history or the list of processes. */
export async function readPassword(): Promise<string> {
  const password = process.env[VARIABLE] || (process.stdin.isTTY && (await ask('Password: ')));
  if (!password) throw new UsageError(`--login-password needs a password: set ${VARIABLE}, or type it at a terminal`);
  return password;
}
