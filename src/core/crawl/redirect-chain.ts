// It is stored and travels with a URL, so add fields; never change one.

/** The redirects that led to a URL. */
export interface RedirectChain {
  /** A short hash of each URL requested on the way. */
  hops: string[];
  /** How many hops had been made when a cookie was last set. */
  cookieAt?: number;
  /** Cookies that were set on the way. They go to the later hops, on any host that they are meant for. */
  cookies?: { from: string; header: string; choice?: 'echoed' | 'named' }[];
  /** It has come back to a URL that it had left, so its cookies are the way in. */
  isGate?: true;
}
