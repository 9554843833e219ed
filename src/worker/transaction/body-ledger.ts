// Which bytes of which packs a transaction takes into use or lets go: for pages, and for their earlier versions.

import type { StoredBody } from '../../core/crawl/messages.ts';
import type { UrlId } from '../../core/crawl/url-records.ts';
import type { Version } from '../../core/crawl/versions.ts';
import type { Statement } from '../store/database.ts';
import type { PackUse } from '../store/packs.ts';
import { forgetLinks, markSparse, savePackUse } from '../store/packs.ts';
import type { VersionRange } from '../store/versions.ts';
import { dropVersions, moveVersions, saveVersions } from '../store/versions.ts';

export class BodyLedger {
  readonly #packs = new Map<string, PackUse>();
  readonly #versions: Version[] = [];
  readonly #dropped: VersionRange[][] = [];
  readonly #moved: [from: string, to: string][] = [];
  readonly #timesDropped = new Map<string, number>();
  readonly #spoiled = new Set<string>();
  readonly #outdated = new Set<string>();

  /** Announces a new pack, whose bodies rows may then point to. */
  addPack(key: string, bytes: number, site: string, links?: string): void {
    Object.assign(this.#use(key, site), { bytes: Math.max(1, bytes), links });
  }

  move({ site, key }: UrlId, from: StoredBody | undefined, to: StoredBody | undefined): void {
    if (from) this.#use(from.pack, site).live -= from.length;
    if (!to) return;
    const use = this.#use(to.pack, site);
    use.live += to.length;
    use.pages.push(key);
  }

  /** For a body that its page is letting go. */
  keepVersion(site: string, version: Version): void {
    this.#versions.push(version);
    if (version.body) this.#use(version.body.pack, site).live += version.body.length;
  }

  moveVersion(site: string, version: Version, to: StoredBody | undefined): void {
    this.#versions.push({ ...version, body: to });
    this.move({ site, key: version.key }, version.body, to);
  }

  /** One page's ranges may overlap, so each goes in another statement. */
  dropVersions(range: VersionRange): void {
    const [key, first, last] = range;
    if (last < first) return;
    const turn = this.#timesDropped.get(key) ?? 0;
    this.#timesDropped.set(key, turn + 1);
    this.#dropped[turn] ??= [];
    this.#dropped[turn].push(range);
  }

  /** Their page has another key now. Versions that this commit drops go by the old keys. */
  moveVersions(from: string, to: string): void {
    this.#moved.push([from, to]);
  }

  /** It holds something of an erased page, and is to be rewritten however full it is. */
  spoil(pack: string): void {
    this.#spoiled.add(pack);
  }

  /** Its pack's hashes of links may lack some that this body now gives. */
  outdateLinks(body: StoredBody | undefined): void {
    if (body) this.#outdated.add(body.pack);
  }

  get rows(): number {
    const versions = this.#versions.length + 2 * this.#timesDropped.size + 3 * this.#moved.length;
    return this.#packs.size + versions + this.#spoiled.size + this.#outdated.size;
  }

  statements(crawl: string): Statement[] {
    return [
      ...savePackUse(crawl, this.#packs),
      ...saveVersions(crawl, this.#versions),
      ...this.#dropped.flatMap((ranges) => dropVersions(crawl, ranges)),
      ...moveVersions(crawl, this.#moved),
      ...markSparse(crawl, [...this.#spoiled]),
      ...forgetLinks(crawl, [...this.#outdated]),
    ];
  }

  #use(key: string, site: string): PackUse {
    const use = this.#packs.get(key) ?? { bytes: 0, live: 0, site, pages: [] };
    this.#packs.set(key, use);
    return use;
  }
}
