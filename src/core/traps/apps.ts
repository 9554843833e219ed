// Applies a preset to the URLs under its application.
import { unescape as decode } from 'node:querystring';
import { type PresetChoice, presetsOf, wholePattern } from './presets/index.ts';
import type { Preset, Rule } from './presets/schema.ts';

/** An application that a crawl has met. */
export interface App {
  preset: string;
  /** Its origin and folder. */
  base: string;
  /** Another under which it shows its pages, as a wiki in /w/ does under /wiki/. */
  pageBase?: string;
  /** The preset's entries that robots.txt forbids. */
  forbidden?: string[];
}

/** One whose preset is in force. */
export interface Installation {
  app: App;
  preset: Preset;
}

export function installationsOf(apps: App[], choice: PresetChoice): Installation[] {
  return apps.flatMap((app) => {
    const preset = presetsOf(choice).find(({ name }) => name === app.preset);
    return preset ? { app, preset } : [];
  });
}

function baseFor({ base, pageBase }: App, url: string): string {
  const own = url.startsWith(base) ? base : '';
  return pageBase && pageBase.length > own.length && url.startsWith(pageBase) ? pageBase : own;
}

/** Of applications that nest, the innermost. */
export function installationAt(installations: Installation[], url: string): Installation | undefined {
  let found: { installation?: Installation; length: number } = { length: 0 };
  for (const installation of installations) {
    const { length } = baseFor(installation.app, url);
    if (length > found.length) found = { installation, length };
  }
  return found.installation;
}

function fits(
  preset: Preset,
  { path, required = {}, optional = {}, anyQuery }: Rule,
  own: string,
  given: URLSearchParams,
): boolean {
  if (!wholePattern(preset, path).test(own) || !Object.keys(required).every((name) => given.has(name))) return false;
  return [...given].every(([name, value]) => {
    const source = Object.hasOwn(required, name)
      ? required[name]
      : Object.hasOwn(optional, name)
        ? optional[name]
        : undefined;
    return source === undefined ? anyQuery : wholePattern(preset, source).test(value);
  });
}

function fallbacksOf({
  app: { forbidden = [] },
  preset: { entries = [] },
}: Installation): { url: string; rule: Rule }[] {
  return entries.flatMap(({ url, fallback }) => (fallback && forbidden.includes(url) ? fallback : []));
}

/** By the first rule that fits. Other things may share the application's folder, so a URL that none fits is left alone. */
export function kindOf(installation: Installation, key: string): Rule['is'] | undefined {
  const { app, preset } = installation;
  const base = baseFor(app, key);
  if (!base) return undefined;
  const [path = '', query] = key.slice(base.length).split(/\?(.*)/s);
  const own = decode(path.replace(/\/$/, ''));
  const given = new URLSearchParams(query);
  const isFit = (rule: Rule): boolean => fits(preset, rule, own, given);
  return (
    fallbacksOf(installation)
      .map(({ rule }) => rule)
      .find(isFit) ?? preset.rules.find(isFit)
  )?.is;
}

export function describeRefusal({ app, preset: { name, keeps } }: Installation): string {
  const what = keeps ? `It fetches ${keeps}, and not their other views.` : 'One of its rules skips this URL.';
  return `The ${name} preset applies under ${app.base}. ${what}`;
}

/** The lists that reach everything in the application, and that its own pages may not link to. */
export function entriesOf(installation: Installation): string[] {
  const { app, preset } = installation;
  return [...(preset.entries ?? []), ...fallbacksOf(installation)].map(({ url }) => app.base + url);
}

/** What to fetch along with a URL, such as the index of its wiki. */
export function companionsOf({ app, preset }: Installation, url: string): string[] {
  if (url.includes('?') || !url.startsWith(app.base)) return [];
  return (preset.companions ?? []).flatMap((each) => {
    const groups = wholePattern(preset, each.of).exec(url.slice(app.base.length));
    return groups ? app.base + each.url.replace(/\$(\d)/g, (_, at: string) => groups[Number(at)] ?? '') : [];
  });
}

export function notesOn({ app, preset }: Installation): string[] {
  return (preset.entries ?? [])
    .filter(({ url, lists }) => lists && app.forbidden?.includes(url))
    .map(
      ({ url, lists }) =>
        `robots.txt forbids ${app.base}${url}, so ${lists} are found only where a page links to them.`,
    );
}
