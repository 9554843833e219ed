import { resolve } from 'node:path';
import type { Command } from 'commander';
import { programName } from '../summary.ts';
import { print, table } from '../terminal.ts';

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description('write a folder to deploy to Cloudflare, or upgrade one')
    .argument('[dir]', 'the folder', 'edgecrawl-worker')
    .action(init);
}

async function init(dir: string): Promise<void> {
  const { writeFolder } = await import('../../deploy/folder.ts');
  const { isUpgrade, proposedConfig } = await writeFolder(resolve(dir));
  print(`${isUpgrade ? 'Upgraded' : 'Wrote'} ${resolve(dir)}.`);
  if (proposedConfig) {
    print(
      `Your wrangler.toml was kept. This version's is ${proposedConfig}; \`deploy\` names any binding that yours lacks.`,
    );
  }
  const quoted = /^[\w./:\\-]+$/.test(dir) ? dir : `"${dir}"`;
  const ways = table([
    [`${programName()} deploy ${quoted}`, 'deploys it, and makes a token if there is none'],
    ['npx wrangler deploy', 'in that folder, deploys it; then `npx wrangler secret put EDGECRAWL_TOKEN`'],
  ]);
  print('', 'Next, either of:', ...ways.map((line) => `  ${line}`));
}
