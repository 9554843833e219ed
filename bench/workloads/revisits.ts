// The method is in docs/adaptive-revisits.md.
import { basename, resolve } from 'node:path';
import { DEFAULT_MAX_SECONDS } from '../../src/core/freshness/adaptive.ts';
import { type Comparison, compare } from '../replay/compare.ts';
import { DAY, readHistory } from '../replay/history.ts';
import { SHAPE_NAMES, syntheticHistory } from '../replay/synthetic.ts';
import { figure, type Target, target } from '../report.ts';
import type { Workload } from './workload.ts';

const HEADING = [
  'History',
  'Fetches',
  'Wait, days',
  'Of fixed',
  'At 6 to 8 days',
  'By page',
  'Nutch: fetches',
  'Nutch: wait, days',
  'Of Nutch',
];

function rowOf(name: string, { weekly, ofFixed, ofFixedNearby, ofFixedByPage, nutch, ofNutch }: Comparison): string[] {
  return [
    name,
    figure(weekly.fetches),
    figure(weekly.meanWait / DAY, 2),
    figure(ofFixed, 2),
    `${figure(Math.min(...ofFixedNearby), 2)}-${figure(Math.max(...ofFixedNearby), 2)}`,
    figure(ofFixedByPage, 2),
    figure(nutch.fetches),
    figure(nutch.meanWait / DAY, 1),
    figure(ofNutch, 2),
  ];
}

function targetsOf(given: Comparison | undefined, all: Comparison[]): Target[] {
  const longestGap = Math.max(...all.map(({ weekly }) => weekly.longestGap));
  return [
    target("at most 0.6 of a fixed interval's wait, on the file in CHANGE_HISTORY", given?.ofFixed, { most: 0.6 }),
    target("no more than Nutch's wait, on every history", Math.max(...all.map(({ ofNutch }) => ofNutch)), { most: 1 }),
    target('no page left longer than maxSeconds', Math.round(longestGap) / DAY, {
      most: DEFAULT_MAX_SECONDS / DAY,
      unit: ' days',
    }),
  ];
}

export const revisits: Workload = {
  name: 'revisits',
  summary: 'adaptive revisits replayed over change histories, at one fetch a page a week',
  async run() {
    const { CHANGE_HISTORY: file, INIT_CWD: userFolder = '.' } = process.env;
    const given = file ? compare(readHistory(resolve(userFolder, file))) : undefined;
    const results = SHAPE_NAMES.map((name): [string, Comparison] => [name, compare(syntheticHistory(name))]);
    if (file && given) results.unshift([basename(file), given]);
    const comparisons = results.map(([, comparison]) => comparison);
    return {
      table: [HEADING, ...results.map(([name, comparison]) => rowOf(name, comparison))],
      targets: targetsOf(given, comparisons),
      measurements: [],
    };
  },
};
