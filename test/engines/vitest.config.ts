import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/engines/*.test.ts'], testTimeout: 240_000, hookTimeout: 1_200_000 },
});
