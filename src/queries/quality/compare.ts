import type { Activity } from '../../analysis/quality/activity';
import { contestsOf, type Contest, type TurnFigures } from '../../analysis/quality/comparison';
import type { Repriced } from '../../analysis/quality/repricing';
import { descending, groupBy } from '../../model/collections';
import type { Cost } from '../../model/cost';
import { UNKNOWN_MODEL } from '../../model/session';
import { sumOf } from '../../model/tokens';
import type { History } from '../history';
import { memoized } from '../../model/memo';
import { RequestError } from '../../model/request-error';
import type { TurnColumns, TurnPartColumns } from '../../rollups';
import { costIn, Rows } from '../rows';
import { select, type Filter, type Selection } from '../selection';
import { gapsAround } from '../totals';
import { turnFiguresOf } from './turn-figures';
import { eachTurnPart, turnsIn } from './turns';

export interface CompareRequest {
  readonly filter?: Filter;
  /** Agents are kept apart by default, as each has its own baseline and tools. */
  readonly acrossAgents?: boolean;
  /** The model at whose prices to put every row's tokens. */
  readonly repriceAs?: string;
}

/** Its cost is that of the selected calls, so the models add up to the selection. The other figures are of whole turns. */
export interface ModelRow extends TurnFigures, Cost {
  /** Null across agents. */
  readonly agent: string | null;
  readonly agentName: string | null;
  /** Null for the turns that several models shared. */
  readonly model: string | null;
  /** Null for all of the model's turns. */
  readonly activity: Activity | null;
  readonly repriced: Repriced | null;
}

export interface Comparison {
  /** Most expensive first. */
  readonly models: readonly ModelRow[];
  /** The same for each activity, with the most expensive activity first. */
  readonly activities: readonly ModelRow[];
  readonly contests: readonly Contest<ModelRow>[];
}

const mostExpensiveFirst = (a: ModelRow, b: ModelRow) => descending(a.costUsd, b.costUsd) || b.turns - a.turns;

async function repricer(history: History, model: string | undefined) {
  if (model === undefined) return null;
  const reprice = (await import('./repricing')).repricerFor(history, model);
  if (!reprice) throw new RequestError(`The model "${model}" has no known price.`);
  return reprice;
}

interface Group {
  readonly agent: string | null;
  readonly model: string | null;
  readonly activity: Activity | null;
  readonly turns: Rows<TurnColumns>;
  readonly figures: TurnFigures & Cost;
}

/** Some turns, and the selected dollars that go with them. */
const noWork = () => ({ turns: new Rows<TurnColumns>(), parts: new Rows<TurnPartColumns>() });

/**
 * Each model's turns, and then those of each of its activities. Calls that belong to no selected turn, such as those
 * of a model that only subagents used, count for their own model.
 */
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
    const ofModel = groupOf(acrossAgents ? null : session.usage.agent);
    const { turns, turnParts, buckets } = session.columns;
    const { isMixed, model, activity } = turns.items;
    const owners = new Map<number | null, typeof groups>();
    for (const turn of turnsIn(session)) {
      const ofActivity = ofModel(isMixed.at(turn) ? null : model.at(turn));
      const own = activity.at(turn) === null ? [ofActivity(null)] : [ofActivity(null), ofActivity(activity.at(turn))];
      for (const group of own) group.turns.add(turns.items, turn);
      owners.set(turn, own);
    }
    const modelOf = (part: number) =>
      buckets.items.model.at(buckets.start(session.at) + turnParts.items.bucket.at(part));
    eachTurnPart(session, (part, turn) => {
      for (const group of owners.get(turn) ?? [ofModel(modelOf(part))(null)]) group.parts.add(turnParts.items, part);
    });
  }
  return groups.map(({ parts, ...group }) => ({
    ...group,
    figures: { ...turnFiguresOf(group.turns), ...costIn(parts) },
  }));
}

export async function compare(
  history: History,
  { filter, acrossAgents = false, repriceAs }: CompareRequest,
): Promise<Comparison> {
  const reprice = await repricer(history, repriceAs);
  const selection = select(history, filter);
  const around = memoized((agent: string | null) =>
    gapsAround({
      unreadable: selection.unreadable.filter((log) => log.agent === (agent ?? log.agent)),
      unbranched: selection.unbranched.filter(({ usage }) => usage.agent === (agent ?? usage.agent)),
    }),
  );
  const rows = groupsOf(selection, acrossAgents).map(({ agent, model, activity, turns, figures }): ModelRow => ({
    agent,
    agentName: agent && history.agentName(agent),
    model,
    activity,
    ...figures,
    ...around(agent),
    repriced: reprice?.(turns) ?? null,
  }));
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
