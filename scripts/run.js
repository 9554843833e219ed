// The npm scripts for development. They go through the launcher, so that they work on a fresh clone.
import { join } from 'node:path';
import { launch, packageRoot } from '../bin/launcher/launch.js';
import { programOf } from './program.js';

/** Each step is a package, one of its programs, and arguments; or a script of this project. */
const TASKS = {
  test: [['vitest', 'vitest', 'run']],
  lint: [['@biomejs/biome', 'biome', 'ci']],
  format: [['@biomejs/biome', 'biome', 'check', '--write']],
  typecheck: [
    ['typescript', 'tsc', '-p', 'tsconfig.json'],
    ['typescript', 'tsc', '-p', 'tsconfig.node.json'],
    ['typescript', 'tsc', '-p', 'src/dashboard/tsconfig.json'],
    ['typescript', 'tsc', '-p', 'bench/tsconfig.json'],
  ],
  bench: ['bench/main.ts'],
  extraction: ['bench/extraction/score.ts'],
  documents: ['src/laptop/local/build-cmaps.js', 'bench/documents/main.ts'],
  docs: ['bench/docs/main.ts'],
};

function commandOf(step) {
  if (typeof step === 'string') return [join(packageRoot, step)];
  const [packageName, program, ...args] = step;
  return [programOf(packageName, program), ...args];
}

const [task, ...extraArgs] = process.argv.slice(2);
if (!Object.hasOwn(TASKS, task)) {
  console.error(`Usage: node scripts/run.js ${Object.keys(TASKS).join('|')} [ARGS]`);
  process.exit(2);
}

await launch(async ({ runNode }) => {
  for (const step of TASKS[task]) {
    const status = await runNode([...commandOf(step), ...extraArgs]);
    if (status !== 0) return status;
  }
  return 0;
});
