import { compareText, descending, entryOf } from '../../model/collections';
import { mainModel } from '../requests';
import type { History } from '../../queries/history';
import { memoized } from '../../model/memo';
import type { BucketColumns } from '../../rollups';
import { Rows } from '../../queries/rows';
import { select, type Filter, type Selected, type Selection } from '../../queries/selection';
import { totalsIn, usageIn } from '../../queries/totals';

export type ReportRow = ReturnType<typeof promptReport>['rows'][number];

interface Entry {
  readonly names: { project: string | null; person: string; agent: string; model: string };
  readonly buckets: Rows<BucketColumns>;
  requests: number;
}

/** The model that made most of a request's selected calls. Null if it has none. */
function modelOf({ columns, whole }: Selected, request: number, { includes }: Selection): string | null {
  const { buckets } = columns.requests.items;
  const { time, model, branch, segment, calls } = buckets.items;
  const first = buckets.start(request);
  if (whole && buckets.end(request) === first + 1) return model.at(first);
  const own = buckets
    .rowsAt(request)
    .filter((row) => whole || includes(time.at(row), model.at(row), branch.at(row), segment.at(row)));
  return own.length === 0 ? null : mainModel(own.map((row) => ({ model: model.at(row), calls: calls.at(row) })));
}

/** Tokens and cost are the summary's own, so the two agree. No log is opened. */
export function promptReport(history: History, { filter }: { filter?: Filter }) {
  const selection = select(history, filter);
  const byNames = new Map<string, Entry>();
  for (const session of selection.sessions) {
    const { project, home, agent } = session.origin;
    const person = history.personOf(home);
    const entryFor = memoized((model: string) =>
      entryOf(byNames, JSON.stringify([project, person, agent, model]), (): Entry => ({
        names: { project, person, agent, model },
        requests: 0,
        buckets: new Rows(),
      })),
    );
    const { items } = session.columns.buckets;
    for (const bucket of session.buckets) entryFor(items.model.at(bucket)).buckets.add(items, bucket);
    for (const request of session.columns.requests.rowsAt(session.at)) {
      const model = modelOf(session, request, selection);
      if (model !== null) entryFor(model).requests++;
    }
  }

  const entries = [...byNames.values()];
  const rows = entries.map(({ names, requests, buckets }) => ({
    name: Object.values(names).join('\0'),
    row: {
      ...names,
      projectLabel: history.projects.labelOf(names.project),
      agentName: history.agentName(names.agent),
      requests,
      ...usageIn(buckets),
    },
  }));
  return {
    totals: { requests: entries.reduce((sum, { requests }) => sum + requests, 0), ...totalsIn(selection) },
    rows: rows
      .sort((a, b) => descending(a.row.costUsd, b.row.costUsd) || compareText(a.name, b.name))
      .map(({ row }) => row),
  };
}
