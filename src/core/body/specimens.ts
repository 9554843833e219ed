// V8 drops a class's optimized code when a collection finds no instance of it, as it does between pages. An empty one keeps the code.
import { createHash } from 'node:crypto';

const specimens: object[] = [createHash('sha256')];

/** For a class that is made anew for each page, and runs for each tag or word of it. */
export function keepSpecimen(instance: object): void {
  specimens.push(instance);
}
