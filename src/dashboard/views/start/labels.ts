// The API's refusals, in the form's own labels and units.
import { ApiError } from '../../../client/index.ts';

interface Label {
  label: string;
  unit?: string;
  /** How many of the API's units make one of the form's. */
  scale?: number;
}

/** By the option's path in the API. A path that is not here takes the label of the nearest one above it. */
const LABELS: Record<string, Label> = {
  seeds: { label: 'URLs' },
  maxPages: { label: 'Page limit' },
  maxDepth: { label: 'Depth limit' },
  maxSeconds: { label: 'Time limit', unit: 'minutes', scale: 60 },
  delayMs: { label: 'Delay', unit: 'seconds', scale: 1000 },
  include: { label: 'Include only' },
  exclude: { label: 'Exclude' },
  search: { label: 'Build a search index' },
  recrawl: { label: 'Recrawl' },
  'recrawl.cron': { label: 'Cron expression' },
  'recrawl.everySeconds': { label: 'Interval', unit: 'minutes', scale: 60 },
  'recrawl.minSeconds': { label: 'Shortest interval', unit: 'minutes', scale: 60 },
  'recrawl.maxSeconds': { label: 'Longest interval', unit: 'minutes', scale: 60 },
  'recrawl.fetchesPerDay': { label: 'Fetches a day' },
  name: { label: 'Name' },
  login: { label: 'Login' },
  'login.url': { label: 'Sign-in page' },
  'login.fields': { label: 'Form fields' },
  headers: { label: 'Request headers' },
  render: { label: 'Render in a browser' },
  maxBrowserSeconds: { label: 'Browser time', unit: 'minutes', scale: 60 },
  preset: { label: 'Preset' },
  metaRobots: { label: 'noindex and nofollow' },
  content: { label: 'Content and fields' },
  'content.only': { label: 'Main content is' },
  'content.without': { label: 'Leave out' },
  fields: { label: 'Fields to read' },
  destination: { label: 'Destination' },
  'destination.url': { label: 'Destination, its address' },
  'destination.index': { label: 'Index name' },
  'destination.headers': { label: 'Destination headers' },
  webhook: { label: 'Webhook' },
  'webhook.url': { label: 'Post events to' },
  'webhook.secret': { label: 'Signing secret' },
  url: { label: 'Stored page' },
  crawls: { label: 'Only these crawls' },
};

const FAULT = /^([a-z][\w.]*)(?:\[(\d+)\])?[^\s:]*: (.*)$/is;
const BOUND = /^Too (?:big|small): expected (\w+) to (?:be|have) ([<>]=?)(-?[\d.]+)/;
const RELATIONS: Record<string, string> = { '<=': 'at most', '<': 'less than', '>=': 'at least', '>': 'more than' };
const COUNTED: Record<string, string> = { string: 'characters', array: 'entries' };

function find(path: string): Label | undefined {
  if (Object.hasOwn(LABELS, path)) return LABELS[path];
  return path.includes('.') ? find(path.slice(0, path.lastIndexOf('.'))) : undefined;
}

export const labelOf = (path: string): string => find(path)?.label ?? path;

function reword(fault: string): string {
  const [, path = '', place, complaint = ''] = FAULT.exec(fault) ?? [];
  const found = find(path);
  if (!found) return fault;
  const { label, unit, scale = 1 } = found;
  const name = place ? `${label}, entry ${Number(place) + 1}` : label;
  const [, kind = '', relation = '', bound] = BOUND.exec(complaint) ?? [];
  if (bound === undefined) return `${name}: ${complaint}`;
  const amount = [(Number(bound) / scale).toLocaleString('en'), COUNTED[kind] ?? unit].filter(Boolean).join(' ');
  return `${name}: must ${kind in COUNTED ? 'have' : 'be'} ${RELATIONS[relation]} ${amount}`;
}

export function inFormWords(error: Error | undefined): Error | undefined {
  if (!(error instanceof ApiError) || error.code !== 'invalid-request') return error;
  return new Error(error.message.split('; ').map(reword).join('; '));
}
