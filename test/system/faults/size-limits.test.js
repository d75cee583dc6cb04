// Logs past the stated limits, each read by the built command under a cap on processor time and on memory.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { writeEveryAgent } from '../../support/agent-logs';
import { ClaudeLog } from '../../support/claude-log';
import { runCommand } from '../../support/command';
import { jsonLines, scratchHome } from '../../support/home';
import { logsIn, writeLogs } from '../../support/log-values';

const MB = 1 << 20;
const MOST_SECONDS = 10;

/** The system ends a run that passes its seconds. Its peak of memory is looked at afterwards. */
function doctorUnderCaps(home, mostMegabytes) {
  const preload = home.write('meter.cjs', `process.on('exit', () => console.error(process.resourceUsage().maxRSS));`);
  const { status, stdout, stderr } = runCommand(home, ['doctor', '--json'], {
    preload,
    limits: [`-t ${MOST_SECONDS}`],
  });
  expect(status).toBe(0);
  expect(Number(stderr.trim().split('\n').at(-1)) / 1024).toBeLessThan(mostMegabytes);
  return JSON.parse(stdout).agents;
}

/** A log of two calls, with whatever `writeMiddle` puts between them. */
function homeAround(writeMiddle) {
  const home = scratchHome();
  const { file: name, records } = new ClaudeLog().prompt().call().call();
  writeMiddle(home.write(name, records.slice(0, 2)));
  home.append(name, `\n${jsonLines(records.slice(2))}`);
  return home;
}

const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
const appending = (text) => (file) => fs.appendFileSync(file, text);
const callWith = (extra) =>
  JSON.stringify(new ClaudeLog('other').call({ sessionId: 'session' }).records[0]).replace('{', `{"extra":${extra},`);

describe.skipIf(process.platform === 'win32')('under the caps', () => {
  test.each([
    ['nested 490 deep', () => nested(490)],
    ['of 100 MB', () => `"${'x'.repeat(100 * MB)}"`],
  ])('a line %s is read', async (_, extra) => {
    const home = homeAround(appending(callWith(extra())));
    expect(doctorUnderCaps(home, 300)[0].skippedLines).toBe(0);
    expect((await home.totals()).calls).toBe(3);
  });

  test.each([
    ['nested 510 deep', (file) => appending(callWith(nested(510)))(file)],
    ['nested five million deep', (file) => appending(callWith(nested(5e6)))(file)],
    // The file is sparse, so the line takes no room on disk.
    ['of 1 GB', (file) => fs.truncateSync(file, 1024 * MB)],
  ])('a line %s is skipped and reported', async (_, writeMiddle) => {
    const home = homeAround(writeMiddle);
    expect(doctorUnderCaps(home, 300)[0]).toMatchObject({ skippedLines: 1, failedSources: 0 });
    expect((await home.totals()).calls).toBe(2);
  });

  test('a document of 1 GB is reported, and costs only itself', () => {
    const home = homeAround(() => {});
    fs.truncateSync(home.write('.gemini/tmp/shop/chats/session-a.json', '{"messages":"'), 1024 * MB);
    const agents = doctorUnderCaps(home, 300);
    expect(agents[0].sessions).toBe(1);
    expect(agents.find(({ id }) => id === 'gemini-cli').failedSources).toBe(1);
  });

  /** Every agent's logs, with `change` made to the JSON of each record. */
  function everyAgentWith(change) {
    const home = scratchHome();
    const logs = JSON.parse(change(JSON.stringify(logsIn(writeEveryAgent(scratchHome(), 'WORDS')))));
    writeLogs(home, logs);
    return home;
  }

  test("long runs of blank lines, spaces and opening marks in any agent's text are read", () => {
    const runs = ['\n', ' ', '<a', '[', '/', 'A1'].map((unit) => unit.repeat(150_000 / unit.length));
    const home = everyAgentWith((json) =>
      json.replaceAll('WORDS', JSON.stringify(`Fix${runs.join('x')}`).slice(1, -1)),
    );
    const agents = doctorUnderCaps(home, 400).filter(({ sources }) => sources > 0);
    expect(agents.filter(({ sessions, problems }) => sessions === 0 || problems.length > 0)).toEqual([]);
  });

  test("any agent's text that is a list nested 20,000 deep instead stops no run", () => {
    const home = scratchHome();
    const logs = logsIn(writeEveryAgent(scratchHome(), 'WORDS')).filter(({ schema }) => !schema);
    writeLogs(home, logs, { file: (text) => text.replaceAll('"WORDS"', nested(20_000)) });
    new ClaudeLog('sound').prompt().call().saveIn(home);
    const [claude] = doctorUnderCaps(home, 300);
    expect(claude.skippedLines).toBeGreaterThan(0);
    expect(claude.sessions).toBeGreaterThan(0);
  });
});
