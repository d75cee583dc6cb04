import type { Activity } from '../../../analysis/quality/activity';
import { contestsOf, type Contest, type TurnFigures } from '../../../analysis/quality/comparison';
import { descending, groupBy } from '../../../model/collections';
import { UNKNOWN_MODEL } from '../../../model/session';
import { sumOf } from '../../../model/tokens';
import type { History } from '../../history';
import { memoized } from '../../memo';
import { RequestError } from '../../options';
import type { TurnColumns } from '../../rollups';
import { Rows } from '../rows';
import { select, type Filter } from '../selection';
import type { Repriced } from './repricing';
import { figuresOf } from './turn-figures';
import { turnsIn } from './turns';

export interface CompareRequest {
  readonly filter?: Filter;
  /** Agents are kept apart by default, as each has its own baseline and tools. */
  readonly acrossAgents?: boolean;
  /** The model at whose prices to put every row's tokens. */
  readonly repriceAs?: string;
}

export interface ModelRow extends TurnFigures {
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
  /** Dearest first. */
  readonly models: readonly ModelRow[];
  /** The same for each activity, with the dearest activity first. */
  readonly activities: readonly ModelRow[];
  readonly contests: readonly Contest<ModelRow>[];
}

const dearestFirst = (a: ModelRow, b: ModelRow) => descending(a.costUsd, b.costUsd) || b.turns - a.turns;

async function repricer(history: History, model: string | undefined) {
  if (model === undefined) return null;
  const reprice = (await import('./repricing')).repricerFor(history, model);
  if (!reprice) throw new RequestError(`The model "${model}" has no known price.`);
  return reprice;
}

export async function compare(
  history: History,
  { filter, acrossAgents, repriceAs }: CompareRequest,
): Promise<Comparison> {
  const reprice = await repricer(history, repriceAs);
  const groups: { agent: string | null; model: string | null; turns: Rows<TurnColumns> }[] = [];
  const turnsOf = memoized((agent: string | null) =>
    memoized((model: string | null) => groups[groups.push({ agent, model, turns: new Rows() }) - 1]!.turns),
  );
  for (const session of select(history, filter).sessions) {
    const ofModel = turnsOf(acrossAgents ? null : session.usage.agent);
    const { items } = session.columns.turns;
    for (const turn of turnsIn(session)) ofModel(items.isMixed.at(turn) ? null : items.model.at(turn)).add(items, turn);
  }

  const models: ModelRow[] = [];
  const activities: ModelRow[] = [];
  for (const { agent, model, turns: all } of groups) {
    const rowOf = (activity: Activity | null, turns: Rows<TurnColumns>): ModelRow => ({
      agent,
      agentName: agent && history.agentName(agent),
      model,
      activity,
      ...figuresOf(turns),
      repriced: reprice?.(turns) ?? null,
    });
    models.push(rowOf(null, all));
    for (const [activity, turns] of all.groupBy((columns, turn) => columns.activity.at(turn))) {
      if (activity !== null) activities.push(rowOf(activity, turns));
    }
  }
  const costOf = (rows: readonly ModelRow[]) => sumOf(rows, ({ costUsd }) => costUsd);
  const byActivity = [...groupBy(activities.sort(dearestFirst), ({ activity }) => activity).values()]
    .sort((a, b) => descending(costOf(a), costOf(b)))
    .flat();
  const ranked = byActivity.filter(({ model }) => model !== null && model !== UNKNOWN_MODEL);
  return {
    models: models.sort(dearestFirst),
    activities: byActivity,
    contests: [...groupBy(ranked, ({ agent, activity }) => `${agent} ${activity}`).values()].flatMap(contestsOf),
  };
}
