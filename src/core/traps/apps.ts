// Recognises an application, and applies its preset to the URLs under it.
import { originOf, pathOf } from '../url/parts.ts';
import { PRESETS, type Preset, type Route } from './presets/index.ts';

/** An application that a crawl has met. */
export interface App {
  preset: string;
  /** Its origin and folder. */
  base: string;
  /** The preset's entries that robots.txt forbids. */
  forbidden?: string[];
}

const patterns = new Map<string, RegExp>();

function whole(source: string): RegExp {
  const pattern = patterns.get(source) ?? new RegExp(`^(?:${source})$`);
  patterns.set(source, pattern);
  return pattern;
}

const presetOf = ({ preset }: App): Preset | undefined => PRESETS.find(({ name }) => name === preset);
const sectionOf = (rest: string): string => /^[^/?.]*/.exec(rest)?.[0] ?? '';

/** The folder of the page, or one above it, from which the most landmarks are linked. */
function baseOf({ landmarks }: Preset, url: string, links: string[]): string | null {
  let folder = originOf(url);
  let best = { base: null as string | null, found: 0 };
  for (const segment of pathOf(url).replace(/\/$/, '').split('/', 10)) {
    folder += `${segment}/`;
    const below = [url, ...links].filter((link) => link.startsWith(folder));
    const sections = new Set(below.map((link) => sectionOf(link.slice(folder.length))));
    const found = landmarks.filter((name) => sections.has(name)).length;
    if (found > best.found) best = { base: folder, found };
  }
  return best.base;
}

/** `choice` is `auto`, or the name of a preset to apply whatever the page calls itself. */
export function recognise(choice: string, url: string, description: string | undefined, links: string[]): App | null {
  const preset = PRESETS.find((each) => (choice === 'auto' ? each.description === description : each.name === choice));
  const base = preset && baseOf(preset, url, links);
  return base ? { preset: preset.name, base } : null;
}

function fits({ path, required = {}, optional = {} }: Route, rest: string): boolean {
  const [own = '', query] = rest.split(/\?(.*)/s);
  if (!whole(path).test(own.replace(/\/$/, ''))) return false;
  const given = new URLSearchParams(query);
  const allowed = new Map(Object.entries({ ...required, ...optional }));
  return (
    Object.keys(required).every((name) => given.has(name)) &&
    [...given].every(([name, value]) => allowed.has(name) && whole(allowed.get(name) ?? '').test(value))
  );
}

function fallbacksOf({ forbidden = [] }: App, { entries }: Preset): { url: string; follow: Route }[] {
  return entries.flatMap(({ url, fallback }) => (fallback && forbidden.includes(url) ? fallback : []));
}

/** Of applications that nest, the innermost. */
export function appAt(apps: App[], url: string): App | undefined {
  let found: App | undefined;
  for (const app of apps) if (url.startsWith(app.base) && app.base.length > (found?.base.length ?? 0)) found = app;
  return found;
}

/** Why the application's preset leaves this URL out, or null. Other things may share its folder, and are left alone. */
export function refuseByPreset(app: App, key: string): string | null {
  const preset = presetOf(app);
  const rest = key.slice(app.base.length);
  if (!preset?.sections.includes(sectionOf(rest))) return null;
  const routes = [...preset.follow, ...fallbacksOf(app, preset).map(({ follow }) => follow)];
  if (routes.some((route) => fits(route, rest))) return null;
  return `The ${preset.name} preset applies under ${app.base}. It fetches ${preset.keeps}, and not their other views.`;
}

/** The lists that reach everything in the application, and that its own pages may not link to. */
export function entriesOf(app: App): string[] {
  const preset = presetOf(app);
  return preset ? [...preset.entries, ...fallbacksOf(app, preset)].map(({ url }) => app.base + url) : [];
}

/** What to fetch along with a URL, such as the index of its wiki. */
export function companionsOf(app: App, url: string): string[] {
  const rest = url.slice(app.base.length);
  return (presetOf(app)?.companions ?? [])
    .filter(({ of }) => !rest.includes('?') && whole(of).test(rest))
    .map((each) => app.base + rest.replace(whole(each.of), each.url));
}

export function notesOn(app: App): string[] {
  return (presetOf(app)?.entries ?? [])
    .filter(({ url, lists }) => lists && app.forbidden?.includes(url))
    .map(
      ({ url, lists }) =>
        `robots.txt forbids ${app.base}${url}, so ${lists} are found only where a page links to them.`,
    );
}
