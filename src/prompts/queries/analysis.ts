// The clusters as they stand, built on demand and kept until the facts, the settings, the day or the file change.
import fs from 'node:fs';
import { addDays, type Day } from '../../model/calendar';
import type { SessionKey } from '../../model/session';
import { build, dropWordsOf, storedExemplars, type Built } from '../build';
import { clustersOf, formerClusters, type Cluster } from '../clusters';
import { digestOf } from '../digest';
import type { ExemplarPart } from '../exemplar';
import { judgePrompt } from '../judges/request';
import type { Tables } from '../tables';
import { durationsIn, judgementsIn, noteJudges, type Judgement } from '../verdict-table';
import type { History } from '../../queries/history';
import { RequestError } from '../../model/request-error';
import { select } from '../../queries/selection';
import { damagedCopies, databaseStamp, withTables } from './database';
import { requestsIn } from './requests';
import { settingFaults, promptSetting } from './settings';

export interface Analysis {
  readonly clusters: readonly Cluster[];
  /** Judged clusters that have since been split or merged. Their requests are in the present ones. */
  readonly former: readonly Cluster[];
  /** The first day that is retained. Null where nothing is stored, and so nothing needs dropping. */
  readonly since: Day | null;
  readonly prompt: string;
  readonly promptHash: string;
  /** These two are by fingerprint. */
  readonly exemplars: ReadonlyMap<string, readonly ExemplarPart[]>;
  readonly judgements: ReadonlyMap<string, Judgement>;
  readonly durations: ReadonlyMap<string, number>;
  readonly built: Built;
}

interface Update {
  readonly startsOver?: boolean;
  /** A change to make first. */
  readonly change?: (tables: Tables) => void;
}

const latest = new WeakMap<History, { analysis: Analysis; rollups: unknown; stamp: unknown; settings: string }>();

function retainedSince(history: History): Day | null {
  if (history.options.store === null) return null;
  // The default could be shorter than what was meant, and would drop verdicts for a slip of the hand.
  const [fault] = settingFaults(history, ['promptRetentionDays']);
  if (fault) throw new RequestError(`${fault} The prompt analysis waits until that is mended.`);
  return addDays(history.calendar.dayOf(history.now()), 1 - promptSetting(history, 'promptRetentionDays'));
}

export async function analysisOf(history: History, { startsOver = false, change }: Update = {}): Promise<Analysis> {
  const { calendar } = history;
  const since = retainedSince(history);
  const prompt = judgePrompt(promptSetting(history, 'judgeScope') ?? null);
  const judges = promptSetting(history, 'judges').map(({ model }) => model);
  const settings = JSON.stringify([prompt, judges, history.timeZone]);
  const { rollups } = history;
  const last = latest.get(history);
  const known = last?.rollups === rollups && last.analysis.since === since ? last.analysis : null;
  const isCurrent = last?.settings === settings && last.stamp === databaseStamp(history);
  if (known && isCurrent && !startsOver && !change) return known;

  const from = since === null ? 0 : calendar.startOf(since);
  const { sessions } = select(history, { since: since ?? undefined });
  const clusters = known?.clusters ?? clustersOf(requestsIn(history, sessions).filter(({ time }) => time >= from));
  const promptHash = digestOf(prompt);
  const { result, stamp } = await withTables(history, async (tables) => {
    change?.(tables);
    noteJudges(tables, judges);
    const built = await build(tables, { clusters, calendar, from, promptHash, logs: history, startsOver });
    return {
      built,
      exemplars: storedExemplars(tables),
      judgements: judgementsIn(tables),
      durations: durationsIn(tables),
    };
  });
  const former = formerClusters(clusters, (fingerprint) => result.judgements.has(fingerprint));
  const analysis = { clusters, former, since, prompt, promptHash, ...result };
  latest.set(history, { analysis, rollups, stamp, settings });
  return analysis;
}

/** Removes all that the analysis has from sessions that are gone: their figures, their words, and the verdicts that saw those. */
export async function forgetPrompts(history: History, isGone: (session: SessionKey) => boolean): Promise<void> {
  if (databaseStamp(history) !== undefined)
    await analysisOf(history, { change: (tables) => dropWordsOf(tables, isGone) });
  // There is no telling whose words these hold.
  for (const file of damagedCopies(history)) fs.rmSync(file, { force: true });
}
