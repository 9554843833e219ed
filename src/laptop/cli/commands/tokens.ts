import type { Command } from 'commander';
import { findCrawl } from '../find-crawl.ts';
import { repeated } from '../parse.ts';
import { addSessionFlags, type SessionFlags, withSession } from '../session.ts';
import { print, printJson, table, warn } from '../terminal.ts';

function create(name: string, flags: SessionFlags & { write?: boolean; crawl?: string[] }): Promise<void> {
  return withSession(flags, async ({ client }) => {
    const crawls =
      flags.crawl && (await Promise.all(flags.crawl.map(async (given) => (await findCrawl(client, given)).id)));
    const made = await client.createToken({ name, access: flags.write ? 'write' : 'read', crawls });
    if (flags.json) return printJson(made);
    warn(`Token ${made.id} may ${made.access} ${made.crawls?.join(', ') ?? 'all crawls'}. It is shown only now:`);
    print(made.token);
  });
}

function list(flags: SessionFlags): Promise<void> {
  return withSession(flags, async ({ client }) => {
    const tokens = await client.tokens();
    if (flags.json) return printJson(tokens);
    const rows = tokens.map(({ id, name, access, crawls, createdAt }) => [
      id,
      name,
      access,
      crawls?.join(' ') ?? 'all',
      createdAt.slice(0, 10),
    ]);
    print(...(rows.length > 0 ? table([['ID', 'NAME', 'ACCESS', 'CRAWLS', 'MADE'], ...rows]) : ['No tokens yet.']));
  });
}

function revoke(id: string, flags: SessionFlags): Promise<void> {
  return withSession(flags, async ({ client }) => {
    // The id goes in a URL, which is logged, and what was typed may be the token itself.
    if (!(await client.tokens()).some((token) => token.id === id))
      throw new Error('nothing was revoked. Give the ID that `token list` shows, not the name or the token itself.');
    await client.revokeToken(id);
    if (flags.json) printJson({ id, revoked: true });
    else print(`Revoked ${id}`);
  });
}

export function addTokenCommands(program: Command): void {
  const tokens = program.command('token').description('make, list and revoke tokens for colleagues and agents');
  addSessionFlags(tokens.command('create'))
    .description('make a token, and print it once')
    .argument('<name>', 'whose it is')
    .option('--write', 'it may also start, edit and delete')
    .option('--crawl <crawl>', 'only this crawl; repeatable', repeated)
    .action(create);
  addSessionFlags(tokens.command('list')).description('list the tokens, without their secrets').action(list);
  addSessionFlags(tokens.command('revoke'))
    .description('make a token fail from now on')
    .argument('<id>')
    .action(revoke);
}
