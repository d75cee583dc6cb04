import { defineConfig } from 'vitest/config';
import { fromSource } from '../../vitest.config.mjs';

export default defineConfig(fromSource({ include: ['test/windows/*.test.js'], testTimeout: 300_000 }));
