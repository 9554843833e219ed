import { resolve } from 'node:path';
import { formatCount, formatDuration } from '../../client/format.ts';
import type { Client, Crawl, Explanation, Shape } from '../../client/index.ts';
import { stateOfReason } from '../../client/reasons.ts';
import { DEFAULT_DATA_DIR, type SessionFlags, serverUrl } from './session.ts';
import { table } from './terminal.ts';

const EXAMPLES = 5;
const SHAPES_SHOWN = 10;
const ENDINGS: Record<string, string> = {
  exhausted: 'nothing was left to fetch',
  'page-limit': 'it reached the page limit',
  'time-limit': 'it reached the time limit',
  'login-failed': 'a site refused the login',
  'site-changed': "a site's pages turned into one and the same page",
};

export const hasMetWall = ({ stopReason }: Pick<Crawl, 'stopReason'>): boolean =>
  stopReason === 'login-failed' || stopReason === 'site-changed';

export function describeSeeds({ options, seedCount }: Crawl): string {
  return (options.seeds[0] ?? '') + (seedCount > 1 ? ` and ${formatCount(seedCount - 1)} more` : '');
}

/** Status, then counts by state and reason, then the server's notes. */
export function describeCrawl(crawl: Crawl): string[] {
  const { id, status, stopReason, round, createdAt, finishedAt, nextRoundAt, counts, reasons, notes } = crawl;
  const ending = status === 'completed' && stopReason ? `: ${ENDINGS[stopReason] ?? stopReason}` : '';
  const timing = finishedAt ? ` after ${formatDuration(Date.parse(finishedAt) - Date.parse(createdAt))}` : '';
  const rows = Object.entries(counts)
    .filter(([state, count]) => count > 0 || state === 'fetched')
    .map(([state, count]) => ['', state, count, describeReasons(reasons, state)]);
  return [
    `Crawl ${id}${crawl.name ? ` (${crawl.name})` : ''} of ${describeSeeds(crawl)}`,
    `${status.charAt(0).toUpperCase()}${status.slice(1)}${round > 1 ? ` in round ${round}` : timing}${ending}.`,
    ...table(rows),
    ...(nextRoundAt ? [`The next round starts at ${nextRoundAt}.`] : []),
    ...crawl.presets.map(({ name, base }) => `The ${name} preset applies under ${base}`),
    ...describeDestination(crawl),
    ...notes,
  ];
}

function describeDestination({ options: { destination }, destinationStatus: status }: Crawl): string[] {
  if (!destination || !status) return [];
  const state = status.pending > 0 ? `has ${formatCount(status.pending)} pending` : 'is up to date';
  return [`The ${destination.type} index ${destination.index} ${state}.`];
}

export function describeShapes(shapes: Shape[]): string[] {
  if (shapes.length === 0) return [];
  const rows = shapes
    .filter(({ verdict }, place) => place < SHAPES_SHOWN || verdict === 'trap')
    .slice(0, 2 * SHAPES_SHOWN)
    .map(({ host, shape, fetched, skipped, queued, verdict }) => [fetched, queued, skipped, verdict, host + shape]);
  return ['', ...table([['REQUESTED', 'QUEUED', 'SKIPPED', 'VERDICT', 'SHAPE'], ...rows])];
}

function describeReasons(reasons: Crawl['reasons'], state: string): string {
  return Object.entries(reasons)
    .filter(([reason, count]) => count > 0 && state === stateOfReason(reason))
    .sort(([, a], [, b]) => b - a)
    .map(([reason, count]) => `${formatCount(count)} ${reason}`)
    .join(', ');
}

/** The first failures; and the first skips too if nothing was fetched, since they are then the explanation. */
export async function describeProblems(client: Client, { id, counts }: Crawl): Promise<string[]> {
  const states = counts.fetched === 0 ? (['failed', 'skipped'] as const) : (['failed'] as const);
  const lines: string[] = [];
  for (const state of states.filter((name) => counts[name] > 0)) {
    const { pages } = await client.listPages(id, { state, limit: EXAMPLES });
    lines.push('', `${state === 'failed' ? 'Failed' : 'Skipped'}${counts[state] > EXAMPLES ? ', for example' : ''}:`);
    lines.push(...pages.map(({ url, detail, reason }) => `  ${url}  ${detail ?? reason}`));
  }
  return lines;
}

export function describeResults({ id }: Crawl, flags: SessionFlags, file: string | undefined): string[] {
  return [
    '',
    ...(file ? [`Wrote ${resolve(file)}`] : []),
    `The results are ${flags.server ? `at ${serverUrl(flags.server)}` : `in ${resolve(flags.data)}`}. Next:`,
    `  ${commandLine(flags, `export ${id} --out pages.jsonl`)}`,
    `  ${commandLine(flags, `why URL ${id}`)}`,
  ];
}

export const programName = (): string =>
  ({ start: 'npm start --', npx: 'npx edgecrawl' })[process.env.npm_lifecycle_event ?? ''] ?? 'edgecrawl';

/** A command as this user would type it, for the same server or folder. */
export function commandLine({ server, data }: SessionFlags, command: string): string {
  const program = programName();
  if (server) return `${program} ${command} --server ${shellWord(serverUrl(server))}`;
  return `${program} ${command}${data === DEFAULT_DATA_DIR ? '' : ` --data ${shellWord(data)}`}`;
}

function shellWord(text: string): string {
  return /^[\w./:@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export function describePage(page: Explanation): string[] {
  const facts: [string, string | number | null][] = [
    ['HTTP status', page.httpStatus],
    ['Title', page.title],
    ['Type', page.contentType],
    ['Bytes', page.bytes === null ? null : formatCount(page.bytes) + (page.truncated ? ' (cut short)' : '')],
    ['Shape', page.shape],
    ['Depth', page.depth],
    ['Found on', page.referrer],
    ['Redirects to', page.redirectTo],
    ['Duplicate of', page.duplicateOf],
    ['Fetched at', page.fetchedAt],
    ['Changes a day', page.changesPerDay?.toPrecision(2) ?? null],
    ['Next visit', page.nextVisitAt],
  ];
  return [
    page.url,
    page.state + (page.reason ? ` (${page.reason})` : '') + (page.detail ? `: ${page.detail}` : ''),
    ...(page.advice ? [`What to do: ${page.advice}`] : []),
    ...table(facts.filter(([, value]) => value !== null).map(([name, value]) => ['', name, String(value)])),
  ];
}
