import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { compare } from '../../bench/replay/compare.ts';
import { DAY, pageSeconds, readHistory } from '../../bench/replay/history.ts';
import { adaptiveEvery, fixedWait, nutch } from '../../bench/replay/policies.ts';
import { replay } from '../../bench/replay/replay.ts';
import { syntheticHistory } from '../../bench/replay/synthetic.ts';
import { boundsOf, changesPerDay, newPlan, planVisit } from '../../src/core/freshness/adaptive.ts';
import { leavePlan } from '../../src/core/freshness/budget.ts';
import { conformanceRows, conformanceTitle, hasConformance } from '../support/conformance.ts';

/** One page visited whenever it is due: the seconds planned after each visit, and its last state. */
function visitAlone(outcomes, settings) {
  const plan = newPlan();
  let visits = planVisit(plan, undefined, { at: 0, changed: null }, settings);
  const gaps = [visits.dueAt / 1000];
  for (const changed of outcomes) {
    const at = visits.dueAt;
    visits = planVisit(plan, visits, { at, changed }, settings);
    gaps.push((visits.dueAt - at) / 1000);
  }
  return { gaps, visits };
}
const times = (count, value) => Array(count).fill(value);

describe('with no budget', () => {
  const settings = { minSeconds: 60, maxSeconds: 600 };

  it('starts at the shortest interval, and stays near it while the page changes', () => {
    const { gaps } = visitAlone(times(50, true), settings);
    expect(gaps[0]).toBe(60);
    expect(Math.max(...gaps)).toBeLessThan(90);
  });

  it('slows to the longest interval while it does not, and speeds up when it does again', () => {
    const { gaps } = visitAlone([...times(40, false), ...times(5, true)], settings);
    expect(gaps[40]).toBe(600);
    expect(gaps.at(-1)).toBeLessThan(300);
  });

  it('backs off from failures, and learns no rate from them', () => {
    const { gaps, visits } = visitAlone(times(5, null), settings);
    expect(gaps).toEqual([60, 60, 120, 240, 480, 600]);
    expect(changesPerDay(visits)).toBeNull();
  });

  it('shows the rate that was seen', () => {
    const hourly = { minSeconds: 3600, maxSeconds: 3600 };
    const daily = Array.from({ length: 240 }, (_, hour) => hour % 24 === 23);
    expect(Math.abs(changesPerDay(visitAlone(daily, hourly).visits) - 1)).toBeLessThan(0.1);
    expect(changesPerDay(visitAlone([false], hourly).visits)).toBe(0);
  });
});

it('queues first revisits for the budget', () => {
  const plan = newPlan();
  const join = () => planVisit(plan, undefined, { at: 0, changed: null }, { fetchesPerDay: 100 }).dueAt;
  const due = Array.from({ length: 1000 }, join);
  expect(due.filter((at) => at < DAY * 1000)).toHaveLength(100);
});

it('keeps to the bounds and to sums that JSON holds, whatever the visits and the clock', async () => {
  const optional = (arbitrary) => fc.option(arbitrary, { nil: undefined });
  const anySettings = fc.record({
    minSeconds: optional(fc.integer({ min: 1, max: DAY })),
    maxSeconds: optional(fc.integer({ min: DAY, max: 365 * DAY })),
    fetchesPerDay: optional(fc.constantFrom(0.001, 1, 50, 1e9)),
  });
  const step = fc.record({
    page: fc.nat(4),
    elapsed: fc.constantFrom(-5000, 0, 1, 60_000, DAY * 1000, 400 * DAY * 1000),
    changed: fc.constantFrom(true, false, null),
    settings: anySettings,
  });
  const property = fc.property(fc.array(step, { maxLength: 80, size: 'max' }), (steps) => {
    const plan = newPlan();
    const states = new Map();
    let at = 1e12;
    for (const { page, elapsed, changed, settings } of steps) {
      at += elapsed;
      const visits = planVisit(plan, states.get(page), { at, changed }, settings);
      const { min, max } = boundsOf(settings);
      expect(visits.dueAt - at).toBeGreaterThanOrEqual(min * 1000);
      expect(visits.dueAt - at).toBeLessThanOrEqual(max * 1000);
      states.set(page, visits);
    }
    expect(JSON.stringify([plan, ...states.values()])).not.toContain('null');
    for (const visits of states.values()) leavePlan(plan, visits);
    expect(plan).toMatchObject({ pages: 0, newcomers: 0, weighted: 0, weight: 0 });
  });
  await fc.assert(property, { seed: 5, numRuns: 100 });
});

it.each([
  ['Poisson, spread rates', 0.7],
  ['Poisson, one rate', 1.05],
  ['Bursty', 0.65],
  ['Rates switch every 250 days', 0.75],
])('spends its budget, and starves no page: %s', (name, most) => {
  const history = syntheticHistory(name);
  const { fetches, meanWait, longestGap } = adaptiveEvery(history, 7 * DAY);
  expect(fetches / (pageSeconds(history) / (7 * DAY))).toBeCloseTo(1, 1);
  expect(meanWait / fixedWait(history, fetches)).toBeLessThan(most);
  expect(Math.round(longestGap)).toBeLessThanOrEqual(30 * DAY);
});

describe.skipIf(!hasConformance)(conformanceTitle("Open Terms Archive's history"), () => {
  it("waits at most 0.6 of a fixed interval's time, and less than Nutch", () => {
    const pages = conformanceRows('change-history.jsonl').map(({ versions }) => versions);
    const { ofFixedNearby, ofNutch } = compare({ pages, end: Math.max(...pages.flat()) });
    expect(Math.max(...ofFixedNearby)).toBeLessThan(0.6);
    expect(ofNutch).toBeLessThan(1);
  });
});

describe('the replay', () => {
  it('counts revisits and waits, also of a change unseen at the end', () => {
    const pages = [
      [0, 4, 8, 23],
      [5, 15],
    ];
    const outcome = replay({ pages, end: 25 }, (_page, at) => at + 10);
    expect(outcome).toEqual({ fetches: 4, meanWait: 15 / 4, meanWaitByPage: 2.5, longestGap: 10 });
  });

  it("follows Nutch's schedule", () => {
    const policy = nutch();
    expect([null, false, true].map((changed) => (policy(0, 0, changed) / DAY).toFixed(1))).toEqual([
      '30.0',
      '42.0',
      '33.6',
    ]);
  });

  it('reads a file of change times, and names a line that it cannot use', () => {
    const folder = mkdtempSync(join(tmpdir(), 'edgecrawl-history-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const read = (text) => {
      writeFileSync(join(folder, 'history.jsonl'), text);
      return readHistory(join(folder, 'history.jsonl'));
    };
    expect(read('\uFEFF{"versions":[9,1]}\r\n\r\n')).toEqual({ pages: [[1, 9]], end: 9 });
    expect(() => read('{"versions":[1,2]}\n{"versions":[1700000000000]}')).toThrow(/Line 2 .*Unix seconds/);
  });
});
