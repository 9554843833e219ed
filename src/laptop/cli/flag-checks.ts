// What must be settled about a command's flags before it runs.
import type { Command } from 'commander';
import { UsageError } from './exit.ts';

/** npm sets these itself, or they are common in a shell. */
const NPM_SETTINGS = new Set(['user-agent', 'prefix', 'include', 'version']);

/** Without a `--`, npm keeps the flags, and `npm run deploy --dry-run` would really deploy. */
export function refuseFlagsThatNpmTook(command: Command): void {
  const { npm_package_name, npm_lifecycle_event: script } = process.env;
  if (npm_package_name !== 'edgecrawl' || (script !== 'start' && script !== 'deploy')) return;
  const taken = command.options.find((option) => {
    const name = option.name().replace(/^no-/, '');
    return !NPM_SETTINGS.has(name) && `npm_config_${name.replaceAll('-', '_')}` in process.env;
  });
  if (!taken) return;
  const example = script === 'start' ? `npm start -- ${command.name()}` : 'npm run deploy --';
  throw new UsageError(`npm took ${taken.long} for itself. Put -- before the arguments: ${example} … ${taken.long}`);
}

/** The shell splits `--header Cookie: sid=…`, and the secret would be printed, and looked up, as a seed. */
export function refuseUnquotedHeader(command: Command): void {
  const values: string[] = Object.values(command.getOptionValue('header') ?? {});
  const isCutShort = values.some((value) => /^(?:bearer|basic|token|.*;)?$/i.test(value));
  if (isCutShort && command.args.some((word) => !word.includes('://')))
    throw new UsageError("--header needs quotes around its name and value: --header 'Name: value'");
}

/** A flag that was typed outranks a variable. */
export function preferTypedDataFolder(command: Command): void {
  if (command.getOptionValueSource('data') === 'cli' && command.getOptionValueSource('server') === 'env')
    command.setOptionValue('server', undefined);
}
