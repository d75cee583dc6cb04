import type { Activity } from '../../analysis/quality/activity';
import { ratesOf } from '../../analysis/quality/assessment';
import { contestsOf, median, wilsonInterval, type TurnFigures } from '../../analysis/quality/comparison';
import type { Repriced } from '../../analysis/quality/repricing';
import { descending, groupBy } from '../../model/collections';
import type { Cost } from '../../model/cost';
import { memoized } from '../../model/memo';
import { RequestError } from '../../model/request-error';
import { UNKNOWN_MODEL } from '../../model/session';
import { sumOf, cacheHitRate, noTokens } from '../../model/tokens';
import type { BucketColumns, TurnColumns, TurnPartColumns } from '../../rollups';
import type { History } from '../history';
import { costIn, Rows } from '../rows';
import { select, type Filter, type Selection } from '../selection';
import { gapsAround } from '../totals';
import { editCountsIn } from './quality';
import { eachTurnPart, turnsIn } from './turns';

export interface CompareRequest {
  readonly filter?: Filter;
  /** Agents are kept apart by default, as each has its own baseline and tools. */
  readonly acrossAgents?: boolean;
  /** The model at whose prices to put every row's tokens. */
  readonly repriceAs?: string;
}

/**
 * Its `costUsd` is that of the selected calls in its turns, whichever model made them, and of its model's calls in no
 * selected turn. Like `modelCost`, that adds up to the selection. The other figures are of whole turns.
 */
export interface ModelRow extends TurnFigures, Cost {
  /** Null across agents. */
  readonly agent: string | null;
  readonly agentName: string | null;
  /** Null for the turns that several models shared. */
  readonly model: string | null;
  /** Null for all of the model's turns. */
  readonly activity: Activity | null;
  /** That of the selected calls to its model, as in a summary by model. Null for mixed turns, and for one activity. */
  readonly modelCost: Cost | null;
  readonly repriced: Repriced | null;
}

export type Comparison = Awaited<ReturnType<typeof compare>>;

const shownUsd = (row: ModelRow) => (row.activity === null ? (row.modelCost?.costUsd ?? null) : row.costUsd);
const mostExpensiveFirst = (a: ModelRow, b: ModelRow) => descending(shownUsd(a), shownUsd(b)) || b.turns - a.turns;

async function repricer(history: History, model: string | undefined) {
  if (model === undefined) return null;
  const reprice = (await import('./repricing')).repricerFor(history, model);
  if (!reprice) throw new RequestError(`The model "${model}" has no known price.`);
  return reprice;
}

const ratio = (part: number | null, whole: number | null) => (part === null || !whole ? null : part / whole);

function turnFiguresOf(turns: Rows<TurnColumns>): TurnFigures {
  // The one priced subagent of a model with no price would make that model look the cheapest.
  const priced = turns.having(({ use }) => use.costUsd);
  const pricedEdits = priced.having(({ editing }) => editing.retries);
  const judged = turns.having(({ failures }) => failures);
  const { costUsd, ...pricedGaps } = costIn(priced);
  const rates = ratesOf(editCountsIn(turns));
  return {
    turns: turns.count,
    pricedTurns: priced.count,
    pricedGaps,
    medianCostUsd: median(priced.values(({ costUsd }) => costUsd)),
    meanCostUsd: ratio(costUsd, priced.count),
    callsPerTurn: ratio(
      turns.total(({ calls }) => calls),
      turns.count,
    ),
    activeMsPerTurn: ratio(
      turns.total(({ activeMs }) => activeMs),
      turns.count,
    ),
    toolCalls: turns.total(({ toolCalls }) => toolCalls),
    failureShare: ratio(
      judged.sum(({ failures }) => failures),
      judged.sum(({ toolCalls }) => toolCalls),
    ),
    cacheHitRate: cacheHitRate({
      ...noTokens(),
      input: turns.sum(({ use }) => use.input),
      cacheRead: turns.sum(({ use }) => use.cacheRead),
      cacheWrite: turns.sum(({ use }) => use.cacheWrite),
    }),
    ...rates,
    costPerOneShotUsd: ratio(
      pricedEdits.sum(({ costUsd }) => costUsd),
      editCountsIn(pricedEdits).oneShotTurns,
    ),
    oneShotInterval: rates.editTurns > 0 ? wilsonInterval(rates.oneShotTurns, rates.editTurns) : null,
  };
}

