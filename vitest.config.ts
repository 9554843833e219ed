import { availableParallelism } from 'node:os';
import { configDefaults, defineConfig } from 'vitest/config';

/** These start other programs, or wait out failures. `npm run test:slow` runs them, so that `npm test` stays quick. */
const SLOW = [
  'test/{backup,bench,cli,deploy,faults,limits,loop,proxy}/*.test.ts',
  'test/{destination/follow,export/folder,fresh/rounds,host/lifetime,walls/cli,web/live-hosts}.test.ts',
];

export default defineConfig(({ mode }) => ({
  test: {
    include: mode === 'slow' ? SLOW : ['test/**/*.test.ts'],
    exclude: [
      ...configDefaults.exclude,
      'test/browser/**',
      'test/engines/**',
      'test/package/**',
      ...(mode === 'test' ? SLOW : []),
    ],
    // Tests mostly wait, so even two cores run two files at once.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    // The machine's own proxy and browser are not for tests.
    env: {
      HTTP_PROXY: '',
      http_proxy: '',
      HTTPS_PROXY: '',
      https_proxy: '',
      NO_PROXY: '',
      no_proxy: '',
      EDGECRAWL_BROWSER: 'none',
    },
    testTimeout: 90_000,
    hookTimeout: 90_000,
  },
}));
