import { defineConfig } from 'vitest/config';
import unit from '../../vitest.config.mjs';

export default defineConfig({
  ...unit,
  test: { ...unit.test, include: ['test/warehouse/*.test.js'], hookTimeout: 120_000, testTimeout: 120_000 },
});
