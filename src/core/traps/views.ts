// What one crawl has learned of one site's views and lists: families of URLs that are sampled, and then closed.
import { originOf, pathOf } from '../url/parts.ts';
import {
  asKey,
  coarserListsOf,
  isNamedLikeList,
  isPaged,
  type Marker,
  markersOf,
  namesInPath,
  namesOf,
  namespaceOf,
  segmentsOf,
  subjectsNaming,
} from './markers.ts';
import { hasTextOfItsOwn, isList, isListLike, type PageText } from './novelty.ts';
import { RecentMap } from './recent-map.ts';
import type { SeenFilter } from './seen-filter.ts';
import { shapeOf } from './shape.ts';
import { tabsOf, versionsLinkedFrom } from './wiki-links.ts';

/** Why a page is fetched but not indexed. */
export type Role = 'view' | 'list';
type Evidence = Role | 'noindex' | 'canonical' | 'refused';

/** Samples in a row that close a family. */
const SAMPLES = { view: 3, refused: 3, noindex: 6, canonical: 6, list: 32, refinement: 12 };
/** Unless its URLs are about known pages, a closed family still tries one in so many, and fewer as it goes on. */
const PROBE_GAP = 5;
const PROBE_SHARE = 8;
const FAMILIES_KEPT = 300;
const LINKS_LOOKED_AT = 1000;
/** Wiki pages that must have a tab before its family is taken for views, and those after which no more are read. */
const TABBED = { least: 2, most: 50 };
const VERSION: Marker = { strength: 'view', family: 'those that a history links to', isForm: false, subjects: [] };

const WORDING: Record<Evidence, string> = {
  view: 'were other views of a page, such as its history or its print version',
  refused: 'were refused, or redirected',
  noindex: 'were noindex',
  canonical: 'named another page as canonical',
  list: 'were lists',
};

interface Family {
  /** Pages worth indexing, and samples since the last of those or the last that led to a new page. */
  pages: number;
  run: number;
  evidence?: Evidence;
  example?: string;
  /** It has led to a family with pages worth indexing. */
  feeds?: true;
  /** Wiki pages that have it as a tab. */
  tabs?: number;
  /** URLs refused since it closed, and that count at the last probe. */
  refused?: number;
  probedAt?: number;
  /** A URL is judged again each time that it waits, and a probe must stay one. */
  probe?: string;
}

export interface SavedViews {
  families: [name: string, Family][];
  pages: number;
  tabbed?: number;
}

/** A URL's one family. `marker` is set if it may be a view, and `isAboutKnown` if it mentions a page that is known. */
interface Place {
  name: string;
  marker?: Marker;
  isAboutKnown: boolean;
  /** It adds a filter to a filtered list that is known. */
  isRefinement?: true;
}

export interface Sample extends PageText {
  key: string;
  isNoindex: boolean;
  /** The key of its canonical URL, if that is another. */
  canonical?: string;
  links: string[];
  /** The keys of the links that the crawl has not met before. */
  newLinks: () => string[];
}

export interface Finding {
  role?: Role;
  /** Its family was closed by mistake, so what was refused is to be judged again. */
  reopens?: true;
}

export class Views {
  readonly #seen: SeenFilter;
  readonly #families: RecentMap<Family>;
  #pages: number;
  #tabbed: number;
  /** On most sites nothing ever counts against a family, and no URL need be placed to be judged. */
  #hasEvidence: boolean;

  constructor(seen: SeenFilter, saved?: SavedViews) {
    this.#seen = seen;
    this.#families = new RecentMap(FAMILIES_KEPT, saved?.families);
    this.#pages = saved?.pages ?? 0;
    this.#tabbed = saved?.tabbed ?? 0;
    this.#hasEvidence = this.#families.values().some(({ evidence }) => evidence !== undefined);
  }

