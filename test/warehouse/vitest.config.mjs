import { defineConfig } from 'vitest/config';
import { fromSource } from '../../vitest.config.mjs';

export default defineConfig(
  fromSource({ include: ['test/warehouse/*.test.js'], hookTimeout: 120_000, testTimeout: 120_000 }),
);
