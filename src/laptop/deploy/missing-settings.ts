// What a user's wrangler.toml lacks of the package's own. Resources may have any name: bindings are what the Worker knows.
import { stringify } from 'smol-toml';
import type { WranglerConfig } from '../local/config.ts';

type Table = Record<string, unknown>;

export type UserConfig = Partial<Omit<WranglerConfig, 'queues'>> & {
  queues?: Partial<WranglerConfig['queues']>;
  migrations?: { new_sqlite_classes?: string[] }[];
  env?: Record<string, UserConfig>;
};

/** One table of the file, such as an entry of `[[queues.producers]]`. */
interface Section {
  path: string[];
  isListed: boolean;
  table: Table;
}

const isTable = (value: unknown): value is Table => typeof value === 'object' && value !== null;

/** Known by their form, so that a new kind of binding needs nothing here. */
function bindingsIn(value: unknown, path: string[] = [], isListed = false): Section[] {
  if (Array.isArray(value)) return value.flatMap((item) => bindingsIn(item, path, true));
  if (!isTable(value) || path[0] === 'env' || path[0] === 'vars') return [];
  if ('binding' in value || 'class_name' in value) return [{ path, isListed, table: value }];
  return Object.entries(value).flatMap(([key, inner]) => bindingsIn(inner, [...path, key]));
}

const identityOf = ({ path, table }: Section): string => `${path} ${table.binding ?? table.name} ${table.class_name}`;

function missingBindings(wanted: WranglerConfig, own: UserConfig): Section[] {
  const present = new Set(bindingsIn(own).map(identityOf));
  return bindingsIn(wanted).filter((section) => !present.has(identityOf(section)));
}

function missingClasses(wanted: WranglerConfig, { exports = {}, migrations = [] }: UserConfig): Section[] {
  const present = [...Object.keys(exports), ...migrations.flatMap((step) => step.new_sqlite_classes ?? [])];
  return Object.entries(wanted.exports)
    .filter(([name]) => !present.includes(name))
    .map(([name, table]) => ({ path: ['exports', name], isListed: false, table }));
}

function missingConsumers({ queues }: WranglerConfig, own: UserConfig): Section[] {
  const ownNameOf = (queue: string): string => {
    const binding = queues.producers.find((producer) => producer.queue === queue)?.binding;
    return own.queues?.producers?.find((producer) => producer.binding === binding)?.queue ?? queue;
  };
  return queues.consumers
    .map(({ queue, dead_letter_queue: dead, ...rest }) => ({
      queue: ownNameOf(queue),
      ...rest,
      ...(dead && { dead_letter_queue: ownNameOf(dead) }),
    }))
    .filter(({ queue }) => !own.queues?.consumers?.some((consumer) => consumer.queue === queue))
    .map((table) => ({ path: ['queues', 'consumers'], isListed: true, table }));
}

function tomlOf({ path, isListed, table }: Section): string {
  const name = path.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join('.');
  return `${isListed ? `[[${name}]]` : `[${name}]`}\n${stringify(table).trim()}`;
}

/** The sections to add, as TOML. As in wrangler, an environment inherits the classes, and no binding or consumer. */
export function missingSettings(wanted: WranglerConfig, file: UserConfig, envName?: string): string[] {
  const env = envName ? file.env?.[envName] : undefined;
  const within = (sections: Section[], isInEnv: unknown): Section[] =>
    isInEnv ? sections.map((each) => ({ ...each, path: ['env', envName ?? '', ...each.path] })) : sections;
  return [
    ...within(missingClasses(wanted, { ...file, ...env }), env?.exports),
    ...within([...missingBindings(wanted, env ?? file), ...missingConsumers(wanted, env ?? file)], env),
  ].map(tomlOf);
}
