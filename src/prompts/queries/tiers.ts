import fs from 'node:fs';
import path from 'node:path';
import { listOf } from '../../format/text';
import { descending, distinct } from '../../model/collections';
import { derivedCost, sumOfCosts } from '../../model/cost';
import { RequestError } from '../../model/request-error';
import type { SessionKey } from '../../model/session';
import { sumOf } from '../../model/tokens';
import type { History } from '../../queries/history';
import type { Filter, Selected } from '../../queries/selection';
import { readerOf } from '../../readers';
import { priceBookFor } from '../../settings/price-book';
import type { Identity } from '../clusters';
import type { Request } from '../requests';
import { rankOf, TierMap, type TierSaving } from '../tiers';
import { selectClusters } from './clusters';
import { promptSetting } from './settings';

/** How to put a cluster's work on another model. */
interface Switch {
  readonly line: string;
  /** Where the line goes, as a phrase that follows it. */
  readonly where: string;
  /** The command's or subagent's file, if it is there. */
  readonly file: string | null;
}

/** A name comes from a log, and must not lead out of its folder. A colon stands for a subfolder. */
const SAFE_NAME = /^\w[\w.-]*(?::\w[\w.-]*)*$/;

function switchFor(cluster: Identity & { agentName: string }, home: string, model: string, vendor: string): Switch {
  const { kind, name, project, agentName } = cluster;
  const recipes = readerOf(cluster.agent)?.recipes ?? {};
  const definition = kind === 'command' || kind === 'subagent' ? recipes[kind] : undefined;
  if (definition) {
    const line = definition.line(model, vendor);
    const files =
      name !== null && SAFE_NAME.test(name)
        ? definition.files.map((file) => file.replace('*', name.replaceAll(':', '/')))
        : [];
    const file = [project ?? home, home]
      .flatMap((root) => files.map((each) => path.join(root, each)))
      .find((each) => fs.existsSync(each));
    if (file) return { line, where: `at the head of ${file}`, file };
    const missing = files[0]
      ? `. There is no ${files[0]} here: it may be built in, a plugin's, or on another machine`
      : '';
    return { line, where: `at the head of the ${kind}'s file${missing}`, file: null };
  }
  if (kind === 'script' && recipes.option)
    return { line: recipes.option(model, vendor), where: `where the script starts ${agentName}`, file: null };
  if (recipes.choice)
    return { line: recipes.choice(model), where: `typed in ${agentName} before such work`, file: null };
  return { line: model, where: `chosen as the model in ${agentName} for such work`, file: null };
}

export type TierRow = Awaited<ReturnType<typeof promptTiers>>['clusters'][number];

export const tierMapOf = (history: History): TierMap =>
  new TierMap(promptSetting(history, 'tierModels'), priceBookFor(history.prices), history.now());

export function tierMapFaults(map: TierMap): string[] {
  const unknown = map.unknownModels();
  return unknown.length === 0 ? [] : [`tierModels names models with no known price: ${listOf(unknown)}.`];
}

/** Pricing a session anew needs all of its facts, so the result is kept for as long as its rollup is. */
const priced = new WeakMap<Selected, { models: string; savings: TierSaving[][] }>();

async function savingsOf(history: History, map: TierMap, requests: readonly Request[]) {
  const { rollups } = history;
  const models = JSON.stringify(promptSetting(history, 'tierModels'));
  const entry = (key: SessionKey) => priced.get(rollups.get(key)!);
  const missing = distinct(requests.map(({ owner }) => owner.session)).filter((key) => entry(key)?.models !== models);
  for await (const session of history.sessions(missing))
    priced.set(rollups.get(session.key)!, { models, savings: map.savingsIn(session) });
  return ({ owner, index }: Request) => entry(owner.session)?.savings[index] ?? [];
}

/** Each judged cluster against the tier that it needs, largest saving first. */
export async function promptTiers(history: History, { filter }: { filter?: Filter }) {
  const { clusters, selection } = await selectClusters(history, filter);
  const map = tierMapOf(history);
  const [fault] = tierMapFaults(map);
  if (fault) throw new RequestError(fault);

  const judged = clusters.flatMap(({ view, requests }) => {
    const tier = view.judgement?.tier;
    if (!tier) return [];
    const above = ({ model }: Request) => rankOf(map.tierOf(model)?.tier ?? tier) - rankOf(tier);
    const [heavier, lighter] = [requests.filter((r) => above(r) > 0), requests.filter((r) => above(r) < 0)];
    return { view, tier, heavier, lighter, home: requests.at(-1)!.owner.home };
  });
  const savings = await savingsOf(
    history,
    map,
    judged.flatMap(({ heavier }) => heavier),
  );

  const rows = judged.map(({ view, tier, heavier, lighter, home }) => {
    const modelTier = view.models.map(({ model }) => map.tierOf(model)).find(Boolean);
    const selected = heavier
      .flatMap(savings)
      .filter(({ time, model, branch, segment }) => selection.includes(time, model, branch, segment));
    const isOff = heavier.length + lighter.length > 0;
    return {
      ...view,
      tier,
      /** From the vendor that did most of the work. Null for a vendor that isn't in the map. */
      tierModel: modelTier?.models[tier] ?? null,
      /** Requests that ran on a model of a higher tier, and what their tokens would have saved. */
      heavier: heavier.length,
      savingUsd: modelTier?.tier && heavier.length === 0 ? 0 : sumOf(selected, ({ usd }) => usd[tier] ?? null),
      /** Requests that ran on a model of a lower tier, which is a risk. */
      lighter: lighter.length,
      switch: modelTier && isOff ? switchFor(view, home, modelTier.models[tier], modelTier.vendor) : null,
    };
  });
  rows.sort((a, b) => descending(a.savingUsd, b.savingUsd) || b.lighter - a.lighter);
  const savingUsd = sumOf(rows, (row) => row.savingUsd);
  return {
    clusters: rows,
    savingUsd,
    saving: derivedCost(sumOfCosts(rows), savingUsd),
    unjudged: clusters.length - rows.length,
  };
}
