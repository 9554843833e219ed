import { linearPattern, type Pattern } from '../../url/linear-pattern.ts';
import { RecentMap } from '../recent-map.ts';
import gitea from './gitea.json' with { type: 'json' };
import mediawiki from './mediawiki.json' with { type: 'json' };
import redmine from './redmine.json' with { type: 'json' };
import type { Preset } from './schema.ts';
import wordpress from './wordpress.json' with { type: 'json' };

/** A test holds them to the schema. */
export const PRESETS = [redmine, mediawiki, gitea, wordpress] as Preset[];

/** The value of the option: `auto`, `none`, the name of one of ours, or the user's own. */
export type PresetChoice = string | Preset;

const PATTERNS_KEPT = 1000;
const ours = new Map<string, Pattern>();
const users = new RecentMap<Pattern>(PATTERNS_KEPT);

/** Matches all of a text. Our own patterns are known not to backtrack far, and take the faster engine. */
export function wholePattern(preset: Preset, source: string): Pattern {
  if (!PRESETS.includes(preset)) return users.use(source, () => linearPattern(`^(?:${source})$`));
  const pattern = ours.get(source) ?? new RegExp(`^(?:${source})$`);
  ours.set(source, pattern);
  return pattern;
}

/** Those that a choice puts in force. A user's own goes before ours. */
export function presetsOf(choice: PresetChoice): Preset[] {
  if (typeof choice !== 'string') return [choice, ...PRESETS.filter(({ name }) => name !== choice.name)];
  return choice === 'auto' ? PRESETS : PRESETS.filter(({ name }) => name === choice);
}
