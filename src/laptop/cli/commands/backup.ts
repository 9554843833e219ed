import { resolve } from 'node:path';
import type { Command } from 'commander';
import { formatBytes } from '../../../client/format.ts';
import { addDataFlag } from '../session.ts';
import { print, warn } from '../terminal.ts';

export function addBackupCommands(program: Command): void {
  addDataFlag(program.command('backup'))
    .description('write the whole local installation to one file, even while it runs')
    .argument('<file>', 'the file to write, or to replace')
    .action(async (file: string, { data }: { data: string }) => {
      const { backUp } = await import('../../local/backup/backup.ts');
      const bytes = await backUp(data, file);
      print(`Backed up ${resolve(data)} to ${file} (${formatBytes(bytes)}).`);
      warn("It holds secrets: the token, and each crawl's passwords and keys. Keep it private.");
    });

  addDataFlag(program.command('restore'))
    .description('unpack a backup into an empty or new data folder')
    .argument('<file>', 'a file that `backup` wrote')
    .action(async (file: string, { data }: { data: string }) => {
      const { restore } = await import('../../local/backup/backup.ts');
      const { createdAt } = await restore(file, data);
      print(`Restored ${resolve(data)} as it was at ${createdAt}. Its crawls go on when it is served.`);
      warn(
        'Tokens revoked and pages erased since then are back, and destinations and webhook receivers may be ahead.',
        'docs/backups.md says how to mend each.',
      );
    });
}
