import { compareText, descending, entryOf } from '../../../model/collections';
import { addUsage, noUsage, type Usage } from '../../../model/totals';
import type { History } from '../../history';
import { select, type Filter } from '../selection';
import { totalsOf } from '../summary';
import { requestsIn, selector } from './requests';

export interface ReportRow extends Usage {
  readonly project: string | null;
  readonly person: string;
  readonly agent: string;
  readonly agentName: string;
  readonly model: string;
  requests: number;
}

/** Tokens and cost are the summary's own, so the two agree. No log is opened. */
export function promptReport(history: History, { filter }: { filter?: Filter }) {
  const selection = select(history, filter);
  const rows = new Map<string, ReportRow>();
  function rowOf({ project, agent, home }: Pick<ReportRow, 'project' | 'agent'> & { home: string }, model: string) {
    const names = { project, person: history.personOf(home), agent, model };
    return entryOf(rows, Object.values(names).join('\0'), () => ({
      ...names,
      agentName: history.agentName(agent),
      requests: 0,
      ...noUsage(),
    }));
  }

  for (const { usage, buckets } of selection.sessions)
    for (const bucket of buckets) addUsage(rowOf(usage, bucket.model), bucket);
  const sessions = selection.sessions.map(({ key }) => key);
  const requests = selector(selection)(requestsIn(history, sessions));
  for (const { owner, model } of requests) rowOf(owner, model).requests++;

  return {
    totals: { requests: requests.length, ...totalsOf(selection.sessions) },
    rows: [...rows]
      .sort(([aKey, a], [bKey, b]) => descending(a.costUsd, b.costUsd) || compareText(aKey, bKey))
      .map(([, row]) => row),
  };
}
