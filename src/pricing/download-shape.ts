// What a downloaded catalog must look like. Only what pricing uses is kept.
import type { MatchLogic, Provider } from '@pydantic/genai-prices';
import { z } from 'zod';
import { parseIfJson } from '../readers/shared/json-values';
import { BUNDLED } from './price-lists';

/** A newer catalog may describe a few models in ways that this version can't read. More than that is another format. */
const MOST_UNREADABLE_SHARE = 0.1;

function isPattern(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

const match: z.ZodType<MatchLogic> = z.lazy(() =>
  z.union([
    z.object({ equals: z.string() }),
    z.object({ or: z.array(match) }),
    z.object({ and: z.array(match) }),
    z.object({ starts_with: z.string() }),
    z.object({ ends_with: z.string() }),
    z.object({ contains: z.string() }),
    z.object({ regex: z.string().refine(isPattern) }),
  ]),
);

const amount = z.number().nonnegative();
const rate = z
  .union([amount, z.object({ base: amount, tiers: z.array(z.object({ start: amount, price: amount })) })])
  .optional();
const prices = z.object({
  input_mtok: rate,
  cache_read_mtok: rate,
  cache_write_mtok: rate,
  cache_write_1h_mtok: rate,
  output_mtok: rate,
  web_searches_kcount: rate,
});
const conditional = z.object({ constraint: z.record(z.string(), z.string()).optional(), prices });

const model = z.object({
  id: z.string(),
  match,
  context_window: z.number().positive().optional(),
  prices: z.union([z.array(conditional).min(1), prices]),
  price_variants: z.array(conditional.extend({ when: z.record(z.string(), z.string()) })).optional(),
});

const providers = z.array(
  z.object({
    id: z.string(),
    model_match: match.optional(),
    provider_match: match.optional(),
    fallback_model_providers: z.array(z.string()).optional(),
    models: z.array(z.unknown()),
  }),
);

/** The library throws at a date or a set of rates that it can't use, so each is tried now rather than while pricing. */
function isUsable(entry: z.infer<typeof model>): boolean {
  const periods = Array.isArray(entry.prices) ? entry.prices.map((period) => period.prices) : [entry.prices];
  const variants = (entry.price_variants ?? []).flatMap((variant) =>
    periods.map((base) => ({ ...base, ...variant.prices })),
  );
  try {
    return [entry.prices, ...periods, ...variants].every((tried) => {
      const provider = { id: 'trial', models: [{ ...entry, match: { equals: 'trial' }, prices: tried }] };
      return BUNDLED('trial', { provider: provider as Provider });
    });
  } catch {
    return false;
  }
}

/** Null if the text is no catalog. */
export function parseCatalog(text: string): Provider[] | null {
  const listed = providers.safeParse(parseIfJson(text)).data ?? [];
  const readable = listed.map((provider) => ({
    ...provider,
    models: provider.models.flatMap((entry) => model.safeParse(entry).data ?? []).filter(isUsable),
  }));
  const count = (list: readonly { models: unknown[] }[]) => list.reduce((sum, { models }) => sum + models.length, 0);
  return count(readable) > 0 && count(readable) >= count(listed) * (1 - MOST_UNREADABLE_SHARE)
    ? (readable as Provider[])
    : null;
}
