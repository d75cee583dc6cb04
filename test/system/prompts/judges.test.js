import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { JudgeError } from '../../../src/prompts/judges/judge';
import { verdictIn } from '../../../src/prompts/judges/reply';
import { verdict } from '../../support/judge-server.js';
import { homeWithJobs, JOBS, jobsIn, judgeServer } from '../../unit/prompts/support.js';

const failure = (status, error, wait = '0') => ({ status, headers: { 'retry-after': wait }, body: { error } });

describe('trouble with the second of three clusters loses nothing', () => {
  test.each([
    [
      'an invalid answer',
      verdict({ tier: 'huge' }),
      [0, 1, 2],
      /^a gave an invalid answer: tier is "huge", and must be one of low, medium, high\.$/,
    ],
    [
      'a 429',
      failure(429, { message: 'Slow down' }),
      [0, 1, 1, 1, 2],
      /^a is rate-limited \(HTTP 429: Slow down\)\. It was tried 3 times\.$/,
    ],
    [
      'a 429 with a long wait',
      failure(429, 'Daily limit', '7200'),
      [0, 1],
      /It asks for a wait of 2h 00m\. It was asked nothing more/,
    ],
    ['a spent quota', failure(429, { message: 'Pay', type: 'insufficient_quota' }), [0, 1], /^a is out of quota/],
    ['a 500', failure(500, 'Out of memory'), [0, 1, 1, 1, 2], /^a had a server error \(HTTP 500: Out of memory\)/],
    ['a 400', failure(400, { message: 'Too long' }), [0, 1, 2], /^a turned the request down \(HTTP 400: Too long\)/],
    ['a page that is no completion', { body: '<html>' }, [0, 1, 2], /something other than the protocol's JSON/],
    ['a hang', null, [0, 1], /^a gave no answer within 2s\. It was asked nothing more\.$/],
  ])('%s', async (_, trouble, asked, message) => {
    const home = homeWithJobs();
    const server = await judgeServer({ answer: ({ text }) => (text.includes(JOBS[1]) ? trouble : verdict()) });
    const request = { judges: ['a'], endpoint: server.endpoint };
    const run = await home.judge(request, trouble === null ? { timeoutMs: 2000 } : {});
    const lacking = asked.includes(2) ? [1] : [1, 2];
    expect(jobsIn(server.calls.splice(0))).toEqual(asked);
    expect(run).toMatchObject({
      saved: 3 - lacking.length,
      pending: lacking.length,
      failures: [{ message: expect.stringMatching(message) }],
    });

    server.answer = () => verdict();
    expect(await home.judge(request)).toMatchObject({ pending: 0, failures: [] });
    expect(jobsIn(server.calls)).toEqual(lacking);
  });
});

test('a judge that is busy once is waited for', async () => {
  const { endpoint } = await judgeServer({ answer: (_, count) => (count === 1 ? failure(429, 'Wait') : verdict()) });
  expect(await homeWithJobs().judge({ judges: ['a'], endpoint })).toMatchObject({ saved: 3, failures: [] });
});

test.each([
  ['is missing', failure(404, 'No such page')],
  ['is forbidden', failure(403, 'Not with this key')],
  ['fails', failure(500, 'Oops')],
  ['has another shape', { body: [{ name: 'a' }] }],
  ['is no JSON object', { body: '<html>' }],
  ['lacks the alias', { body: { data: [{ id: '/models/large.gguf' }] } }],
])('an endpoint works when its list of models %s', async (_, listing) => {
  const { endpoint } = await judgeServer({ listing });
  expect(await homeWithJobs().judge({ judges: ['a'], endpoint })).toMatchObject({ saved: 3, failures: [] });
});

test.each([400, 404])(
  'an unlisted model that gets a %i is asked once, and the listed ones are named',
  async (status) => {
    const { endpoint } = await judgeServer({ answer: () => failure(status, 'No such model') });
    expect(await homeWithJobs().judge({ judges: ['x'], endpoint })).toMatchObject({
      sent: 1,
      failures: [{ message: expect.stringMatching(/No such model.*unknown at .*, which offers a, b and c\./) }],
    });
  },
);

test('a judge that keeps failing is left, and the next one is asked', async () => {
  const { endpoint } = await judgeServer({ answer: ({ model }) => (model === 'a' ? failure(503, 'Down') : verdict()) });
  expect(await homeWithJobs().judge({ judges: ['a', 'b'], endpoint })).toMatchObject({ sent: 5, saved: 3, pending: 3 });
});

test('cancelling ends a wait at once, and keeps what was saved', async () => {
  const home = homeWithJobs();
  const stop = new AbortController();
  const { endpoint } = await judgeServer({ answer: (_, count) => (count === 1 ? verdict() : (stop.abort(), null)) });
  const run = await home.judge({ judges: ['a'], endpoint }, { signal: stop.signal });
  expect(run).toEqual({ sent: 2, saved: 1, pending: 2, failures: [], cancelled: true });
  expect(home.sql('SELECT * FROM verdicts')).toHaveLength(1);
});

test('three judges give the lowest scope, the highest tier and the majority activity, also to sqlite3', async () => {
  const home = homeWithJobs();
  const answers = [
    { a: ['yes', 'low', 'review'], b: ['no', 'high', 'testing'], c: ['unclear', 'medium', 'testing'] },
    { a: ['yes', 'low', 'docs'], b: ['unclear', 'low', 'feature'], c: ['yes', 'low', 'review'] },
    { a: ['yes', 'medium', 'docs'], b: ['yes', 'medium', 'docs'], c: ['yes', 'medium', 'docs'] },
  ];
  function answer(call) {
    const [inScope, tier, activity] = answers[jobsIn([call])[0]][call.model];
    return verdict({ inScope, tier, activity });
  }
  await home.judge({ judges: ['a', 'b', 'c'], endpoint: (await judgeServer({ answer })).endpoint });

  const { clusters, totals } = await home.ask('promptClusters', {});
  expect(clusters.map(({ judgement }) => judgement)).toMatchObject([
    { judges: 3, inScope: 'no', tier: 'high', activity: 'testing', split: ['inScope', 'tier', 'activity'] },
    { judges: 3, inScope: 'unclear', tier: 'low', activity: 'split', split: ['inScope', 'activity'] },
    { judges: 3, inScope: 'yes', tier: 'medium', activity: 'docs', split: [] },
  ]);
  expect(totals.outOfScopeUsd).toBe(clusters[0].costUsd);
  const rows = clusters.map(
    ({ fingerprint }) => home.sql(`SELECT * FROM consensus WHERE fingerprint = '${fingerprint}'`)[0],
  );
  expect(rows.map((row) => Object.values(row).slice(1))).toEqual([
    [3, 'no', 'high', 'testing', 2, 2, 1],
    [3, 'unclear', 'low', 'split', 1, 0, 2],
    [3, 'yes', 'medium', 'docs', 0, 0, 0],
  ]);
  expect(home.sql("SELECT DISTINCT tier, tier_n FROM current_verdicts WHERE tier = 'high'")).toEqual([
    { tier: 'high', tier_n: 2 },
  ]);
});

describe('a reply', () => {
  const final = verdict({ tier: 'high', reason: 'It edits {many} "files".' });
  test.each([
    final,
    `\`\`\`json\n${JSON.stringify(JSON.parse(final), null, 2)}\n\`\`\``,
    `<think>Perhaps ${verdict()}? No. {</think>\n${final}`,
    `The 5" screen {sic} matters.</think>${final}`,
    `First I thought ${verdict()}, but it is:\n${final}\nI hope that helps {:`,
    `{"verdict": ${final}}`,
    final.replace('"yes"', 'true').replace('high', ' High'),
  ])('is read from %j', (reply) => expect(verdictIn(reply)).toEqual(JSON.parse(final)));

  test.each([
    ['', 'it is empty'],
    ['It depends.', 'there is no verdict in "It depends."'],
    [`<think>Perhaps ${final}`, 'in the middle of its reasoning'],
    [final.slice(0, -9), 'there is no verdict'],
    [verdict({ activity: undefined }), 'activity is missing'],
    [verdict({ tier: true }), 'tier is true'],
  ])('is invalid as %j', (reply, why) => expect(() => verdictIn(reply)).toThrow(why));

  test('gives a verdict or a clear error, whatever it holds', () =>
    fc.assert(
      fc.property(fc.array(fc.constantFrom('{', '}', '"', '\\', ':', '"tier"', '1', '</think>', final)), (pieces) => {
        try {
          return verdictIn(pieces.join('')).tier === 'high';
        } catch (error) {
          return error instanceof JudgeError;
        }
      }),
    ));
});