interface Group {
  readonly agent: string | null;
  readonly model: string | null;
  readonly activity: Activity | null;
  readonly turns: Rows<TurnColumns>;
  readonly figures: TurnFigures & Cost;
  readonly modelBuckets: Rows<BucketColumns>;
}

/** Some turns, the selected dollars that go with them, and the selected calls to their model. */
const noWork = () => ({
  turns: new Rows<TurnColumns>(),
  parts: new Rows<TurnPartColumns>(),
  modelBuckets: new Rows<BucketColumns>(),
});

/** Each model's turns, and then those of each of its activities. A model that only subagents used has no turns. */
function groupsOf({ sessions }: Selection, acrossAgents: boolean): Group[] {
  const groups: Omit<Group & ReturnType<typeof noWork>, 'figures'>[] = [];
  const groupOf = memoized((agent: string | null) =>
    memoized((model: string | null) =>
      memoized((activity: Activity | null) => {
        const group = { agent, model, activity, ...noWork() };
        groups.push(group);
        return group;
      }),
    ),
  );
  for (const session of sessions) {
    const ofModel = groupOf(acrossAgents ? null : session.origin.agent);
    const { turns, turnParts, buckets } = session.columns;
    const { isMixed, model, activity } = turns.items;
    const owners = new Map<number | null, typeof groups>();
    for (const turn of turnsIn(session)) {
      const ofActivity = ofModel(isMixed.at(turn) ? null : model.at(turn));
      const own = activity.at(turn) === null ? [ofActivity(null)] : [ofActivity(null), ofActivity(activity.at(turn))];
      for (const group of own) group.turns.add(turns.items, turn);
      owners.set(turn, own);
    }
    const groupAt = (bucket: number) => ofModel(buckets.items.model.at(bucket))(null);
    eachTurnPart(session, (part, turn) => {
      const bucket = buckets.start(session.at) + turnParts.items.bucket.at(part);
      for (const group of owners.get(turn) ?? [groupAt(bucket)]) group.parts.add(turnParts.items, part);
    });
    for (const bucket of session.buckets) {
      const hasSpend = buckets.items.calls.at(bucket) > 0 || buckets.items.costUsd.at(bucket) !== null;
      if (hasSpend) groupAt(bucket).modelBuckets.add(buckets.items, bucket);
    }
  }
  return groups.map(({ parts, ...group }) => ({
    ...group,
    figures: { ...turnFiguresOf(group.turns), ...costIn(parts) },
  }));
}

/** Each model, most expensive first. Then the same for each activity, with the most expensive activity first. */
export async function compare(history: History, { filter, acrossAgents = false, repriceAs }: CompareRequest) {
  const reprice = await repricer(history, repriceAs);
  const selection = select(history, filter);
  const around = memoized((agent: string | null) =>
    gapsAround({
      unreadable: selection.unreadable.filter((log) => log.agent === (agent ?? log.agent)),
      unbranched: selection.unbranched.filter(({ origin }) => origin.agent === (agent ?? origin.agent)),
    }),
  );
  const rows = groupsOf(selection, acrossAgents).map(
    ({ agent, model, activity, turns, figures, modelBuckets }): ModelRow => ({
      agent,
      agentName: agent && history.agentName(agent),
      model,
      activity,
      ...figures,
      ...around(agent),
      modelCost: model !== null && activity === null ? { ...costIn(modelBuckets), ...around(agent) } : null,
      repriced: reprice?.(turns) ?? null,
    }),
  );
  const models = rows.filter(({ activity }) => activity === null);
  const activities = rows.filter(({ activity }) => activity !== null);
  const costOf = (rows: readonly ModelRow[]) => sumOf(rows, ({ costUsd }) => costUsd);
  const byActivity = [...groupBy(activities.sort(mostExpensiveFirst), ({ activity }) => activity).values()]
    .sort((a, b) => descending(costOf(a), costOf(b)))
    .flat();
  const ranked = byActivity.filter(({ model }) => model !== null && model !== UNKNOWN_MODEL);
  return {
    models: models.sort(mostExpensiveFirst),
    activities: byActivity,
    contests: [...groupBy(ranked, ({ agent, activity }) => `${agent} ${activity}`).values()].flatMap(contestsOf),
  };
}
