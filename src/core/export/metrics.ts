// Prometheus's text format.
import type { Crawl } from '../crawl/resources.ts';
import { CHANGE_TYPES, CRAWL_STATUSES, WALLS } from '../crawl/states.ts';

export const METRICS_TYPE = 'text/plain; version=0.0.4; charset=utf-8';

type Labels = Record<string, string>;
type Value = number | boolean | null | undefined;
type Samples = Value | [Labels, Value][];

const seconds = (time: string | null | undefined): Value => (time ? Date.parse(time) / 1000 : null);
const by = <Name extends string>(label: string, names: readonly Name[], value: (name: Name) => Value): Samples =>
  names.map((name) => [{ [label]: name }, value(name)]);

/** A crawl for which a value is null has no such series. A name that ends in _total is a counter's. */
const OF_CRAWLS: Record<string, [help: string, read: (crawl: Crawl) => Samples]> = {
  status: [
    '1 for the status that the crawl has.',
    ({ status }) => by('status', CRAWL_STATUSES, (each) => each === status),
  ],
  urls: ['Known URLs by state.', ({ counts }) => Object.entries(counts).map(([state, count]) => [{ state }, count])],
  rounds_total: ['Rounds begun.', ({ round }) => round],
  stalled: [
    '1 if it is running, and has recorded nothing for over ten minutes.',
    ({ stalledSince }) => stalledSince !== null,
  ],
  next_round_timestamp_seconds: [
    'When its next round is due.',
    ({ status, nextRoundAt }) => (status === 'completed' ? seconds(nextRoundAt) : null),
  ],
  last_round_timestamp_seconds: ['When its last round ended.', ({ lastRound }) => seconds(lastRound?.finishedAt)],
  last_round_changes: [
    'Pages that its last round added, modified or removed.',
    ({ lastRound }) => by('type', CHANGE_TYPES, (type) => lastRound?.[type]),
  ],
  last_round_dollars: ['The estimated cost of its last round.', ({ lastRound }) => lastRound?.usage.estimatedDollars],
  wall: [
    '1 if its last round left a site alone for this reason.',
    (crawl) => by('reason', WALLS, (wall) => endingOf(crawl) === wall),
  ],
  limit_reached: [
    '1 if maxPages or maxSeconds left URLs out of its last round.',
    (crawl) => endingOf(crawl)?.endsWith('-limit') ?? false,
  ],
  dollars_total: ['Its estimated cost so far.', ({ usage }) => usage.estimatedDollars],
  destination_pending: [
    'Changes and pages that its destination has yet to get.',
    ({ destinationStatus }) => destinationStatus?.pending,
  ],
  destination_refused: [
    'Pages that its destination would not take.',
    ({ destinationStatus }) => destinationStatus?.refused,
  ],
  webhook_pending: ['Events that its webhook has yet to get.', ({ webhookStatus }) => webhookStatus?.pending],
};

/** It holds through the next round, so that an alert does not come and go. */
const endingOf = ({ stopReason, lastRound }: Crawl): Crawl['stopReason'] => stopReason ?? lastRound?.stopReason ?? null;

function family(name: string, help: string, samples: [Labels, Value][]): string {
  const lines = samples.flatMap(([labels, value]) => {
    const pairs = Object.entries(labels).map(
      ([label, text]) => `${label}="${text.replace(/[\\"]/g, '\\$&').replaceAll('\n', '\\n')}"`,
    );
    return value === null || value === undefined ? [] : `edgecrawl_${name}{${pairs.join(',')}} ${Number(value)}\n`;
  });
  const type = name.endsWith('_total') ? 'counter' : 'gauge';
  return lines.length === 0
    ? ''
    : `# HELP edgecrawl_${name} ${help}\n# TYPE edgecrawl_${name} ${type}\n${lines.join('')}`;
}

interface Installation {
  version: string;
  /** By binding. */
  databaseBytes: [string, number][];
  limitBytes: number;
}

export function metricsOf(crawls: Crawl[], { version, databaseBytes, limitBytes }: Installation): string {
  const ofCrawls = Object.entries(OF_CRAWLS).map(([name, [help, read]]) => {
    const samples = crawls.flatMap((crawl) => {
      const found = read(crawl);
      const all: [Labels, Value][] = Array.isArray(found) ? found : [[{}, found]];
      return all.map(([labels, value]): [Labels, Value] => [
        { crawl: crawl.id, name: crawl.name ?? '', ...labels },
        value,
      ]);
    });
    return family(`crawl_${name}`, help, samples);
  });
  return [
    family('build_info', 'The release.', [[{ version }, 1]]),
    family(
      'database_size_bytes',
      'The size of a D1 database.',
      databaseBytes.map(([binding, bytes]) => [{ binding }, bytes]),
    ),
    family(
      'database_limit_bytes',
      'The most that it can hold.',
      databaseBytes.map(([binding]) => [{ binding }, limitBytes]),
    ),
    ...ofCrawls,
  ].join('');
}
