import type { Activity } from '../../../analysis/quality/activity';
import { contestsOf, type Contest, type TurnFigures } from '../../../analysis/quality/comparison';
import { descending, groupBy } from '../../../model/collections';
import { UNKNOWN_MODEL } from '../../../model/session';
import { sumOf } from '../../../model/tokens';
import type { History } from '../../history';
import { memoized, oncePer } from '../../memo';
import { RequestError } from '../../options';
import type { TurnColumns } from '../../rollups';
import { Rows } from '../rows';
import { select, type Filter, type Selection } from '../selection';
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

interface Group {
  readonly agent: string | null;
  readonly model: string | null;
  readonly activity: Activity | null;
  readonly turns: Rows<TurnColumns>;
  readonly figures: TurnFigures;
}

/** Each model's turns, and then those of each of its activities. */
function groupsOf({ sessions }: Selection, acrossAgents: boolean): Group[] {
  const models: Pick<Group, 'agent' | 'model' | 'turns'>[] = [];
  const turnsOf = memoized((agent: string | null) =>
    memoized((model: string | null) => models[models.push({ agent, model, turns: new Rows() }) - 1]!.turns),
  );
  for (const session of sessions) {
    const ofModel = turnsOf(acrossAgents ? null : session.usage.agent);
    const { items } = session.columns.turns;
    for (const turn of turnsIn(session)) ofModel(items.isMixed.at(turn) ? null : items.model.at(turn)).add(items, turn);
  }
  return models.flatMap(({ agent, model, turns: all }) => {
    const byActivity = all.groupBy(({ activity }, turn) => activity.at(turn));
    byActivity.delete(null);
    return [[null, all] as const, ...byActivity].map(([activity, turns]) => ({
      agent,
      model,
      activity,
      turns,
      figures: figuresOf(turns),
    }));
  });
}

/** The panel asks for the same again at another model's prices. */
const groupsIn = oncePer((selection: Selection) => memoized((isPooled: boolean) => groupsOf(selection, isPooled)));

export async function compare(
  history: History,
  { filter, acrossAgents = false, repriceAs }: CompareRequest,
): Promise<Comparison> {
  const reprice = await repricer(history, repriceAs);
  const rows = groupsIn(select(history, filter))(acrossAgents).map(
    ({ agent, model, activity, turns, figures }): ModelRow => ({
      agent,
      agentName: agent && history.agentName(agent),
      model,
      activity,
      ...figures,
      repriced: reprice?.(turns) ?? null,
    }),
  );
  const models = rows.filter(({ activity }) => activity === null);
  const activities = rows.filter(({ activity }) => activity !== null);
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
