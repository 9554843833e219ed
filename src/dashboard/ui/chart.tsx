import type { RefObject, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { formatClock, formatCompact, formatCount } from '../../client/format.ts';
import type { Reading } from '../../client/index.ts';
import { capitalize, type State } from '../text/words.ts';

const SERIES: State[] = ['fetched', 'queued', 'failed', 'skipped'];
const HEIGHT = 230;
const [TOP, RIGHT, BOTTOM, LEFT] = [10, 8, 24, 40];

/** Round numbers from 0 to at least `most`. */
function ticksUpTo(most: number): number[] {
  const rough = Math.max(1, most / 4);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  return Array.from({ length: Math.max(1, Math.ceil(most / step)) + 1 }, (_, place) => place * step);
}

function useWidth(element: RefObject<HTMLElement | null>): number {
  const [width, setWidth] = useState(300);
  useLayoutEffect(() => {
    const measure = (): void => setWidth(element.current?.clientWidth ?? 0);
    measure();
    addEventListener('resize', measure);
    return () => removeEventListener('resize', measure);
  }, [element]);
  return width;
}

/** Counts over time. The pointer or the arrow keys pick the reading that the legend shows. */
export function Chart({ readings }: { readings: [Reading, ...Reading[]] }): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const width = useWidth(frame);
  const [picked, setPicked] = useState<number | null>(null);

  const last = readings.length - 1;
  const place = Math.min(picked ?? last, last);
  const shown = readings[place] as Reading;
  const start = Date.parse(readings[0].at);
  const span = Math.max(1, Date.parse((readings[last] as Reading).at) - start);
  const ticks = ticksUpTo(Math.max(...readings.flatMap(({ counts }) => SERIES.map((state) => counts[state]))));
  const xOf = ({ at }: Reading): number => LEFT + ((Date.parse(at) - start) / span) * (width - LEFT - RIGHT);
  const yOf = (count: number): number => TOP + (1 - count / Math.max(...ticks)) * (HEIGHT - TOP - BOTTOM);
  const lineOf = (state: State): string => readings.map((each) => `${xOf(each)},${yOf(each.counts[state])}`).join(' ');
  const drawn = SERIES.filter((state) => state === 'fetched' || readings.some(({ counts }) => counts[state] > 0));
  const clock = formatClock(Date.parse(shown.at), span);

  function pickNearest({ clientX }: PointerEvent): void {
    const x = clientX - (frame.current?.getBoundingClientRect().left ?? 0);
    const distances = readings.map((each) => Math.abs(xOf(each) - x));
    setPicked(distances.lastIndexOf(Math.min(...distances)));
  }

  return (
    <div class="chart">
      <ul class="legend">
        {drawn.map((state) => (
          <li key={state} data-tone={state}>
            {capitalize(state)} <b>{formatCount(shown.counts[state])}</b>
          </li>
        ))}
        {picked !== null && <li class="muted">at {clock}</li>}
      </ul>
      <div ref={frame} class="plot" onPointerMove={pickNearest} onPointerLeave={() => setPicked(null)}>
        <svg viewBox={`0 0 ${width} ${HEIGHT}`} height={HEIGHT} role="img" aria-label="Counts of URLs over time">
          {ticks.map((tick) => (
            <g key={tick}>
              <line x1={LEFT} x2={width - RIGHT} y1={yOf(tick)} y2={yOf(tick)} />
              <text x={LEFT - 8} y={yOf(tick) + 4} text-anchor="end">
                {formatCompact(tick)}
              </text>
            </g>
          ))}
          {(['start', 'middle', 'end'] as const).map((anchor, half) => (
            <text key={anchor} x={LEFT + (half / 2) * (width - LEFT - RIGHT)} y={HEIGHT - 4} text-anchor={anchor}>
              {formatClock(start + (half / 2) * span, span)}
            </text>
          ))}
          <polygon data-tone="fetched" points={`${LEFT},${yOf(0)} ${lineOf('fetched')} ${width - RIGHT},${yOf(0)}`} />
          {picked !== null && <line class="cursor" x1={xOf(shown)} x2={xOf(shown)} y1={TOP} y2={yOf(0)} />}
          {drawn.toReversed().map((state) => (
            <g key={state} data-tone={state}>
              <polyline points={lineOf(state)} />
              <circle cx={xOf(shown)} cy={yOf(shown.counts[state])} r={3.5} />
            </g>
          ))}
        </svg>
        <input
          type="range"
          class="unseen"
          aria-label="Time shown"
          aria-valuetext={`${clock}: ${drawn.map((state) => `${shown.counts[state]} ${state}`).join(', ')}`}
          max={last}
          value={place}
          onInput={(event) => setPicked(event.currentTarget.valueAsNumber)}
          onBlur={() => setPicked(null)}
        />
      </div>
    </div>
  );
}
