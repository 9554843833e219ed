// Times crawls, checks that they were whole, and takes medians.
import type { Crawler, Job, Outcome, ReadyCrawler } from './crawlers/crawler.ts';
import { messageOf, Unavailable, withScratchFolder } from './machine.ts';
import { withSites } from './sites/sites.ts';
import type { Traffic } from './sites/spec.ts';

export interface Settings {
  crawlers: Crawler[];
  /** Another checkout of edgecrawl. */
  baseline?: Crawler;
  repeat: number;
  /** The share of each generated host's pages to crawl. */
  size: number;
}

export interface Run extends Outcome, Traffic {
  seconds: number;
  pagesPerSecond: number;
}

export interface Measurement {
  job: string;
  crawler: string;
  version?: string;
  runs: Run[];
  /** The run of median speed; of an even number, the slower of the middle two. Absent if any run failed. */
  median?: Run;
  unavailable?: string;
  failure?: string;
}

interface Entrant {
  job: Job;
  result: Measurement;
  ready?: ReadyCrawler;
}

async function entrantsOf(jobs: Job[], crawlers: Crawler[]): Promise<Entrant[]> {
  const prepared: { crawler: string; ready?: ReadyCrawler; unavailable?: string }[] = [];
  for (const { name: crawler, prepare } of crawlers) {
    try {
      prepared.push({ crawler, ready: await prepare() });
    } catch (error) {
      prepared.push({ crawler, unavailable: messageOf(error) });
    }
  }
  return jobs.flatMap((job) =>
    prepared.map(({ ready, ...rest }) => ({
      job,
      ready,
      result: { job: job.name, ...rest, version: ready?.version, runs: [] },
    })),
  );
}

/**
 * Jobs and crawlers take turns, so that a slow spell of the machine does not fall on one of them.
 * `names` are the crawlers that suit the jobs. The baseline runs straight after edgecrawl, wherever that does.
 */
export async function measure(jobs: Job[], settings: Settings, names?: string[]): Promise<Measurement[]> {
  const { baseline, repeat } = settings;
  const crawlers = settings.crawlers
    .filter(({ name, onlyIfNamed }) => names?.includes(name) ?? !onlyIfNamed)
    .flatMap((crawler) => (baseline && crawler.name === 'edgecrawl' ? [crawler, baseline] : [crawler]));
  const entrants = await entrantsOf(jobs, crawlers);
  for (let turn = 1; turn <= repeat; turn++) {
    for (const { job, result, ready } of entrants) {
      if (!ready || result.failure) continue;
      try {
        const run = await runOnce(ready, job);
        result.runs.push(run);
        console.error(
          `  ${result.crawler}, ${job.name}, run ${turn} of ${repeat}: ${run.pages} pages in ${run.seconds} s`,
        );
      } catch (error) {
        if (error instanceof Unavailable) throw error;
        result.failure = messageOf(error);
      }
    }
  }
  return entrants.map(({ result }) => ({ ...result, median: result.failure ? undefined : medianOf(result.runs) }));
}

/** Of the job, or of the only one. */
export function medianFor(measurements: Measurement[], crawler: string, job?: string): Run | undefined {
  return measurements.find((each) => each.crawler === crawler && each.job === (job ?? each.job))?.median;
}

function medianOf(runs: Run[]): Run | undefined {
  return runs.toSorted((a, b) => a.pagesPerSecond - b.pagesPerSecond)[Math.floor((runs.length - 1) / 2)];
}

function runOnce(crawler: ReadyCrawler, job: Job): Promise<Run> {
  return withSites(job.sites, async (sites) => {
    const outcome = await withScratchFolder((folder) => crawler.crawl(job, sites, folder));
    const traffic = await sites.traffic();
    const { pages, outsideRequests, firstRequestAt } = traffic;
    if (outsideRequests > 0) throw new Error(`made ${outsideRequests} requests outside the sites`);
    if (firstRequestAt === null || pages < sites.pageCount) throw new Error(`got ${pages} of ${sites.pageCount} pages`);
    if (outcome.pagesKept < pages) throw new Error(`kept ${outcome.pagesKept} of ${pages} pages`);
    const seconds = (outcome.endedAt - (outcome.startedAt ?? firstRequestAt)) / 1000;
    return { ...outcome, ...traffic, seconds, pagesPerSecond: pages / seconds };
  });
}
