// All that a judge is ever sent is made here.
import { JUDGE_MARK } from '../../analysis/openings';
import { baseName, isHomeFolder } from '../../model/paths';
import { maskSecrets } from '../../model/secrets';
import { sumOf } from '../../model/tokens';
import type { Cluster } from '../clusters';
import type { Exemplar } from '../exemplar';
import { figuresOf, lowerMedian } from '../requests';
import PROMPT from './prompt.md';

const DEFAULT_SCOPE = 'work on the software project that it ran in.';

/** The part that is the same for every cluster. A checkout's line ends must not make it another prompt. */
export const judgePrompt = (scope: string | null): string =>
  `${JUDGE_MARK}.\n\n${PROMPT.replaceAll('\r\n', '\n').replace('{scope}', () => scope ?? DEFAULT_SCOPE)}`;

/** The person and the project's path are no judge's business, and the model that ran would only sway it. */
export function judgeRequest(prompt: string, { identity, requests }: Cluster, exemplar: Exemplar): string {
  const typical = (of: (bucket: (typeof requests)[number]['buckets'][number]) => number | null) =>
    lowerMedian(requests.flatMap(({ buckets }) => sumOf(buckets, of) ?? []));
  const data = {
    project: identity.project && (isHomeFolder(identity.project) ? '~' : baseName(identity.project)),
    startedBy: identity.kind,
    opening: identity.opening,
    requests: requests.length,
    paired: figuresOf(requests).paired,
    medianCallsPerRequest: typical(({ calls }) => calls),
    medianOutputTokensPerRequest: typical(({ tokens }) => tokens.output),
    ...exemplar,
  };
  // Masked once more, since stored text is only as clean as the rules of its day.
  const json = JSON.stringify(data, (_, value: unknown) => (typeof value === 'string' ? maskSecrets(value) : value), 2);
  // JSON's own escape keeps the text from closing the tag.
  return `${prompt}\n<data>\n${json.replaceAll('</', '<\\/')}\n</data>\n`;
}