  /** For a page's first fetch, before its text is noted as seen. */
  learn(sample: Sample): Finding {
    const place = this.#placeOf(sample.key);
    const role = this.#roleOf(sample, place);
    const evidence = role ?? (sample.isNoindex ? 'noindex' : this.#yieldsToCanonical(sample) ? 'canonical' : undefined);
    this.notePage(sample, evidence === undefined);
    if (!evidence) return { reopens: this.#notePageIn(place, sample.key) };
    const family = this.#noteSample(place, evidence, sample.key);
    // An old revision or a diff leads only to more of its kind, but backlinks may be the only way to a page.
    if (this.#noteVersions(sample, place) && !/link/i.test(place.name)) return { role };
    return {
      role,
      reopens: this.#leadsOn(family, sample.key, sample.newLinks())
        ? this.#reopen(family, sample.key, place)
        : undefined,
    };
  }

  /** For a page of an earlier round that has changed. Its own text has been seen, so that makes no page a view or a list. */
  learnAgain(sample: Sample, was: { role?: Role; noindex?: true }): Finding {
    if (was.role === 'view') {
      this.#noteVersions(sample, this.#placeOf(sample.key));
      return { role: 'view' };
    }
    if (isList(sample) || (was.role && !hasTextOfItsOwn(this.#seen, sample))) return { role: 'list' };
    if (sample.isNoindex || !(was.role || was.noindex)) return {};
    return { reopens: this.#notePageIn(this.#placeOf(sample.key), sample.key) };
  }

  /** A view that needs a login says so by a refusal, or by a redirect to a page that is known. Answers whether it was one. */
  learnRefusal(key: string, target?: string): boolean {
    const place = this.#placeOf(key);
    if (!place.marker) return false;
    const family = this.#noteSample(place, 'refused', key);
    if (target && this.#leadsOn(family, key, [target])) family.run = 0;
    return true;
  }

  /** The site's own sitemap lists it. */
  vouchFor(key: string): void {
    if (markersOf(key).length > 0) this.#seen.addFirmly(`listed ${key}`);
    const { name, marker } = this.#placeOf(key);
    if (!marker) this.#use(name).pages ||= 1;
  }

  /** Makes a page known, so that its views can be told. */
  notePage({ key, links }: Sample, isNamed: boolean): void {
    this.#seen.addFirmly(asKey(key));
    if (!isNamed) return;
    this.#pages++;
    for (const name of subjectsNaming(key).slice(1)) this.#seen.addFirmly(name);
    const tabs = this.#tabbed < TABBED.most ? tabsOf(key, links.slice(0, LINKS_LOOKED_AT)) : [];
    if (tabs.length > 0) this.#tabbed++;
    for (const family of tabs.map((name) => this.#use(name))) family.tabs = (family.tabs ?? 0) + 1;
  }

  /** The evidence that a URL's family is closed, or null if it should be fetched. */
  judge(key: string, obeysNoindex = true): string | null {
    if (!this.#hasEvidence) return null;
    const place = this.#placeOf(key);
    const family = this.#families.get(place.name);
    if (!family?.evidence || !this.#isClosed(family, key, place)) return null;
    if ((family.evidence === 'noindex' && !obeysNoindex) || family.probe === key) return null;
    family.refused = (family.refused ?? 0) + 1;
    const gap = Math.max(PROBE_GAP, family.refused / PROBE_SHARE);
    if (!place.isAboutKnown && family.refused - (family.probedAt ?? 0) >= gap) {
      family.probedAt = family.refused;
      family.probe = key;
      return null;
    }
    return `The last ${family.run} URLs like ${place.name} ${WORDING[family.evidence]}, and led to no new page. One was ${family.example}.`;
  }

  toSaved(): SavedViews {
    return { families: [...this.#families], pages: this.#pages, tabbed: this.#tabbed };
  }

  #isKnown(subjects: string[]): boolean {
    return subjects.some((subject) => this.#seen.hasFirmly(subject));
  }

  #use(name: string): Family {
    return this.#families.use(name, () => ({ pages: 0, run: 0 }));
  }

  #markerOf(key: string): Marker | undefined {
    const markers = markersOf(key);
    if (markers[0]?.strength === 'tool') return markers[0];
    if (markers.length > 0 && this.#seen.hasFirmly(`listed ${key}`)) return undefined;
    const known = markers.filter(({ subjects }) => this.#isKnown(subjects));
    const tab = known.find(({ family }) => (this.#families.get(family)?.tabs ?? 0) >= TABBED.least);
    if (tab) return { ...tab, strength: 'view' };
    return known[0]?.strength !== 'view' && this.#seen.hasFirmly(`version ${key}`) ? VERSION : known[0];
  }

  #placeOf(key: string): Place {
    const marker = this.#markerOf(key);
    if (marker) return { name: marker.family, marker, isAboutKnown: true };
    if (isNamedLikeList(key) && this.#isKnown(coarserListsOf(key)))
      return { name: `${shapeOf(key).split('?')[0]}?**`, isAboutKnown: false, isRefinement: true };
    const namespace = namespaceOf(key);
    const segments = segmentsOf(key);
    if (namespace) return { name: `${namespace}*`, isAboutKnown: this.#isKnown(namesInPath(segments)) };
    const leaf = segments.at(-1) ?? '';
    const isTail = segments.length > 2 && /^[a-z_-]{2,24}$/i.test(leaf) && !key.includes('?');
    // A word after a page's own path is judged with the same word after other pages, and not with that page's subpages.
    if (isTail && this.#isKnown([asKey(`${originOf(key)}/${segments.slice(0, -1).join('/')}`)]))
      return { name: `/${segments[0]}/**/${leaf}`, isAboutKnown: true };
    const [bare = key, query] = key.split('?', 2);
    // In the shape of a URL with a query, a page's name may pass for a fixed word.
    const isOnPage = query !== undefined && segments.length > 1 && this.#isKnown([asKey(bare)]);
    return { name: isOnPage ? `${shapeOf(bare)}?${shapeOf(key).split('?')[1]}` : shapeOf(key), isAboutKnown: false };
  }

  #roleOf(sample: Sample, { marker, isRefinement }: Place): Role | undefined {
    if (marker && marker.strength !== 'word') return 'view';
    if (marker && (sample.blocks ? isListLike(sample) || !hasTextOfItsOwn(this.#seen, sample) : marker.isForm))
      return 'view';
    if (isRefinement && !hasTextOfItsOwn(this.#seen, sample)) return 'list';
    return isList(sample) ? 'list' : undefined;
  }

  /** Many sites name one canonical for all their pages, or for all parts of one article. */
  #yieldsToCanonical(sample: Sample): boolean {
    const { key, canonical } = sample;
    if (!canonical || originOf(canonical) !== originOf(key)) return false;
    const isFirstToName = this.#seen.addFirmly(`canonical ${canonical}`);
    return (isFirstToName && !isPaged(key)) || !hasTextOfItsOwn(this.#seen, sample);
  }

  /** Answers whether it is a view whatever it shows. */
  #noteVersions({ key, newLinks }: Sample, { name, marker }: Place): boolean {
    if (!marker || marker.strength === 'word') return false;
    for (const link of versionsLinkedFrom(key, name, newLinks().slice(0, LINKS_LOOKED_AT)))
      this.#seen.addFirmly(`version ${link}`);
    return true;
  }

  #noteSample({ name }: Place, evidence: Evidence, key: string): Family {
    const family = this.#use(name);
    this.#hasEvidence = true;
    family.run++;
    family.evidence = evidence;
    family.example = key.slice(0, 200);
    return family;
  }

  #notePageIn(place: Place, key: string): true | undefined {
    // Each real subpage would have a family to itself.
    if (place.isAboutKnown && !place.marker && !this.#families.has(place.name)) return undefined;
    const family = this.#use(place.name);
    const reopens = this.#reopen(family, key, place);
    family.pages++;
    return reopens;
  }

  #reopen(family: Family, key: string, place: Place): true | undefined {
    const hasRefused = family.refused !== undefined && this.#isClosed(family, key, place);
    Object.assign(family, { run: 0, refused: undefined, probedAt: undefined });
    return hasRefused || undefined;
  }

  #isClosed({ pages, run, evidence }: Family, key: string, { marker, isRefinement }: Place): boolean {
    // A site that is noindex throughout is still crawled.
    if (!evidence || this.#pages === 0) return false;
    // A page may be called "history" among a thousand histories of pages.
    if (marker) return run >= SAMPLES.view * 4 ** pages;
    if (isRefinement) return run >= SAMPLES.refinement * 2 ** pages;
    // A list's own further pages are followed to its end.
    return pages === 0 && run >= SAMPLES[evidence] && !(evidence === 'list' && isPaged(key));
  }

  #leadsOn(family: Family, key: string, links: string[]): boolean {
    const origin = originOf(key);
    let leads = false;
    for (const link of links.slice(0, LINKS_LOOKED_AT)) {
      if (originOf(link) !== origin || this.#seen.hasFirmly(asKey(link))) continue;
      const { name, marker, isRefinement } = this.#placeOf(link);
      const target = this.#families.get(name);
      if (marker || isRefinement || target === family) continue;
      if (target?.pages) family.feeds = true;
      // Another query on the same path that nothing is known of is most likely another view.
      leads ||= target
        ? target.pages > 0 || target.feeds === true
        : pathOf(link) !== pathOf(key) || namesOf(link).join() !== namesOf(key).join();
    }
    return leads;
  }
}
