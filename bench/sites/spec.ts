// What the benchmark and the process that serves its sites agree on. Times are epoch milliseconds.

/** Sites that are served at once need their own range of `firstHost`, since a host is its address whatever the port. */
export type SiteSpec = { latencyMs: number; firstHost?: number; hasEtags?: boolean } & (
  | { kind: 'generated' | 'scripted'; hosts: number; pagesPerHost: number }
  | { kind: 'folder'; hosts: 1; folder: string }
);

export interface Addresses {
  origins: string[];
  /** Stands in for the rest of the web, so that a crawler that leaves its scope is seen and harms nobody. */
  outside: string;
}

export interface Content {
  /** The pages that links lead to on each host. The first is the seed. */
  paths: string[];
  body(host: number, path: string): Buffer | undefined;
  /** A script or its data. */
  resource?(path: string): { type: string; body: Buffer } | undefined;
  /** For sites whose text is not in their bodies: whether a crawler has found all of it. */
  isTextOf?(path: string, found: string): boolean;
}

export interface Traffic {
  firstRequestAt: number | null;
  /** With robots.txt, sitemap probes, broken links and repeats. */
  requests: number;
  /** Distinct pages that were served. */
  pages: number;
  /** Answers of 304. */
  notModified: number;
  outsideRequests: number;
  /** From the end of a response to that host's next request; 0 if requests overlapped. */
  leastGapMs: number | null;
  /** The most connections that one host had open at once. */
  peakConnections: number;
}

export type SiteMessage =
  | { type: 'listening'; addresses: Addresses }
  | { type: 'cannot-listen'; cause: string }
  | { type: 'all-served' }
  | { type: 'traffic'; traffic: Traffic };
