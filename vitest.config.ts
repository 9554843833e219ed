import { availableParallelism } from 'node:os';
import { configDefaults, defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: [...configDefaults.exclude, 'test/browser/**', 'test/engines/**', 'test/package/**'],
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
});
