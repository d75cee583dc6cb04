// Writes src/pricing/supplement.json: the rates of the models that the pinned catalog lacks. Run it for every release.
// They come from pi-ai, which is published often but keeps no price history, and is too large to bundle.
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import { findProvider } from '@pydantic/genai-prices';
import { buildSync } from 'esbuild';

const PACKAGE = '@earendil-works/pi-ai';
const OUTPUT = 'src/pricing/supplement.json';

/** For each of the catalog's providers, pi-ai's table. Those of subscriptions list zeros, and are left out. */
const TABLES = {
  anthropic: 'anthropic',
  openai: 'openai',
  google: 'google',
  aws: 'amazon-bedrock',
  deepseek: 'deepseek',
  minimax: 'minimax',
  moonshotai: 'moonshotai',
  'x-ai': 'xai',
  zai: 'zai',
  opencode: 'opencode',
};
const RATES = {
  input: 'input_mtok',
  cacheRead: 'cache_read_mtok',
  cacheWrite: 'cache_write_mtok',
  output: 'output_mtok',
};

const readJson = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));

function download(folder) {
  const archive = execSync(`npm pack ${PACKAGE}@latest --silent`, { cwd: folder, encoding: 'utf8' }).trim();
  execSync(`tar -xzf ${archive}`, { cwd: folder });
  return path.join(folder, 'package');
}

/** The product's own catalog, without the supplement, decides what is missing. */
function loadBundledCatalog(folder) {
  const contents = `import { Catalog } from './catalog'; import { BUNDLED } from './price-lists';
    export default new Catalog([BUNDLED]);`;
  const outfile = path.join(folder, 'catalog.cjs');
  buildSync({ stdin: { contents, resolveDir: 'src/pricing' }, bundle: true, platform: 'node', outfile });
  return createRequire(import.meta.url)(outfile).default;
}

function rateOf(cost, kind, factor = 1) {
  const tiers = (cost.tiers ?? []).map((tier) => ({ start: tier.inputTokensAbove, price: tier[kind] * factor }));
  return tiers.length > 0 ? { base: cost[kind] * factor, tiers } : cost[kind] * factor;
}

/** Anthropic and OpenAI each have one fee for a web search, which pi-ai doesn't list. This is the catalog's usual one. */
function searchFeeOf(providerId) {
  if (!['anthropic', 'openai'].includes(providerId)) return undefined;
  const fees = findProvider({ providerId }).models.flatMap(({ prices }) => prices.web_searches_kcount ?? []);
  return fees.sort((a, b) => a - b)[fees.length >> 1];
}

function entryOf({ id, cost, contextWindow }, providerId) {
  // A zero means that there is no such rate.
  const listed = Object.entries(RATES).filter(([kind]) => cost[kind] > 0);
  const prices = Object.fromEntries(listed.map(([kind, name]) => [name, rateOf(cost, kind)]));
  // Anthropic bills a cache write that is kept for an hour at twice the input rate.
  if (id.includes('claude')) prices.cache_write_1h_mtok = rateOf(cost, 'input', 2);
  prices.web_searches_kcount = searchFeeOf(providerId);
  return { id, context_window: contextWindow, prices };
}

function modelsIn(root, table, isWanted) {
  const models = Object.values(readJson(path.join(root, `dist/providers/data/${table}.json`))).flatMap(Object.values);
  const wanted = models.filter(({ type, cost }) => type === 'chat' && isWanted(cost));
  if (wanted.length === 0) throw new Error(`pi-ai's table ${table} lists no such prices. Has its format changed?`);
  return wanted;
}

const isPaid = ({ input, output }) => input > 0 && output > 0;
const isFree = ({ input, output }) => input === 0 && output === 0;

/** Models with limited access are only in OpenRouter's table, which passes Anthropic's prices on. */
const resoldClaudeModels = (root) =>
  modelsIn(root, 'openrouter', isPaid)
    .filter(({ id }) => /^anthropic\/[^:]+$/.test(id))
    .map((model) => ({ ...model, id: model.id.replace('anthropic/', '').replaceAll('.', '-') }));

function offeredIn(root, table) {
  // OpenCode logs the cost of its paid models, but logs a free one's zero just as it does a subscription's.
  if (table === 'opencode') return modelsIn(root, table, isFree);
  return [...(table === 'anthropic' ? resoldClaudeModels(root) : []), ...modelsIn(root, table, isPaid)];
}

function fill(folder) {
  const root = download(folder);
  const catalog = loadBundledCatalog(folder);
  const earlier = readJson(OUTPUT).models;
  const tables = Object.entries(TABLES).map(([provider, table]) => {
    const offered = offeredIn(root, table);
    // A model that pi-ai has dropped is still in users' history.
    const known = [...(earlier[provider] ?? []), ...offered.map((model) => entryOf(model, provider))];
    const missing = [...new Map(known.map((entry) => [entry.id, entry])).values()].filter(({ id }) => {
      const tariff = catalog.tariffFor({ model: id, provider, time: Date.now(), tier: null, region: null });
      return tariff === null || tariff.isEstimate;
    });
    console.log(`${provider}: ${missing.map(({ id }) => id).join(', ') || 'none missing'}`);
    // A model on each line makes a release's changes easy to review.
    const lines = missing.map((entry) => JSON.stringify(entry)).sort();
    return lines.length === 0 ? [] : `"${provider}": [\n${lines.join(',\n')}\n]`;
  });
  const { version, license, author } = readJson(path.join(root, 'package.json'));
  const source = JSON.stringify(`${PACKAGE} ${version} (${license}), by ${author}`);
  fs.writeFileSync(OUTPUT, `{"source": ${source}, "models": {\n${tables.flat().join(',\n')}\n}}\n`);
}

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'turnmeter-prices-'));
try {
  fill(folder);
} finally {
  fs.rmSync(folder, { recursive: true });
}
