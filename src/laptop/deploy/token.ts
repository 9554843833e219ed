import { randomBytes } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Wrangler } from './wrangler.ts';
import type { Deployment } from './wrangler-output.ts';

export const TOKENS_FILE = '.edgecrawl-tokens';
const SECRET = 'EDGECRAWL_TOKEN';
const STRONG_ENOUGH = /^[!-~]{16,}$/;

/** `kept`: the Worker had one. `given`: it came from the environment. */
export type Token = { source: 'kept' | 'given' } | { source: 'made'; value: string };

/** Sets a token only if wrangler says for certain that there is none. */
export async function ensureToken(wrangler: Wrangler, deployment: Deployment, dir: string): Promise<Token> {
  const names = await wrangler.secretNames(deployment).catch((error: Error) => {
    throw new Error(`${error.message} The Worker may have a token already, so none was set. Run this again.`);
  });
  if (names.includes(SECRET)) return { source: 'kept' };

  const given = process.env[SECRET];
  if (given) {
    if (!STRONG_ENOUGH.test(given)) {
      throw new Error(`${SECRET} must be 16 or more ASCII characters, with no spaces. Unset it to have a token made.`);
    }
    await wrangler.putSecret(deployment, SECRET, given);
    return { source: 'given' };
  }
  if (isCi()) {
    throw new Error(
      `the Worker has no token, and one made in CI would be lost or left in the log. Set ${SECRET} and run this ` +
        `again, or use \`wrangler secret put ${SECRET}\`.`,
    );
  }

  const value = randomBytes(32).toString('hex');
  const file = join(dir, TOKENS_FILE);
  save(file, deployment, value);
  await wrangler.putSecret(deployment, SECRET, value).catch((error: Error) => {
    throw new Error(`${error.message} If the token was set all the same, it is the last in ${file}. Run this again.`);
  });
  return { source: 'made', value };
}

/** Comes before the secret is set, as Cloudflare never shows it again. Appends: an earlier token may be in use. */
function save(file: string, { url, name }: Deployment, token: string): void {
  try {
    appendFileSync(file, `${new Date().toISOString()} ${url ?? name} ${token}\n`, { mode: 0o600, flush: true });
  } catch (error) {
    throw new Error(`no token was set, because it could not be saved first: ${(error as Error).message}`);
  }
}

function isCi(): boolean {
  return [process.env.CI, process.env.WORKERS_CI].some((value) => value && value !== 'false' && value !== '0');
}
