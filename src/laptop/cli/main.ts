import { Command, CommanderError } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { ApiError } from '../../client/index.ts';
import { addApplyCommand } from './commands/apply.ts';
import { addBackupCommands } from './commands/backup.ts';
import { addChangesCommand } from './commands/changes.ts';
import { addContentCommands } from './commands/content.ts';
import { addControlCommands } from './commands/control.ts';
import { addCrawlCommand } from './commands/crawl.ts';
import { addDemoCommand } from './commands/demo.ts';
import { addDeployCommand } from './commands/deploy.ts';
import { addEditCommand } from './commands/edit.ts';
import { addExportCommand } from './commands/export.ts';
import { addInitCommand } from './commands/init.ts';
import { addInspectCommands } from './commands/inspect.ts';
import { addPageCommands } from './commands/pages.ts';
import { addReportCommands } from './commands/reports.ts';
import { addScrapeCommand } from './commands/scrape.ts';
import { addSearchCommand } from './commands/search.ts';
import { addServeCommand } from './commands/serve.ts';
import { addShapeCommands } from './commands/shapes.ts';
import { addSigningKeyCommand } from './commands/signing-key.ts';
import { addTokenCommands } from './commands/tokens.ts';
import { EXIT, UsageError } from './exit.ts';
import { preferTypedDataFolder, refuseFlagsThatNpmTook, refuseUnquotedHeader } from './flag-checks.ts';
import { withFlagName } from './option-flags.ts';
import { withoutValues } from './parse.ts';
import { warn } from './terminal.ts';

const program = new Command('edgecrawl')
  .description(`${manifest.description}. With no command, it serves.`)
  .version(manifest.version)
  .showHelpAfterError('(add --help for usage)')
  .configureOutput({ outputError: (message, write) => write(withoutValues(message)) })
  .exitOverride()
  .hook('preAction', (_program, command) => {
    refuseFlagsThatNpmTook(command);
    refuseUnquotedHeader(command);
    preferTypedDataFolder(command);
  });

addCrawlCommand(program);
addScrapeCommand(program);
addDemoCommand(program);
addServeCommand(program);
addInspectCommands(program);
addReportCommands(program);
addSearchCommand(program);
addChangesCommand(program);
addContentCommands(program);
addExportCommand(program);
addPageCommands(program);
addShapeCommands(program);
addEditCommand(program);
addApplyCommand(program);
addControlCommands(program);
addTokenCommands(program);
addSigningKeyCommand(program);
addBackupCommands(program);
addInitCommand(program);
addDeployCommand(program);

// A reader such as `head` may leave early, and a closed terminal must not stop a crawl from being paused.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? EXIT.done : EXIT.failed),
);
process.stderr.on('error', () => undefined);

try {
  await program.parseAsync(withDefaultCommand(process.argv.slice(2)), { from: 'user' });
} catch (error) {
  process.exitCode = report(error);
}

/** Commander's own default command would take a mistyped command for an argument of `serve`. */
function withDefaultCommand(args: string[]): string[] {
  const [first = '--'] = args;
  return first.startsWith('--') && first !== '--help' && first !== '--version' ? ['serve', ...args] : args;
}

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
  const status = error instanceof ApiError ? error.status : undefined;
  const message = error instanceof Error ? error.message : String(error);
  warn(`edgecrawl: ${status === 400 ? withFlagName(message) : message}`);
  if (status === 401) warn("Set EDGECRAWL_TOKEN to the server's token.");
  return error instanceof UsageError || status === 400 ? EXIT.usage : EXIT.failed;
}
