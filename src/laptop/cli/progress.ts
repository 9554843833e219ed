import { SingleBar } from 'cli-progress';
import { formatCount, formatDuration } from '../../client/format.ts';
import type { Crawl } from '../../client/index.ts';
import { warn } from './terminal.ts';

const RATE_WINDOW_MS = 20_000;
/** Results arrive in batches, so a silence this short does not lower the rate. */
const BATCH_GAP_MS = 3000;
const PLAIN_LINE_GAP_MS = 2000;

export interface Progress {
  done: number;
  /** Queued URLs that the page limit still has room for. */
  remaining: number;
  text: string;
}

/** Turns a series of readings of one crawl into figures, with the rate taken over the last seconds. */
export class ProgressMeter {
  readonly #samples: { at: number; requested: number }[] = [];

  read({ counts, options, status }: Pick<Crawl, 'counts' | 'options' | 'status'>, now: number): Progress {
    const requested = counts.fetched + counts.redirected + counts.failed;
    const samples = this.#samples;
    // Only changes are kept, so that a host with a long delay still has a rate.
    if (samples.at(-1)?.requested !== requested) samples.push({ at: now, requested });
    while (samples.length > 2 && now - (samples[1]?.at ?? now) > RATE_WINDOW_MS) samples.shift();
    const [oldest = { at: now, requested }] = samples;
    const seconds = (Math.max(samples.at(-1)?.at ?? now, now - BATCH_GAP_MS) - oldest.at) / 1000;
    const rate = seconds > 0 ? Math.max(0, requested - oldest.requested) / seconds : 0;

    const done = requested + counts.skipped;
    const remaining = Math.min(counts.queued, Math.max(0, options.maxPages - requested));
    const parts = [`${formatCount(done)} done`, `${formatCount(counts.queued)} queued`];
    if (status === 'paused') parts.push('paused');
    else if (rate > 0) {
      parts.push(`${rate.toFixed(rate < 1 ? 2 : 1)} pages/s`);
      if (remaining > 0) parts.push(`${formatDuration((1000 * remaining) / rate)} left`);
    }
    return { done, remaining, text: parts.join(', ') };
  }
}

interface ProgressView {
  show(progress: Progress): void;
  close(): void;
}

/** A live bar on a terminal, plain lines elsewhere. */
export function openProgressView(): ProgressView {
  return process.stderr.isTTY && process.env.TERM !== 'dumb' ? liveBar() : plainLines();
}

function liveBar(): ProgressView {
  const bar = new SingleBar({
    format: '{bar} {text}',
    barsize: 24,
    barCompleteChar: '█',
    barIncompleteChar: '░',
    // Cuts long lines itself, so that no terminal mode has to be restored after a kill.
    linewrap: true,
  });
  bar.start(1, 0, { text: 'starting' });
  return {
    show({ done, remaining, text }) {
      bar.setTotal(Math.max(1, done + remaining));
      bar.update(done, { text });
    },
    close: () => bar.stop(),
  };
}

function plainLines(): ProgressView {
  let latest: Progress | undefined;
  let printed: Progress | undefined;
  let printedAt = -Infinity;
  const flush = (): void => {
    if (!latest || latest === printed) return;
    warn(latest.text);
    printed = latest;
    printedAt = performance.now();
  };
  return {
    show(progress) {
      latest = progress;
      const hasMoved = progress.done !== printed?.done;
      if (performance.now() - printedAt > PLAIN_LINE_GAP_MS * (hasMoved ? 1 : 5)) flush();
    },
    close: flush,
  };
}
