// Which model serves each tier, where any other model stands among them, and what a lighter one would have cost.
import { turnsOf } from '../analysis/requests';
import { entryOf } from '../model/collections';
import { modelOf, unpriced, type Call, type Session } from '../model/session';
import { contextTokens, plus } from '../model/tokens';
import { BUCKET_MS, type Bucket } from '../model/totals';
import { priceSession, type PriceBook } from '../pricing';
import { reducedId } from '../model/model-id';
import { ANSWERS, type Tier } from './verdict';

export type TierModels = Readonly<Record<Tier, string>>;

interface Vendor {
  readonly models: TierModels;
  readonly makes: RegExp;
  /** Names that tell a model's tier in every generation, whatever it costs. */
  readonly families?: Readonly<Record<Tier, RegExp>>;
}

const VENDORS: Readonly<Record<string, Vendor>> = {
  anthropic: {
    models: { low: 'claude-haiku-5-5', medium: 'claude-sonnet-5-5', high: 'claude-opus-5-5' },
    makes: /claude/,
    families: { low: /haiku/, medium: /sonnet/, high: /opus|fable/ },
  },
  openai: {
    models: { low: 'gpt-5.6-luna', medium: 'gpt-5.6-terra', high: 'gpt-5.6-sol' },
    makes: /^(?:gpt-\d|o\d|codex)/,
    families: { low: /-(?:nano|mini|luna|spark)\b/, medium: /-terra\b/, high: /-(?:sol|astra|pro)\b/ },
  },
  google: {
    models: { low: 'gemini-3.5-flash-lite', medium: 'gemini-3.8-flash', high: 'gemini-3.1-pro-preview' },
    makes: /^gemini/,
    families: { low: /-lite\b/, medium: /-flash\b/, high: /-pro\b/ },
  },
};

export interface ModelTier {
  readonly vendor: string;
  readonly models: TierModels;
  /** Null for a model with neither a telling name nor a price. */
  readonly tier: Tier | null;
}

export const rankOf = (tier: Tier): number => ANSWERS.tier.indexOf(tier);

/** What one quarter of an hour of a request would have saved on each lighter tier. */
export interface TierSaving extends Pick<Bucket, 'time' | 'model' | 'branch' | 'segment'> {
  readonly usd: Partial<Record<Tier, number | null>>;
}

export class TierMap {
  private readonly vendors: (Vendor & { name: string })[];
  private readonly standings = new Map<string, ModelTier | null>();

  /** A vendor of the user's own makes the models whose ids contain its name. */
  constructor(
    chosen: Readonly<Record<string, Partial<TierModels>>>,
    private readonly book: PriceBook,
    private readonly now: number,
  ) {
    this.vendors = Object.keys({ ...chosen, ...VENDORS }).map((name) => {
      const known = Object.hasOwn(VENDORS, name) ? VENDORS[name] : undefined;
      const models = { ...known?.models, ...chosen[name] } as TierModels;
      return { makes: new RegExp(reducedId(name).replace(/\W/g, '\\$&')), ...known, name, models };
    });
  }

  /** The map's models that have no price, and so can't be compared with. */
  unknownModels(): string[] {
    return this.vendors.flatMap(({ name, models }) =>
      ANSWERS.tier.flatMap((tier) => {
        const model = models[tier] as string | undefined;
        return model !== undefined && this.priceOf(model) !== null ? [] : `${model ?? 'none'} (${name}, ${tier})`;
      }),
    );
  }

  /** Null for a model of a vendor that isn't in the map. */
  tierOf(model: string): ModelTier | null {
    return entryOf(this.standings, model, () => {
      const id = reducedId(model);
      const vendor = this.vendors.find(({ makes }) => makes.test(id));
      if (!vendor) return null;
      const { name, models, families } = vendor;
      const tier =
        ANSWERS.tier.findLast((each) => reducedId(models[each]) === id) ??
        ANSWERS.tier.find((each) => families?.[each].test(id)) ??
        this.nearestInPrice(model, models);
      return { vendor: name, models, tier };
    });
  }

  /** For each of a session's requests, in their order. Every call is priced anew, as its context's length can matter. */
  savingsIn(session: Session): TierSaving[][] {
    return Array.from(turnsOf(session), ({ calls }) => {
      const savings = new Map<string, TierSaving>();
      for (const call of calls) {
        const [model, branch] = [modelOf(call), call.fact.branch ?? session.branch];
        const standing = this.tierOf(model);
        if (!standing?.tier) continue;
        const time = Math.floor(call.fact.time / BUCKET_MS) * BUCKET_MS;
        const { usd } = entryOf<string, TierSaving>(savings, `${time} ${model} ${branch} ${call.segment}`, () => ({
          time,
          model,
          branch,
          segment: call.segment,
          usd: {},
        }));
        for (const tier of ANSWERS.tier.slice(0, rankOf(standing.tier)))
          usd[tier] = plus(usd[tier] ?? null, this.saving(session, call, standing.models[tier]));
      }
      return [...savings.values()];
    });
  }

  private saving(session: Session, { fact, costUsd }: Call, model: string): number | null {
    const tier = fact.tier === 'fast' ? null : fact.tier;
    const other = unpriced({ ...fact, model, tier, provider: null, window: null, loggedUsd: null, billed: false });
    priceSession({ ...session, threads: [{ ...session.threads[0], calls: [other] }], side: [], bills: [] }, this.book);
    // A call that is billed whole and logged in part would make any other model look cheap.
    if (costUsd === null || other.costUsd === null || fact.partial) return null;
    // A context that the lighter model can't hold could not have gone to it.
    const fits = fact.purpose === 'sum' || contextTokens(fact) <= (other.window ?? Infinity);
    return fits ? costUsd - other.costUsd : 0;
  }

  private priceOf(model: string): number | null {
    const call = { model, provider: null, time: this.now, tier: null, region: null };
    const rates = (this.book.user?.tariffFor(call) ?? this.book.catalog.tariffFor(call))?.steps[0]?.rates;
    return rates ? rates.input + rates.output : null;
  }

  private nearestInPrice(model: string, models: TierModels): Tier | null {
    const price = this.priceOf(model);
    if (price === null) return null;
    const distance = (tier: Tier) => Math.abs(Math.log((this.priceOf(models[tier]) ?? 0) / price));
    return ANSWERS.tier.toSorted((a, b) => distance(a) - distance(b))[0]!;
  }
}
