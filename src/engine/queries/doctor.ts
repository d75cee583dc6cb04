import type { AgentProfile, Capabilities } from '../../model/capabilities';
import type { History } from '../history';
import { select } from './selection';
import { rowsBy } from './summary';

export interface SourceProblem {
  readonly source: string;
  readonly message: string;
}

export interface AgentReport {
  readonly id: string;
  readonly name: string;
  readonly folders: readonly { readonly path: string; readonly found: boolean }[];
  readonly sources: number;
  readonly sessions: number;
  /** Lines that are no JSON, or past a limit. */
  readonly skippedLines: number;
  /** How often each type of record that the reader doesn't know was passed over. */
  readonly unknownRecords: Readonly<Record<string, number>>;
  readonly failedSources: number;
  /** Each source that failed or has skipped lines. */
  readonly problems: readonly SourceProblem[];
  readonly capabilities: Capabilities;
  readonly advice: readonly string[];
}

export interface DoctorReport {
  readonly agents: readonly AgentReport[];
  readonly store: { readonly folder: string | null; readonly bytes: number; readonly problems: readonly string[] };
  readonly unpricedModels: readonly { readonly model: string; readonly calls: number }[];
}

export async function doctor(history: History): Promise<DoctorReport> {
  const { sessions } = select(history);
  const sessionCounts = new Map(rowsBy(history, sessions, 'agent').map((row) => [row.key, row.sessions]));
  return {
    agents: (await history.examineAgents()).map((agent) => ({ ...agent, sessions: sessionCounts.get(agent.id) ?? 0 })),
    store: history.examineStore(),
    unpricedModels: rowsBy(history, sessions, 'model')
      .filter(({ unpricedCalls }) => unpricedCalls > 0)
      .map(({ key, unpricedCalls }) => ({ model: key, calls: unpricedCalls })),
  };
}

/** Every agent that Turnmeter knows. */
export const agents = (history: History): { agents: readonly AgentProfile[] } => ({ agents: history.agents });
