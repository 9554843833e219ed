import type { Crawl } from '../../src/client/index.ts';
import type { Sites } from '../sites/sites.ts';
import type { SiteSpec } from '../sites/spec.ts';

/** One crawl, as every crawler is asked for it. */
export interface Job {
  /** Tells it from the workload's other jobs. */
  name: string;
  sites: SiteSpec;
  delayMs: number;
  /** Requests in flight to one host. */
  concurrency: number;
  limitSeconds: number;
  /** For edgecrawl: build the full-text index. */
  search?: boolean;
  /** For edgecrawl: Worker variables in place of the local runtime's. */
  vars?: Record<string, string>;
  /** For edgecrawl: makes a second round, and bills each with what the cron does once it has finished. */
  billsTwoRounds?: boolean;
  /** For edgecrawl: added to every call to a binding. Time then runs from the request that creates the crawl. */
  distanceMs?: number;
  /** For edgecrawl: a crawl for each host, all at once. */
  crawlPerHost?: boolean;
  /** For edgecrawl: the sites of another crawl, with search, which has `headStart` pages when this one begins. */
  beside?: { sites: SiteSpec; headStart: number };
}

export interface Outcome {
  /** Epoch milliseconds. Without a start, time runs from the first request that a site sees. */
  startedAt?: number;
  endedAt: number;
  /** Pages stored, or seen by a crawler that stores nothing. */
  pagesKept: number;
  peakRssMb?: number;
  cpuSeconds?: number;
  usage?: Crawl['usage'];
  /** Of both rounds together. */
  usageOfTwo?: Crawl['usage'];
}

export interface Crawler {
  name: string;
  /** It takes part only in the workloads that name it. */
  onlyIfNamed?: boolean;
  /** Installs what is missing. Throws if the crawler cannot be had. */
  prepare(): Promise<ReadyCrawler>;
}

export interface ReadyCrawler {
  version: string;
  /** `folder` is empty, and goes afterwards. */
  crawl(job: Job, sites: Sites, folder: string): Promise<Outcome>;
}
