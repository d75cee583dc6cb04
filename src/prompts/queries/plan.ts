// The dry run: what a run would ask, of whom, and what stands in its way. It touches no network.
import { distinct } from '../../model/collections';
import { isLoopback, refusalOf, routeOf, untrustedAmong } from '../judges/hosts';
import type { JudgeSetting } from '../judges/judge';
import { apiRoot } from '../../settings/addresses';
import type { History } from '../../queries/history';
import { RequestError } from '../../model/request-error';
import type { Filter } from '../../queries/selection';
import { selectClusters } from './clusters';
import { settingFaults, promptSetting } from './settings';
import { tierMapFaults, tierMapOf } from './tiers';

/** For a judge that has not answered yet. */
const GUESSED_CALL_MS = 10_000;

export interface PlanRequest {
  readonly filter?: Filter;
  /** By default, all that are listed in the settings. */
  readonly judges?: readonly string[];
  /** Takes the place of the judges' own. */
  readonly endpoint?: string;
  /** Calls per judge. */
  readonly limit?: number;
  /** Whether the editor's own models can be asked. */
  readonly inEditor?: boolean;
}

export interface PlannedJudge extends JudgeSetting {
  /** Where its requests go, in words. */
  readonly destination: string;
  /** A host on that way that the user has not allowed. */
  readonly untrustedHost: string | null;
  /** What it would be asked about, most expensive first. */
  readonly fingerprints: readonly string[];
}

export type JudgingPlan = Awaited<ReturnType<typeof judgePlan>>;

function chosenJudges(history: History, { judges: names, endpoint, inEditor }: PlanRequest): JudgeSetting[] {
  if (endpoint !== undefined && !apiRoot(endpoint))
    throw new RequestError(
      'An endpoint is an http or https address with no password or query, such as http://localhost:11434/v1.',
    );
  const listed = promptSetting(history, 'judges');
  const usable = listed.filter((judge) => inEditor || judge.endpoint !== undefined);
  return distinct(names ?? usable.map(({ model }) => model)).map((model) => {
    const judge = listed.findLast((each) => each.model === model) ?? { model };
    // A judge's key is for its own endpoint only.
    return endpoint === undefined || endpoint === judge.endpoint ? judge : { model, endpoint };
  });
}

const routeFor = ({ model, endpoint }: JudgeSetting) =>
  endpoint === undefined ? [] : routeOf(apiRoot(endpoint)!, model);

function destinationOf(judge: JudgeSetting): string {
  if (judge.endpoint === undefined) return "the editor's provider of this model, which may be a remote service";
  const describe = (url: URL) =>
    `${url.host} (${isLoopback(url) ? 'this machine' : url.protocol === 'https:' ? 'remote' : 'remote, unencrypted'})`;
  return routeFor(judge).map(describe).join(', and from there ');
}

function judgeFaults({ model, endpoint, untrustedHost }: PlannedJudge, inEditor = false): string[] {
  if (endpoint === undefined && !inEditor) return [`${model} has no endpoint. Give one with --endpoint URL.`];
  return untrustedHost === null ? [] : [`${model} ${refusalOf(untrustedHost)}`];
}

export async function judgePlan(history: History, request: PlanRequest) {
  const chosen = chosenJudges(history, request);
  const { analysis, clusters: selected } = await selectClusters(history, request.filter);
  const allowed = selected.map(({ view }) => view).filter(({ excluded }) => !excluded);
  const clusters = allowed.flatMap((view) => {
    const lacks = chosen
      .map(({ model }) => model)
      .filter((model) => !view.judgement?.verdicts.some(({ judge }) => judge === model));
    return lacks.length > 0 ? { ...view, lacks } : [];
  });
  const trustedHosts = promptSetting(history, 'trustedHosts');
  const judges = chosen.map((judge) => ({
    ...judge,
    destination: judge.endpoint === undefined && !request.inEditor ? 'nowhere' : destinationOf(judge),
    untrustedHost: untrustedAmong(routeFor(judge), trustedHosts),
    fingerprints: clusters
      .filter(({ lacks }) => lacks.includes(judge.model))
      .slice(0, request.limit)
      .map(({ fingerprint }) => fingerprint),
  }));
  const total = (each: (judge: PlannedJudge) => number) =>
    judges.reduce((sum, judge) => sum + judge.fingerprints.length * each(judge), 0);
  return {
    judges,
    /** Those that lack a verdict, with the judges that owe one. */
    clusters,
    /** The verdicts that are lacking, and how many of them this run would ask for. */
    pending: clusters.reduce((sum, { lacks }) => sum + lacks.length, 0),
    calls: total(() => 1),
    estimatedMs: total(({ model }) => analysis.durations.get(model) ?? GUESSED_CALL_MS),
    excluded: selected.length - allowed.length,
    /** With any, nothing may be sent. */
    problems: [
      ...settingFaults(history),
      ...judges.flatMap((judge) => judgeFaults(judge, request.inEditor)),
      ...tierMapFaults(tierMapOf(history)),
    ],
    trustedHosts,
  };
}
