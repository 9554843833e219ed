// Tells from a page which application made it, and where that lives.
import type { Pattern } from '../url/linear-pattern.ts';
import { originOf, pathAndQueryOf } from '../url/parts.ts';
import type { App } from './apps.ts';
import { type PresetChoice, presetsOf, wholePattern } from './presets/index.ts';
import type { Preset } from './presets/schema.ts';

const LINKS_LOOKED_AT = 200;
const MAX_FOLDERS = 3;

export interface Signs {
  generator?: string | null;
  description?: string | null;
  keywords?: string | null;
  /** The Link header. */
  link?: string | null;
}

export const signsOf = ({ generator, description, keywords }: Signs, link: Signs['link']): Signs => ({
  generator,
  description,
  keywords,
  link,
});

/** Each folder of the path that a landmark follows: in /projects/projects, both. */
function foldersIn(path: string, landmark: Pattern): string[] {
  const folders: string[] = [];
  for (let at = 0; at >= 0 && folders.length < MAX_FOLDERS; ) {
    const folder = landmark.exec(path.slice(at))?.[1];
    if (folder === undefined) break;
    folders.push(path.slice(0, at) + folder);
    const rest = /^[^/?]*\//.exec(path.slice(at + folder.length))?.[0];
    at = rest ? at + folder.length + rest.length - 1 : -1;
  }
  return folders;
}

/** The folder below which the most landmarks are linked; of equals, the one with most links, then the outermost. */
function baseOf(preset: Preset, landmarks: string[], paths: string[]): string | undefined {
  const votes = new Map<string, number>();
  for (const landmark of landmarks) {
    const pattern = wholePattern(preset, `(/|/[^?]*?/)(?:${landmark})`);
    const folders = paths.flatMap((path) => foldersIn(path, pattern));
    for (const [folder, { length }] of Map.groupBy(folders, String))
      votes.set(folder, (votes.get(folder) ?? 0) + 1 + length / (paths.length + 1) / landmarks.length);
  }
  return [...votes].sort(([a, x], [b, y]) => y - x || a.length - b.length)[0]?.[0];
}

function showsItself(preset: Preset, signs: Signs): boolean {
  return Object.entries(preset.signs ?? {}).some(([name, source]) => {
    const text = signs[name as keyof Signs];
    return text && wholePattern(preset, source).test(text);
  });
}

/** A preset that is named, or a user's that has no signs, applies whatever the page calls itself. */
export function recognise(choice: PresetChoice, url: string, signs: Signs, links: string[]): App | null {
  const preset = presetsOf(choice).find((each) => each.name === choice || !each.signs || showsItself(each, signs));
  if (!preset) return null;
  const origin = originOf(url);
  const inHeader = [...(signs.link ?? '').matchAll(/<([^<>]*)>/g)].flatMap(
    ([, href = '']) => URL.parse(href, url)?.href ?? [],
  );
  // Menus come first on a page, and footers last.
  const ends =
    links.length > LINKS_LOOKED_AT
      ? [...links.slice(0, LINKS_LOOKED_AT / 2), ...links.slice(-LINKS_LOOKED_AT / 2)]
      : links;
  const paths = [url, ...inHeader, ...ends].filter((link) => link.startsWith(`${origin}/`)).map(pathAndQueryOf);
  const base = preset.base ?? (preset.landmarks ? baseOf(preset, preset.landmarks, paths) : '/');
  if (base === undefined) return null;
  const pages = preset.pageLandmarks && baseOf(preset, preset.pageLandmarks, paths);
  return { preset: preset.name, base: origin + base, pageBase: pages && pages !== base ? origin + pages : undefined };
}
