// What one crawl has learned of one site: which families of URLs have stopped yielding new content.
import { isNovel, type PageText } from './novelty.ts';
import { RecentMap } from './recent-map.ts';
import { type SavedFilter, SeenFilter } from './seen-filter.ts';
import { folderShapeOf, shapeOf } from './shape.ts';
import { isCombination, repeatsItself, stemOf } from './url-traits.ts';
import { type SavedViews, Views } from './views.ts';

/** Barren pages in a row that close a family. One that has recovered from a long run gets twice that run. */
const PATIENCE = 32;
const LONGEST_PATIENCE = 400;
/** So many of a run must have been found on barren pages: a row of bare index pages may still lead somewhere. */
const LEAST_STRAYS = 4;
/** Closes a shape of combinations once all the shapes on its path have run dry. */
const SHORT_RUN = 4;
/** Shapes not met before that a closed family still tries. */
const TRIALS = 8;
/** Copies that show that a part of a URL is a session id. */
const SESSION_COPIES = 6;
const FAMILIES_KEPT = 300;

interface Yield {
  fruitful: number;
  barren: number;
  /** Barren pages since the last that was not, how many of them were strays, and how many were trials. */
  run: number;
  strays: number;
  trials: number;
  longestRecovered: number;
  /** Of a shape whose URLs hold tokens: how many stems it has, and how second visits to one have turned out. */
  stems?: { distinct: number; copies: number; different: number };
}

export interface SavedLessons {
  seen: SavedFilter;
  families: [name: string, Yield][];
  /** Absent in version 1. */
  views?: SavedViews;
}

/** A URL by its dedup key. `strayFrom` is the shape of its referrer, if only barren pages link to it. */
export interface Lead {
  key: string;
  strayFrom?: string;
}

/** The shape itself, then the wider families that it belongs to. */
function familiesOf(shape: string): string[] {
  const query = shape.indexOf('?');
  const wider = query < 0 ? [folderShapeOf(shape)] : [`${shape.slice(0, query)}?**`, folderShapeOf(shape)];
  return [shape, ...wider];
}

const hasRunDry = ({ run, longestRecovered }: Yield): boolean =>
  run >= Math.min(Math.max(PATIENCE, 2 * longestRecovered), LONGEST_PATIENCE);

const evidenceOf = (name: string, { run, fruitful, barren }: Yield): string =>
  `The last ${run} pages of ${name} had no new main content; ${fruitful} of all ${fruitful + barren} had any.`;

export class Lessons {
  readonly #seen: SeenFilter;
  readonly #families: RecentMap<Yield>;
  readonly views: Views;

  constructor(saved?: SavedLessons) {
    this.#seen = new SeenFilter(saved?.seen);
    this.#families = new RecentMap(FAMILIES_KEPT, saved?.families);
    this.views = new Views(this.#seen, saved?.views);
  }

  /** Answers whether the page is barren. */
  learn({ key, strayFrom }: Lead, page: PageText): boolean {
    const isBarren = !isNovel(this.#seen, page);
    const names = familiesOf(shapeOf(key));
    const isTrial = !this.#families.has(names[0] as string);
    for (const name of names) {
      const family = this.#use(name);
      if (!isBarren) {
        family.fruitful++;
        recover(family);
        continue;
      }
      if (isTrial && hasRunDry(family)) family.trials++;
      family.barren++;
      family.run++;
      if (strayFrom !== undefined) family.strays++;
    }
    this.#noteStem(key, this.#use(names[0] as string), isBarren);
    // A list with no text of its own earns its keep by where it leads.
    if (!isBarren && page.blocks && strayFrom !== undefined)
      for (const name of familiesOf(strayFrom)) recover(this.#use(name));
    return isBarren;
  }

  /** The evidence that a URL is in a trap, or null if it should be fetched. */
  judge({ key, strayFrom }: Lead): string | null {
    const [shape = '', ...wider] = familiesOf(shapeOf(key));
    const own = this.#families.get(shape);
    if (own?.stems && own.stems.distinct > 1 && own.stems.different === 0 && own.stems.copies >= SESSION_COPIES) {
      const stem = stemOf(key);
      if (stem !== null && this.#seen.hasFirmly(`stem ${stem}`))
        return `The shape ${shape} holds a session id: ${own.stems.copies} pages that differed only in it had nothing new, and ${stem} has been fetched.`;
    }
    if (strayFrom === undefined) return own && isCombination(key) ? this.#judgeCombination(shape, own, wider) : null;

    for (const name of [shape, ...wider]) {
      const family = this.#families.get(name);
      if (!family || !hasRunDry(family) || family.strays < LEAST_STRAYS) continue;
      const isYielding = own !== undefined && own.fruitful > own.barren && own.run < SHORT_RUN;
      if (isYielding || (!own && family.trials < TRIALS && !repeatsItself(key))) return null;
      return `Its shape is ${shape}, and only pages with nothing new link to it. ${evidenceOf(name, family)}`;
    }
    return null;
  }

  toSaved(): SavedLessons {
    return { seen: this.#seen.toSaved(), families: [...this.#families], views: this.views.toSaved() };
  }

  /** Pages with new content have only so many links. Of those, only combinations are ever worth refusing. */
  #judgeCombination(shape: string, own: Yield, [path = '']: string[]): string | null {
    const siblings = this.#families.get(path);
    if (own.barren < own.fruitful) return null;
    if (hasRunDry(own)) return evidenceOf(`the shape ${shape}`, own);
    return own.run >= SHORT_RUN && siblings && hasRunDry(siblings)
      ? `Its shape is ${shape}. ${evidenceOf(path, siblings)}`
      : null;
  }

  #noteStem(key: string, shape: Yield, isBarren: boolean): void {
    const stem = stemOf(key);
    if (stem === null) return;
    shape.stems ??= { distinct: 0, copies: 0, different: 0 };
    const isRepeat = !this.#seen.addFirmly(`stem ${stem}`);
    shape.stems[isRepeat ? (isBarren ? 'copies' : 'different') : 'distinct']++;
  }

  #use(name: string): Yield {
    return this.#families.use(name, () => ({
      fruitful: 0,
      barren: 0,
      run: 0,
      strays: 0,
      trials: 0,
      longestRecovered: 0,
    }));
  }
}

function recover(family: Yield): void {
  family.longestRecovered = Math.max(family.longestRecovered, family.run);
  Object.assign(family, { run: 0, strays: 0, trials: 0 });
}
