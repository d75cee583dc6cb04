import { describe, expect, test } from 'vitest';
import supplement from '../../../src/pricing/supplement.json';
import { priced } from './support.js';

/** Dollars for a million tokens of input, in a short context. */
const rateOf = (model, rest) => {
  const { costUsd } = priced({ model, input: 1000, ...rest });
  return costUsd && Number((costUsd * 1000).toFixed(6));
};

describe.each([
  ['claude-sonnet-4-5', 'claude-4.5-sonnet', 3],
  ['claude-opus-5-6', 'claude-5.6-opus', 4],
])('%s', (name, versionFirst, usd) => {
  test.each([
    `anthropic/${name}`,
    `anthropic/${versionFirst}-20250929`,
    `openrouter/anthropic/${versionFirst}:thinking`,
    `openrouter,anthropic/${name}:nitro`,
    `anthropic--${versionFirst}`,
    `vertex_ai/${name}@20250929`,
    `projects/p/locations/global/publishers/anthropic/models/${name}@default`,
    `azure_ai/${name}`,
    `my-gateway/${name.toUpperCase()}[1m]`,
    `${name}-20250929:1m`,
    `${name}-thinking`,
    `${name}-thinking-high`,
    `databricks-${name}`,
    `databricks/databricks-${name}`,
  ])('is priced under the id %s', (model) => expect(rateOf(model)).toBe(usd));
});

test.each(['', 'bedrock/', 'bedrock/converse/', 'arn:aws:bedrock:us-east-1:123456789012:inference-profile/'])(
  `a Bedrock id behind "%s" has its region's price`,
  (prefix) => {
    expect(rateOf(`${prefix}us.anthropic.claude-sonnet-4-5-20250929-v1:0`)).toBe(3.3);
    expect(rateOf(`${prefix}global.anthropic.claude-sonnet-4-5-20250929-v1:0`)).toBe(3);
    expect(rateOf(`${prefix}us.anthropic.claude-opus-5-6-v1[1m]`)).toBe(4.4);
    expect(rateOf(`${prefix}global.anthropic.claude-opus-5-6`)).toBe(4);
    expect(rateOf(`${prefix}us.openai.gpt-6.2-sol`)).toBe(2.2);
  },
);

test.each([
  ['models/gemini-3.1-pro-preview-customtools', 2],
  ['azure/gpt-5.4', 2.5],
  ['openai/gpt-5.4-20260305', 2.5],
  ['gpt-5.4(high)', 2.5],
  ['gpt-5-codex-high', 1.25],
  ['openai/gpt-5.4-xhigh', 2.5],
  ['gpt-5.5-low-fast', 12.5],
  ['o3-mini-high', 1.1],
  ['gemini-3.1-pro-preview-low', 2],
  ['databricks-gpt-5-mini', 0.25],
  ['databricks-gemini-2-5-pro', 1.25],
  ['databricks-gpt-5-4', 2.5],
  ['gpt-6.2-sol-2026-12-01', 2],
  ['openai/gpt-5.5-fast', 12.5],
  ['claude-fable-5.2-fast', 16],
  ['anthropic/claude-opus-5-fast-20260723', 10],
  ['groq/openai/gpt-oss-120b', 0.15],
  ['@cf/openai/gpt-oss-120b', 0.35],
  ['z-ai/glm-5.2', 1.4],
  ['GLM-5.2', 1.4],
  ['zhipuai/glm-5.2', 1.103],
])('%s costs $%d', (model, usd) => expect(rateOf(model)).toBe(usd));

test.each([
  'ollama/gpt-oss-120b',
  'ollama_chat/gpt-oss-120b',
  'litellm/lm_studio/openai/gpt-oss-120b',
  'hosted_vllm/gpt-oss-120b',
  'openai/gpt-oss-120b:free',
  'anthropic/claude-4.10-opus',
  'bedrock/us.anthropic.claude-opus-4-10-v1:0',
  'gemini-3.1-pro-preview-tts',
  'deepseek-v9',
  'deepseek-chat-medium',
  'distilled-claude-sonnet-4-5',
  'arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/a1b2c3',
])('%s has no price', (model) => expect(rateOf(model)).toBeNull());

test.each([
  ['qwen/qwen3-coder-plus', {}, 0.65],
  ['databricks-claude-sonnet-4-5', {}, 3],
  ['ap.anthropic.claude-sonnet-5-6', {}, 2],
  ['gpt-6.3-astra', { tier: 'priority' }, 16],
  ['gpt-6.3-astra', { tier: 'flex' }, 4],
])("%s %j has another table's or tier's rate, as an estimate", (model, rest, usd) => {
  expect(rateOf(model, rest)).toBe(usd);
  expect(priced({ model, input: 1000, ...rest }).costSource).toBe('estimate');
});

test("a user's price for a plain name covers its other spellings", () => {
  const user = [{ model: 'claude-4.5-sonnet', input: 1, output: 1 }];
  for (const model of ['anthropic/claude-4.5-sonnet-20250929', 'bedrock/us.anthropic.claude-sonnet-4-5-20250929-v1:0'])
    expect(priced({ model, input: 1000 }, user).costSource).toBe('user');
});

describe('with no download', () => {
  test('every model in the supplement has its listed price', () => {
    for (const [provider, models] of Object.entries(supplement.models)) {
      for (const { id, prices } of models)
        expect([id, rateOf(id, { provider })]).toEqual([id, prices.input_mtok?.base ?? prices.input_mtok ?? 0]);
    }
  });

  test("OpenCode's default model is free there, and has no price elsewhere", () => {
    expect(rateOf('big-pickle', { provider: 'opencode' })).toBe(0);
    expect(rateOf('big-pickle', { provider: 'my-proxy' })).toBeNull();
    expect(rateOf('claude-opus-5-6', { provider: 'opencode' })).toBe(4);
  });

  test('a new model has its long-context and one-hour rates', () => {
    expect(priced({ model: 'gpt-6.3-astra', input: 300_000 }).costUsd).toBeCloseTo(4.8, 9);
    expect(priced({ model: 'claude-opus-5-6', cacheWrite: 1e6, cacheWrite1h: 1e6 }).costUsd).toBeCloseTo(8, 9);
  });

  test.each([
    ['Claude Code', ['claude-opus-5-6', 'claude-sonnet-5-6', 'claude-fable-5-2', 'claude-haiku-5-5']],
    ['Codex', ['gpt-6.3-astra', 'gpt-6.2-sol', 'gpt-6.1-terra', 'gpt-6-luna']],
    [
      'Gemini CLI',
      [
        'gemini-3.1-pro-preview-customtools',
        'gemini-2.5-pro',
        'gemini-3.8-flash',
        'gemini-3-flash',
        'gemini-3.5-flash-lite',
      ],
    ],
    ['Copilot CLI', ['claude-sonnet-5.6', 'claude-opus-5.6', 'claude-sonnet-4.6', 'claude-haiku-4.5', 'gpt-5.4-mini']],
  ])("%s's usual models have a price", (_, models) => {
    for (const model of models) expect([model, rateOf(model)]).toEqual([model, expect.any(Number)]);
  });
});
