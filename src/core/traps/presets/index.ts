import redmine from './redmine.json' with { type: 'json' };

/** Regular expressions for a whole path below the application's base, and for whole values of its parameters. */
export interface Route {
  path: string;
  required?: Record<string, string | undefined>;
  optional?: Record<string, string | undefined>;
}

/** docs/traps.md describes each field. */
export interface Preset {
  name: string;
  description: string;
  landmarks: string[];
  sections: string[];
  keeps: string;
  follow: Route[];
  entries: { url: string; lists?: string; fallback?: { url: string; follow: Route } }[];
  companions: { of: string; url: string }[];
}

export const PRESETS: Preset[] = [redmine];
