import { describeRefusal, type Installation, installationAt, kindOf } from '../traps/apps.ts';
import type { Rule } from '../traps/presets/schema.ts';
import { dedupeKey } from '../url/key.ts';
import { hostnameOf } from '../url/parts.ts';
import { compilePatterns, firstMatching } from '../url/patterns.ts';
import { isPrivateHost } from '../url/private-address.ts';
import type { Roots } from '../url/scope.ts';
import { compileLinkRules } from './link-rules.ts';
import type { Options } from './options.ts';
import { appsOf, type CrawlRecord } from './records.ts';
import type { Refusal } from './states.ts';

type Learned = Pick<CrawlRecord, 'apps' | 'trusted' | 'linkRules'>;

/** What a crawl's options and presets say of a URL. Admission, dispatch, /explain and /check all ask here. */
export class UrlRules {
  readonly #options: Options;
  readonly #patterns: (url: string) => string | null;
  readonly #isPrivate = new Map<string, boolean>();

  readonly #learned: Learned;
  readonly #trusted: (url: string) => string | null;

  constructor(options: Options, learned: Learned = { apps: [], trusted: [] }) {
    this.#options = options;
    this.#learned = learned;
    this.#trusted = firstMatching(learned.trusted);
    const byGlobs = compilePatterns(options.include, options.exclude);
    const byRules = learned.linkRules && compileLinkRules(learned.linkRules);
    this.#patterns = byRules ? (url) => byGlobs(url) ?? byRules(url) : byGlobs;
  }

  /** Refusals that need no row. */
  refuseLink(url: string, roots: Roots): Refusal | null {
    if (!roots.covers(url)) {
      return { reason: 'out-of-scope', detail: `It lies outside the seeds' scope, which is "${this.#options.scope}".` };
    }
    return this.refuseAddress(url, roots) ?? this.refusePattern(url) ?? this.refusePreset(url);
  }

  refuseAddress(url: string, roots: Roots): Refusal | null {
    if (this.#options.allowPrivate) return null;
    const hostname = hostnameOf(url);
    let isPrivate = this.#isPrivate.get(hostname);
    if (isPrivate === undefined) {
      isPrivate = isPrivateHost(hostname);
      this.#isPrivate.set(hostname, isPrivate);
    }
    if (!isPrivate || roots.namesHost(url)) return null;
    return {
      reason: 'private-address',
      detail: `${hostname} is a private address that no seed names, and allowPrivate is off.`,
    };
  }

  refuseResolved(url: string, addresses: string[], roots: Roots): Refusal | null {
    const address = this.#options.allowPrivate || roots.namesHost(url) ? undefined : addresses.find(isPrivateHost);
    if (address === undefined) return null;
    const detail = `${hostnameOf(url)} resolves to ${address}, a private address. No seed names it, and allowPrivate is off.`;
    return { reason: 'private-address', detail };
  }

  refusePattern(url: string): Refusal | null {
    const detail = this.#patterns(url);
    return detail === null ? null : { reason: 'excluded', detail };
  }

  /** It matches an `include` pattern that an edit added. */
  isTrusted(url: string): boolean {
    return this.#trusted(url) !== null;
  }

  /** What the preset of its application takes it for. */
  kindOf(url: string): Rule['is'] | undefined {
    const installation = this.#installationAt(url);
    return installation && kindOf(installation, dedupeKey(url, { ...this.#options.dedupe, ignoreScheme: false }));
  }

  refusePreset(url: string): Refusal | null {
    if (this.kindOf(url) !== 'skip' || this.isTrusted(url)) return null;
    return { reason: 'trap', detail: describeRefusal(this.#installationAt(url) as Installation) };
  }

  #installationAt(url: string): Installation | undefined {
    const { apps } = this.#learned;
    return apps.length > 0 ? installationAt(appsOf({ apps, options: this.#options }), url) : undefined;
  }

  refuseDepth(depth: number): Refusal | null {
    const maxDepth = this.#learned.linkRules?.onlyLists ? 0 : this.#options.maxDepth;
    if (maxDepth === null || depth <= maxDepth) return null;
    return { reason: 'depth-limit', detail: `It is ${depth} links from a seed, and maxDepth is ${maxDepth}.` };
  }
}
