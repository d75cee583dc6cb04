import { defineConfig } from 'vitest/config';

export default defineConfig({
  define: { RULES_VERSION: '"test"' },
  test: { include: ['test/unit/**/*.test.js'], setupFiles: ['test/unit/setup.js'], testTimeout: 60_000 },
});
