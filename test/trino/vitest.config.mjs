import { defineConfig } from 'vitest/config';
import { fromSource } from '../../vitest.config.mjs';

// The first run installs Trino.
export default defineConfig(
  fromSource({ include: ['test/trino/*.test.js'], hookTimeout: 1_800_000, testTimeout: 300_000 }),
);
