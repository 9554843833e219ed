import { type Command, Option } from 'commander';
import type { Crawl } from '../../client/index.ts';
import { UsageError } from './exit.ts';
import { pairs } from './parse.ts';
import { readPassword } from './password.ts';

type Login = NonNullable<Crawl['options']['login']>;

export interface LoginFlags {
  login?: string;
  loginField?: Record<string, string>;
  loginPassword?: string;
}

/** Forms name their fields freely, as in `user[email]` or `ctl00$Login$Name`. */
const FIELD_NAME = /^[^\s=]+$/;

export function addLoginFlags(command: Command): Command {
  const options = [
    new Option('--login <url>', "sign in first, through this page's form"),
    new Option('--login-field <name=value>', 'type this into the form; repeatable').argParser(pairs('=', FIELD_NAME)),
    new Option(
      '--login-password <name>',
      "the name of the form's password field, which is filled from EDGECRAWL_LOGIN_PASSWORD or a prompt",
    ),
  ];
  for (const option of options) command.addOption(option.helpGroup('Signing in:'));
  return command;
}

/** The flags, laid over the login that a crawl has. Undefined if there is neither. */
export async function loginFromFlags(flags: LoginFlags, stored?: Login | null): Promise<Login | undefined> {
  const { login: url = stored?.url, loginField, loginPassword } = flags;
  if (url === undefined && !loginField && loginPassword === undefined) return undefined;
  if (url === undefined) throw new UsageError('--login-field and --login-password need --login URL');
  if (loginPassword !== undefined && !FIELD_NAME.test(loginPassword))
    throw new UsageError("--login-password takes the name of the form's field, and no value");
  const fields = { ...(flags.login === undefined && stored?.fields), ...loginField };
  if (loginPassword !== undefined) fields[loginPassword] = await readPassword();
  if (Object.keys(fields).length === 0) throw new UsageError('--login needs --login-field and --login-password');
  return { url, fields };
}
