import type { Job } from '../crawlers/crawler.ts';
import { measure, medianFor, type Settings } from '../measure.ts';
import { figure, ratio, target } from '../report.ts';
import type { SiteSpec } from '../sites/spec.ts';
import { generatedSites, type Workload } from './workload.ts';

const FAR_MS = 20;
const VERY_FAR_MS = 80;
const UNPACED = { delayMs: 0, concurrency: 1, limitSeconds: 900 };

/** The second job may take `most` times as long as the first. */
interface Pair {
  title: string;
  most: number;
  jobs: [Job, Job];
}

const wholeSites = (hosts: number, pagesPerHost: number): SiteSpec => ({
  kind: 'generated',
  hosts,
  pagesPerHost,
  latencyMs: 0,
});

function nearAndFar(name: string, most: number, facts: Pick<Job, 'sites' | 'search'>): Pair {
  const job = { ...UNPACED, ...facts, crawlPerHost: true };
  return {
    title: `${name}, near and ${FAR_MS} ms away`,
    most,
    jobs: [
      { ...job, name: `${name}, near`, distanceMs: 0 },
      { ...job, name: `${name}, far`, distanceMs: FAR_MS },
    ],
  };
}

function aloneAndBeside(settings: Settings): Pair {
  const job = { ...UNPACED, sites: generatedSites(1, 30, 0, settings), distanceMs: VERY_FAR_MS };
  // It keeps its size, since it must outlast the small one, and is cancelled then.
  const beside = { sites: { ...wholeSites(60, 200), firstHost: 1 }, headStart: Math.ceil(1000 * settings.size) };
  return {
    title: `one small crawl, alone and beside a large one, ${VERY_FAR_MS} ms away`,
    most: 4,
    jobs: [
      { ...job, name: 'one small crawl, alone' },
      { ...job, name: 'one small crawl, beside a large one', beside },
    ],
  };
}

export const distant: Workload = {
  name: 'distant',
  summary: '200 crawls of 3 pages, 20 of 100 with search, and 30 pages beside 12,000, with every binding call delayed',
  async run(settings) {
    const pairs = [
      nearAndFar('small crawls', 2, { sites: wholeSites(Math.ceil(200 * settings.size), 3) }),
      nearAndFar('crawls with search', 1.5, { sites: generatedSites(20, 100, 0, settings), search: true }),
      aloneAndBeside(settings),
    ];
    const measurements = await measure(
      pairs.flatMap(({ jobs }) => jobs),
      settings,
      ['edgecrawl'],
    );
    const secondsOf = (crawler: string, { jobs }: Pair): (number | undefined)[] => {
      const [first, second] = jobs.map(({ name }) => medianFor(measurements, crawler, name)?.seconds);
      return [first, second, ratio(second, first)];
    };
    const rows = [...new Set(measurements.map(({ crawler }) => crawler))].flatMap((crawler) =>
      pairs.map((pair) => [`${crawler}: ${pair.title}`, ...secondsOf(crawler, pair).map((each) => figure(each, 2))]),
    );
    return {
      table: [['Jobs', 'Seconds, first', 'Seconds, second', 'Second / first'], ...rows],
      targets: pairs.map((pair) =>
        target(`at most ${pair.most} x for ${pair.title}`, secondsOf('edgecrawl', pair)[2], {
          most: pair.most,
          unit: ' x',
        }),
      ),
      measurements,
    };
  },
};
