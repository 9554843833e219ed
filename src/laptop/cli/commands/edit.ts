import { type Command, Option } from 'commander';
import type { PatchRequest } from '../../../client/index.ts';
import { UsageError } from '../exit.ts';
import { CRAWL_ARGUMENT, findCrawl } from '../find-crawl.ts';
import { addLoginFlags, type LoginFlags, loginFromFlags } from '../login-flags.ts';
import { addOptionFlags, CLEARED, optionsFromFlags } from '../option-flags.ts';
import { repeated } from '../parse.ts';
import { addSessionFlags, type SessionFlags, withSession } from '../session.ts';
import { report, stayIfEmbedded } from './control.ts';

const NAMES = Object.keys(CLEARED).join(', ');

export function addEditCommand(program: Command): void {
  const command = program
    .command('edit')
    .description("change a crawl's options; with no server running, stay until it ends")
    .argument('<crawl>', CRAWL_ARGUMENT)
    .addOption(new Option('--clear <name>', `take away one of ${NAMES}; repeatable`).argParser(repeated));
  addLoginFlags(addOptionFlags(addSessionFlags(command), 'edit')).action(edit);
}

function patchOf(command: Command, names: string[]): PatchRequest {
  const patch: PatchRequest = optionsFromFlags(command);
  for (const name of new Set(names)) {
    if (!Object.hasOwn(CLEARED, name)) throw new UsageError(`--clear takes one of ${NAMES}`);
    if (Object.keys(CLEARED[name] ?? {}).some((option) => option in patch))
      throw new UsageError(`--clear ${name} takes away what another flag sets`);
    Object.assign(patch, CLEARED[name]);
  }
  return patch;
}

function edit(
  prefix: string,
  flags: SessionFlags & LoginFlags & { clear?: string[] },
  command: Command,
): Promise<void> {
  const patch = patchOf(command, flags.clear ?? []);
  const hasLogin = [flags.login, flags.loginField, flags.loginPassword].some((flag) => flag !== undefined);
  if (hasLogin && 'login' in patch) throw new UsageError('--clear login takes away what another flag sets');
  if (!hasLogin && Object.keys(patch).length === 0)
    throw new UsageError('give a flag to change, such as --max-pages 500');
  return withSession(flags, async (session) => {
    const { client } = session;
    const { id, options } = await findCrawl(client, prefix);
    if (hasLogin) patch.login = await loginFromFlags(flags, options.login);
    const crawl = await client.updateCrawl(id, patch);
    if (crawl.status === 'running') await stayIfEmbedded(session, crawl);
    else report(session, crawl);
  });
}
