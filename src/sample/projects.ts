export interface Project {
  readonly root: string;
  readonly files: readonly string[];
  /** Names that its code is about. */
  readonly nouns: readonly string[];
  readonly test: string;
  /** A command that cannot work as it is, and what it prints. */
  readonly stuck: readonly [command: string, output: string];
  /** In the order that they were done: a branch, and its sessions' titles. */
  readonly work: readonly (readonly [branch: string, ...titles: string[]])[];
}

export const STOREFRONT: Project = {
  root: '/sample/storefront',
  files: ['cart/totals', 'cart/coupons', 'checkout/payment', 'checkout/address', 'search/filters', 'orders/status'].map(
    (name) => `src/${name}.ts`,
  ),
  nouns: ['cart', 'coupon', 'order', 'payment', 'address', 'product'],
  test: 'npm test',
  stuck: ['npx playwright test checkout', 'Error: connect ECONNREFUSED 127.0.0.1:3000\nIs the dev server running?'],
  work: [
    ['search-filters', 'Add price filters to product search', 'Keep search filters in the URL', 'Debounce search'],
    ['main', 'Fix the flaky cart test', 'Upgrade the router', 'Remove the old order banner', 'Lazy-load thumbnails'],
    ['coupons', 'Allow two coupons on one order', 'Show why a coupon was refused', 'Round discounts per line'],
    ['new-checkout', 'Split checkout into three steps', 'Validate addresses inline', 'Remember the last address'],
  ],
};

const BILLING: Project = {
  root: '/sample/billing-api',
  files: ['invoices/create', 'invoices/tax', 'webhooks/deliver', 'refunds/partial', 'db/queries'].map(
    (name) => `src/${name}.ts`,
  ),
  nouns: ['invoice', 'refund', 'webhook', 'customer', 'plan'],
  test: 'pnpm test',
  stuck: ['pnpm prisma migrate deploy', "Error: P1001: Can't reach the database server at localhost:5432"],
  work: [
    ['webhook-retries', 'Retry webhooks with backoff', 'Sign webhook payloads', 'List failed deliveries'],
    ['main', 'Speed up the invoice list', 'Fix tax rounding on credit notes', 'Log slow queries', 'Page the ledger'],
    ['partial-refunds', 'Support partial refunds', 'Make refunds idempotent', 'Email a refund receipt'],
  ],
};

const DOCS: Project = {
  root: '/sample/docs-site',
  files: ['build/sitemap', 'build/links', 'theme/sidebar', 'theme/search'].map((name) => `src/${name}.ts`),
  nouns: ['page', 'link', 'heading', 'section'],
  test: 'npm test',
  stuck: ['npm run build', "Error: Cannot find module 'sharp'\nRequire stack:\n- src/build/images.ts"],
  work: [
    ['main', 'Check for broken links at build time', 'Generate the sitemap', 'Add a copy button to code blocks'],
    ['sidebar', 'Collapse the sidebar on phones', 'Highlight the current heading', 'Sort sections by weight'],
  ],
};

export const PROJECTS = [STOREFRONT, BILLING, DOCS];
