import { defineConfig } from 'vitest/config';

export default defineConfig({
  define: { RULES_VERSION: '"test"' },
  // As in the build, a Markdown file is imported as its text.
  plugins: [
    {
      name: 'markdown',
      transform: (text, id) => (id.endsWith('.md') ? `export default ${JSON.stringify(text)}` : null),
    },
  ],
  test: {
    include: ['test/{unit,system}/**/*.test.js'],
    setupFiles: ['test/support/setup.js'],
    testTimeout: 60_000,
  },
});
