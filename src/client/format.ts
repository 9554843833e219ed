// Figures and times in words, for the command line and the dashboard. The client library does not export them.
const LOCALE = 'en';
const relative = new Intl.RelativeTimeFormat(LOCALE, { numeric: 'auto' });
const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
  ['second', 1],
] as const;

export const formatCount = (count: number): string => count.toLocaleString(LOCALE, { maximumFractionDigits: 1 });

export const formatCompact = (count: number): string => count.toLocaleString(LOCALE, { notation: 'compact' });

export const plural = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Most crawls cost less than a cent. */
export function formatDollars(dollars: number): string {
  const digits = dollars > 0 && dollars < 0.1 ? { maximumSignificantDigits: 2 } : {};
  return dollars.toLocaleString(LOCALE, { style: 'currency', currency: 'USD', ...digits });
}

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${formatCount(bytes / 1000 ** power)} ${['B', 'kB', 'MB', 'GB'][power]}`;
}

const unitOf = (seconds: number): (typeof UNITS)[number] => UNITS.find(([, size]) => seconds >= size) ?? UNITS[3];

export function formatDuration(ms: number): string {
  const [unit, size] = unitOf(ms / 1000);
  return plural(Math.round(ms / size / 100) / 10, unit);
}

export function formatRelative(time: string): string {
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  if (seconds > -60 && seconds < 1) return 'just now';
  const [unit, size] = unitOf(Math.abs(seconds));
  return relative.format(Math.round(seconds / size), unit);
}

export const formatTime = (time: string): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

/** As exact as a chart of this span needs. */
export function formatClock(at: number, spanMs: number): string {
  const day = spanMs > 43_200_000 ? ({ month: 'short', day: 'numeric' } as const) : {};
  const second = spanMs < 1_200_000 ? '2-digit' : undefined;
  return new Date(at).toLocaleString(undefined, {
    ...day,
    hour: '2-digit',
    minute: '2-digit',
    second,
    hourCycle: 'h23',
  });
}
