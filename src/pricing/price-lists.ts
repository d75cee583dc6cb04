// The catalog's data, as it was bundled or as it was downloaded later.
import {
  calcPrice,
  findProvider,
  type MatchLogic,
  type PriceCalculation,
  type PriceOptions,
  type Provider,
} from '@pydantic/genai-prices';
import supplement from './supplement.json';

/** Finds a model's entry. Without a provider, it goes by the model's name. */
export type PriceList = (spelling: string, options: PriceOptions) => PriceCalculation | null;

export const BUNDLED: PriceList = (spelling, options) => calcPrice({ input_tokens: 1 }, spelling, options);

function matches(rule: MatchLogic | undefined, name: string): boolean {
  if (!rule) return false;
  if ('or' in rule) return rule.or.some((part) => matches(part, name));
  if ('and' in rule) return rule.and.every((part) => matches(part, name));
  if ('equals' in rule) return name === rule.equals.toLowerCase();
  if ('starts_with' in rule) return name.startsWith(rule.starts_with.toLowerCase());
  if ('ends_with' in rule) return name.endsWith(rule.ends_with.toLowerCase());
  return 'contains' in rule ? name.includes(rule.contains.toLowerCase()) : new RegExp(rule.regex).test(name);
}

/** The library can swap its own data only for the whole process and for good, so the provider is chosen here. */
export function priceListOf(providers: readonly Provider[]): PriceList {
  const withId = (id: string) => providers.find((provider) => provider.id === id);
  return (spelling, { providerId, ...options }) => {
    const id = providerId?.toLowerCase();
    const found =
      id === undefined
        ? providers.find(({ model_match }) => matches(model_match, spelling.toLowerCase()))
        : (withId(id) ?? providers.find(({ provider_match }) => matches(provider_match, id)));
    if (!found) return null;
    const borrowed = (found.fallback_model_providers ?? []).flatMap((other) => withId(other)?.models ?? []);
    const provider = { ...found, models: [...found.models, ...borrowed], fallback_model_providers: undefined };
    return BUNDLED(spelling, { ...options, provider });
  };
}

/** The supplement lists this provider's free models, one of which is OpenCode's default. */
export const FREE_PROVIDER = 'opencode';

/** Models that the bundled catalog lacks, mostly the newest. scripts/fill-prices.mjs writes their file. */
export const SUPPLEMENT: PriceList = priceListOf(
  Object.entries(supplement.models).map(([providerId, models]) => ({
    ...(findProvider({ providerId }) ?? { id: providerId, name: providerId, api_pattern: '' }),
    models: models.map((model) => ({ ...model, match: { equals: model.id } })),
  })),
);

/** The ids of the bundled models of the three vendors whose agents can be set to another of their models. */
export const vendorsModels = (): string[] =>
  (['anthropic', 'openai', 'google'] as const)
    .flatMap((providerId) => [...findProvider({ providerId })!.models, ...supplement.models[providerId]])
    .map(({ id }) => id);
