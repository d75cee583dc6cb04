// Models wrap their JSON in code fences, reasoning and remarks.
import { plainLine, truncate } from '../../format/text';
import { maskSecrets } from '../../model/secrets';
import { isObject, parseIfJson } from '../../readers/shared/json-values';
import { ANSWERS, type Question, type Verdict } from '../verdict';
import { JudgeError } from './judge';

const REASON_LENGTH = 400;
const QUOTE_LENGTH = 120;
/** The answer comes last, so a long reply's end is enough. */
const REACH = 20_000;
/** Some chat templates open the tag themselves, so only its end shows. */
const REASONING = /^[^]*<\/(?:think|thinking|reasoning)>/i;
const UNFINISHED_REASONING = /^\s*<(?:think|thinking|reasoning)>/i;
const FLAT_OBJECT = /\{\s*"(?:[^"\\]|\\.)*"(?:[^{}"]|"(?:[^"\\]|\\.)*")*\}/y;

/** Text from a judge, fit to be shown and stored. */
export const shortened = (text: string, length = QUOTE_LENGTH): string =>
  truncate(plainLine(maskSecrets(text.trim().slice(0, REACH))), length);

function objectAt(text: string, start: number): Record<string, unknown> | null {
  FLAT_OBJECT.lastIndex = start;
  const parsed = parseIfJson(FLAT_OBJECT.exec(text)?.[0]);
  return isObject(parsed) ? (parsed as Record<string, unknown>) : null;
}

/** Earlier ones are drafts. */
const lastAnswerIn = (text: string) =>
  Array.from(text.matchAll(/\{/g), ({ index }) => objectAt(text, index)).findLast(
    (object) => object !== null && Object.keys(ANSWERS).some((question) => question in object),
  );

const invalid = (why: string) => new JudgeError('answer', `gave an invalid answer: ${why}.`);

function answerTo<Q extends Question>(question: Q, value: unknown): Verdict[Q] {
  const word = typeof value === 'boolean' ? (value ? 'yes' : 'no') : typeof value === 'string' ? value : '';
  const answer = ANSWERS[question].find((allowed) => allowed === word.trim().toLowerCase());
  if (answer) return answer as Verdict[Q];
  const found = value === undefined ? 'missing' : shortened(JSON.stringify(value));
  throw invalid(`${question} is ${found}, and must be one of ${ANSWERS[question].join(', ')}`);
}

export function verdictIn(reply: string): Verdict {
  const text = reply.replace(REASONING, '');
  if (UNFINISHED_REASONING.test(text)) throw invalid('it ends in the middle of its reasoning');
  const answer = lastAnswerIn(text.slice(-REACH));
  if (!answer) throw invalid(text.trim() === '' ? 'it is empty' : `there is no verdict in "${shortened(text)}"`);
  return {
    inScope: answerTo('inScope', answer.inScope),
    tier: answerTo('tier', answer.tier),
    activity: answerTo('activity', answer.activity),
    reason: typeof answer.reason === 'string' ? shortened(answer.reason, REASON_LENGTH) : '',
  };
}
