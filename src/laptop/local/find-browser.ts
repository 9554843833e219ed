import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];

type Environment = Record<string, string | undefined>;

function usualPlaces(env: Environment, platform: string): string[] {
  const under = (folders: (string | undefined)[], paths: string[]): string[] =>
    paths.flatMap((path) => folders.flatMap((folder) => (folder ? [join(folder, path)] : [])));
  const onPath = (names: string[]): string[] => under(env.PATH?.split(delimiter) ?? [], names);
  if (platform === 'win32') {
    const programs = [
      'Chromium/Application/chrome.exe',
      'Google/Chrome/Application/chrome.exe',
      'Microsoft/Edge/Application/msedge.exe',
    ];
    return [
      ...onPath(['chromium.exe', 'chrome.exe']),
      ...under([env.LOCALAPPDATA, env.PROGRAMFILES, env['PROGRAMFILES(X86)']], programs),
    ];
  }
  const apps =
    platform === 'darwin' ? ['Chromium', 'Google Chrome'].map((name) => `${name}.app/Contents/MacOS/${name}`) : [];
  return [...onPath(COMMANDS), ...under(['/Applications', join(env.HOME ?? homedir(), 'Applications')], apps)];
}

export function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The browser that EDGECRAWL_BROWSER names, or else one that is installed. */
export function findBrowser(env: Environment = process.env, platform: string = process.platform): string | null {
  // Windows keeps the quotes of `set NAME="…"`.
  const named = env.EDGECRAWL_BROWSER?.trim().replace(/^"(.*)"$/, '$1');
  if (named) return named === 'none' ? null : named;
  return usualPlaces(env, platform).find(isProgram) ?? null;
}
