// From a logged model id and provider to where the catalog may list the model, and under what name.
import { distinct } from '../model/collections';
import type { CallFact } from '../model/facts';
import { isBedrockId, modelRouteOf, namesHost, plainName, reducedId } from '../model/model-id';

/** Run on the user's own machine, under names that the catalog prices for hosted copies. */
const LOCAL_PROVIDERS = /^(?:ollama|lm[-_]?studio|llama[._-]?cpp|llamafile|(?:hosted_)?vllm|mlx|oss|local)/;

/** Names in routes that the catalog doesn't know its providers by. */
const PROVIDER_ALIASES = new Map([
  ['@cf', 'cloudflare'],
  ['bigmodel', 'zhipuai'],
  ['zhipu', 'zhipuai'],
]);

/** One provider's table in the catalog. */
export interface ProviderTable {
  /** Undefined for the model's own vendor. */
  readonly providerId: string | undefined;
  /** The call is known or likely to have been billed by another table. */
  readonly isEstimate: boolean;
}

/** Gateways offer Claude's fast mode and OpenAI's priority tier as a suffix. Elsewhere "fast" is part of a name. */
export function splitTier(model: string): { id: string; tier: CallFact['tier'] } {
  const id = model.replace(/[-:]fast(?=(?:-\d{8})?(?:$|\[))/, '');
  const name = plainName(id);
  if (id !== model && name.startsWith('claude')) return { id, tier: 'fast' };
  if (id !== model && name.startsWith('gpt')) return { id, tier: 'priority' };
  return { id: model, tier: null };
}

/** The tables to look in, the best first. A local model has none. */
export function tablesFor(id: string, provider: string | null): ProviderTable[] {
  const prefixes = modelRouteOf(id).slice(0, -1);
  const route = provider === null ? prefixes : [provider.toLowerCase(), ...prefixes];
  if (route.some((step) => LOCAL_PROVIDERS.test(step))) return [];
  const table = (providerId: string | undefined, isEstimate = false): ProviderTable => ({ providerId, isEstimate });
  // Bedrock's regions cost more than the vendor does.
  if (isBedrockId(id)) return [table('aws'), table(undefined, true)];
  // Copilot's table prices what its plans include at $0, which says nothing of the API's price.
  const named = route
    .filter((step) => !step.includes('copilot'))
    .map((step) => table(PROVIDER_ALIASES.get(step) ?? step));
  const gateway = prefixes.length > 0 ? [table('openrouter', true)] : [];
  // By name, the catalog gives GLM its prices for mainland China, and not those that Z.ai bills in dollars.
  if (plainName(id).startsWith('glm-')) return [...named, table('zai'), ...gateway, table(undefined)];
  // A host that renames a model bills it by a list of its own.
  return [...named, table(undefined, namesHost(id)), ...gateway];
}

/** The ways in which a table may spell a logged id, the most particular first. */
export function spellingsOf(id: string): string[] {
  const route = modelRouteOf(id);
  const name = plainName(id);
  const withPrefixes = (last: string) => route.map((_, from) => [...route.slice(from, -1), last].join('/'));
  const logged = route.at(-1)!;
  const unversioned = logged.replace(/-v\d(?::\d)?$/, '');
  // Some hosts allow no dots in a name.
  const dotted = name.replace(/(?<=-\d)-(?=\d(?:-|$))/, '.');
  const plain = [...withPrefixes(name), `${name}-preview`, reducedId(id), dotted];
  return distinct([...withPrefixes(logged), unversioned, ...plain]);
}
