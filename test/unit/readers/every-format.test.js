import { describe, expect, test } from 'vitest';
import { READERS } from '../../../src/readers';
import { AGENT_LOGS } from '../../support/agent-logs';
import { scratchHome } from '../../support/home';
import { logsIn, writeLogs } from '../../support/log-values';
import { storeText } from '../../support/store-files';

const WORDS = 'Répare 合計 🛒 in a/b';
const TAIL = 'Zq7Lw9Xk2Mv4Rt8Bn3Hs';

const reversed = (_, value) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
const escaped = (mark) => (mark === '/' ? '\\/' : `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);

const SPELLINGS = {
  CRLF: { file: (text) => text.replaceAll('\n', '\r\n') },
  'a byte-order mark': { file: (text) => `\ufeff${text}` },
  'blank lines': { file: (text) => text.replaceAll('\n', '\n\n \n') },
  'no final newline': { file: (text) => text.trimEnd() },
  spaces: { json: (record) => JSON.stringify(record, null, 1).replaceAll('\n', ' ') },
  'another key order': { json: (record) => JSON.stringify(record, reversed) },
  escapes: { json: (record) => JSON.stringify(record).replace(/[^ -~]|\//g, escaped) },
};

async function reading(home) {
  const engine = await home.engine({ store: null });
  const answers = await Promise.all(['sessions', 'summary', 'context'].map((name) => engine.ask(name, {})));
  const problems = (await engine.ask('doctor', {})).agents.flatMap((agent) => agent.problems);
  return JSON.parse(JSON.stringify({ answers, problems }).replaceAll(home.path, '~'));
}

test('every reader that gives figures is tried here', () => {
  const tried = new Set(Object.keys(AGENT_LOGS).map((name) => name.split(' ')[0]));
  expect(READERS.map(({ id }) => id).filter((id) => !tried.has(id))).toEqual(['cursor']);
});

describe.each(Object.entries(AGENT_LOGS))('%s', (name, write) => {
  function homeWith(words) {
    const home = scratchHome();
    write(home, words);
    return home;
  }

  test('ordinary files read like clean ones', async () => {
    const home = homeWith(WORDS);
    const clean = await reading(home);
    expect(clean.problems).toEqual([]);
    expect(clean.answers[0].sessions[0]).toMatchObject({ agent: name.split(' ')[0], title: WORDS });
    expect(clean.answers[1].totals.calls).toBeGreaterThan(1);
    const files = logsIn(home).filter(({ schema }) => !schema);
    for (const [spelling, how] of files.length > 0 ? Object.entries(SPELLINGS) : []) {
      writeLogs(home, files, how);
      expect.soft(await reading(home), spelling).toEqual(clean);
    }
  });

  test('the store holds no planted secret', async () => {
    const home = homeWith(`Use ghp_${TAIL} with DB_PASSWORD=${TAIL} at https://bot:${TAIL}@example.com`);
    expect((await home.ask('sessions')).sessions[0].title).toMatch(/^Use \[secret\] with/);
    expect(storeText(home)).not.toContain(TAIL);
  });
});
