// What a host and a renderer say to each other. Old and new code overlap during a deploy, so add fields; never change one.

export interface RenderRequest {
  crawl: string;
  /** With its route, if it is one such as `#/guide`. */
  url: string;
  /** The page as it was fetched. The browser never asks for it. */
  body: Uint8Array;
  typeHeader?: string;
  userAgent: string;
  /** For the page's own work. Time spent waiting for `Load`, and so for a host's pace, does not count. */
  timeoutMs: number;
  /** The most browser time that it may take, waits included. */
  budgetMs: number;
}

/** Something that the page asks for. Images, media, fonts, frames, beacons and sockets never get this far. */
export interface ResourceRequest {
  kind: 'script' | 'style' | 'data';
  url: string;
  method: string;
  headers: Record<string, string>;
  body?: string;
}

/** A redirect is answered as it came, and the browser asks again for its target. Null fails the request. */
export type Resource = { status: number; headers: Record<string, string>; body: Uint8Array } | null;

export type Load = (request: ResourceRequest) => Promise<Resource>;

/** A request that the renderer refused by itself, without its query. */
export interface Withheld {
  url: string;
  why: string;
}

export type RenderAnswer = { browserMs: number } & (
  | { html: string; withheld?: Withheld[] }
  /** Its script sent the reader to another page. */
  | { forwardsTo: string }
  | {
      /** `no-browser` holds for every page; `busy` is worth another try; the others are this page's own. */
      failure: 'no-browser' | 'busy' | 'timeout' | 'crashed' | 'too-large';
      /** A sentence for the user. For `no-browser` it says how to get one. */
      detail: string;
    }
);

/** A page's request, as the host that is to make it receives it. */
export interface ResourceOrder {
  request: ResourceRequest;
  /** Names the render that waits for it. */
  render: string;
  /** Its page is on the same origin or on a seed's, so it may carry what the crawl has for its origin. */
  isTrusted: boolean;
}

/** `isPassing` if another round may well get it. */
export type ResourceAnswer = { resource: NonNullable<Resource> } | { refusal: string; isPassing: boolean };
