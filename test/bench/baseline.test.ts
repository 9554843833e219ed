import { expect, test } from 'vitest';
import { compareWithBaseline } from '../../bench/baseline.ts';

const pair = (job: string, ours?: number, theirs?: number) => [
  { job, crawler: 'edgecrawl', median: ours && { seconds: ours } },
  { job, crawler: 'baseline', median: theirs && { seconds: theirs } },
];

test.each([
  ['within a tenth', [...pair('a', 11, 10), ...pair('b', 1, 2)], 'met'],
  ['slower at one job', [...pair('a', 11.1, 10), ...pair('b', 1, 2)], 'missed'],
  ['with a job that failed', [...pair('a', undefined, 10), ...pair('b', 1, 2)], 'not measured'],
])('a workload %s', (_, measurements, verdict) => {
  expect(compareWithBaseline(measurements).targets).toMatchObject([{ verdict }]);
});

test('there is no comparison without a baseline', () => {
  expect(compareWithBaseline(pair('a', 1, 1).slice(0, 1))).toBeUndefined();
});
