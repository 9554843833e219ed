// Decides when a page has finished. Times are the page's own, which pass as fast as its scripts can run.
import { within } from './connection.ts';
import { GLANCE, type Glance, NEXT_FRAME } from './page-scripts.ts';
import type { Tab } from './tab.ts';

/** Every page gets this long, so a timer of two seconds is never missed. */
const FIRST_MS = 2500;
const STEP_MS = 500;
/** A page that is still nearly empty, or never stops changing, is taken as it is after 10 s. */
const STEPS = 15;
/** Less text than this may be only "Loading…". */
const LEAST_CHARACTERS = 100;
/** Real time, in case the browser draws nothing. */
const FRAME_WAIT_MS = 250;

export async function settle(tab: Tab): Promise<void> {
  await tab.passTime(FIRST_MS);
  let before = await tab.evaluate<Glance>(GLANCE);
  for (let step = 0; step < STEPS; step++) {
    await within(FRAME_WAIT_MS, tab.evaluate(NEXT_FRAME));
    await tab.passTime(STEP_MS);
    const now = await tab.evaluate<Glance>(GLANCE);
    const isStill = now.characters === before.characters && now.elements === before.elements;
    if (isStill && now.characters >= LEAST_CHARACTERS) return;
    before = now;
  }
}
