// Where on a site rendering adds nothing, learned by URL shape.

import type { Signs } from '../html/shell.ts';
import { RecentMap } from '../traps/recent-map.ts';

const MAX_LESSONS = 100;
/** Renders in a row that must add nothing: in a shape, and for a sign that has never been borne out anywhere on the site. */
const IN_VAIN = { doubtful: 2, shell: 5, site: 3 };
/** One page in this many is rendered even so. */
const PROBE_EVERY = 50;

interface Lesson {
  gains: number;
  inVain: number;
  passedOver: number;
}

export type SavedRenderLessons = [string, Lesson][];

export class RenderLessons {
  readonly #lessons: RecentMap<Lesson>;

  constructor(saved?: SavedRenderLessons) {
    this.#lessons = new RecentMap(MAX_LESSONS, saved);
  }

  /** Asked once for each page. */
  isWorthRendering(shape: string, signs: Signs): boolean {
    const [own, site] = this.#about(shape, signs);
    if (own.gains > 0) return true;
    const isFutile =
      own.inVain >= IN_VAIN[signs.is] || (signs.is === 'doubtful' && site.gains === 0 && site.inVain >= IN_VAIN.site);
    return !isFutile || ++site.passedOver % PROBE_EVERY === 0;
  }

  learn(shape: string, signs: Signs, hasGained: boolean): void {
    for (const lesson of this.#about(shape, signs)) lesson[hasGained ? 'gains' : 'inVain']++;
  }

  toSaved(): SavedRenderLessons | undefined {
    return this.#lessons.size > 0 ? [...this.#lessons] : undefined;
  }

  #about(shape: string, { is, sign }: Signs): [own: Lesson, site: Lesson] {
    const about = (where: string): Lesson =>
      this.#lessons.use(`${is} ${sign} ${where}`, () => ({ gains: 0, inVain: 0, passedOver: 0 }));
    return [about(shape), about('')];
  }
}
