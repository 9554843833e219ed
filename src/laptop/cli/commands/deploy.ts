import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import type { Health } from '../../../client/index.ts';
import { ensureToken, TOKENS_FILE, type Token } from '../../deploy/token.ts';
import { interruptible } from '../exit.ts';
import { numberBetween } from '../parse.ts';
import { print, warn } from '../terminal.ts';

interface DeployFlags {
  dryRun?: boolean;
  env?: string;
  wait: number;
}

export function addDeployCommand(program: Command): void {
  program
    .command('deploy')
    .description('deploy to your Cloudflare account, and make a token if there is none')
    .argument('[dir]', 'a checkout, or a folder written by `init`', '.')
    .option('--dry-run', 'build and check, without Cloudflare')
    .option('--env <name>', 'an environment of wrangler.toml')
    .option('--wait <seconds>', 'how long the Worker may take to answer', numberBetween(0, 3600), 60)
    .action((dir: string, flags: DeployFlags) =>
      interruptible((signal) =>
        deploy(resolve(dir), flags, signal).catch((error: unknown) => {
          if (!signal.aborted) throw error;
          warn(
            `Interrupted. Running this again is safe, and any token that was made is in ${resolve(dir, TOKENS_FILE)}.`,
          );
          process.exitCode = signal.reason;
        }),
      ),
    );
}

async function deploy(dir: string, flags: DeployFlags, signal: AbortSignal): Promise<void> {
  const { requireDeployable, settingsToAdd } = await import('../../deploy/folder.ts');
  const { waitForHealth } = await import('../../deploy/health.ts');
  const { Wrangler } = await import('../../deploy/wrangler.ts');
  requireDeployable(dir);
  refuseIfLacking(settingsToAdd(dir, flags.env ?? process.env.CLOUDFLARE_ENV), dir);
  const wrangler = new Wrangler({ dir, env: flags.env, signal });
  if (flags.dryRun) return wrangler.dryRun();

  const deployment = await wrangler.deploy();
  const { url } = deployment;
  if (url) warn('', `Waiting for ${url} to answer and apply its schema.`);
  const health = url ? await waitForHealth(url, flags.wait, signal) : undefined;
  // The Worker also knows of a token that is no plain secret, and so is not in wrangler's list.
  const token: Token = health?.hasToken ? { source: 'kept' } : await ensureToken(wrangler, deployment, dir);

  print('', `edgecrawl is deployed ${url ? `at ${url}` : `as ${deployment.name}, with no address of its own`}.`);
  print(describeToken(token, join(dir, TOKENS_FILE)), '', ...firstSteps(url ?? 'https://YOUR-ADDRESS', token));
  reportHealth(health);
}

function refuseIfLacking(toml: string, dir: string): void {
  if (!toml) return;
  print('', ...toml.split('\n'), '');
  throw new Error(
    `nothing was uploaded: this version needs the sections above in ${join(dir, 'wrangler.toml')}. A queue, database or bucket may have another name.`,
  );
}

function describeToken({ source }: Token, file: string): string {
  if (source === 'made') return `Its new token is saved in ${file}. Cloudflare cannot show it again.`;
  if (source === 'given') return 'Its token is now the value of EDGECRAWL_TOKEN.';
  return `It keeps the token that it had.${existsSync(file) ? ` Tokens made here are in ${file}.` : ''}`;
}

function firstSteps(url: string, token: Token): string[] {
  return [
    'Open that address for the dashboard, or start a first crawl:',
    '',
    `  export EDGECRAWL_URL=${url}`,
    ...(token.source === 'made' ? [`  export EDGECRAWL_TOKEN=${token.value}`] : []),
    `  curl ${url}/v1/crawls \\`,
    `    -H "Authorization: Bearer $EDGECRAWL_TOKEN" -H 'Content-Type: application/json' \\`,
    `    -d '{"seeds": ["https://example.com"], "maxPages": 10}'`,
  ];
}

function reportHealth(health: Health | undefined): void {
  if (!health) {
    warn(
      '',
      'The Worker has not answered yet: a new address can take some minutes. Its first request applies the schema.',
    );
  } else if (!health.ok) {
    const faults = Object.entries(health.checks).filter(([, result]) => result !== 'ok');
    const list = faults.map((fault) => fault.join(' ')).join(', ');
    throw new Error(
      `the Worker's health check says: ${list}. \`wrangler tail\` shows why, when /healthz is requested.`,
    );
  }
}
