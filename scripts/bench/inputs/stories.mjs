// What happens in the made-up sessions, in no agent's format. It is the sample data's stories, at any length.
import { buildSync } from 'esbuild';
import { ROOT } from '../../programs.mjs';

const modules = ['claude-code', 'meter', 'projects', 'random', 'story'];
const { outputFiles } = buildSync({
  stdin: { contents: modules.map((name) => `export * from './src/sample/${name}';`).join(''), resolveDir: ROOT },
  bundle: true,
  format: 'esm',
  write: false,
});
const sample = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
export const { claudeCodeLogs, Random } = sample;

const DAY_MS = 86_400_000;
const INCIDENTS = ['retry-loop', 'failure-run', 'revert', 'break', ...Array(8).fill(null)];

/** One turn for each of `incidents`, and no more than `steps` prompts and calls. */
export function story(random, { incidents, startedAt, project = random.pick(sample.PROJECTS), steps }) {
  const [branch, ...titles] = random.pick(project.work);
  const title = random.pick(titles);
  const beats = sample.meter(random, sample.storyOf(random, { project, branch, title }, incidents).slice(0, steps));
  return { project, branch, title, model: 'claude-sonnet-4-6', startedAt, beats };
}

export const someIncidents = (random, least, most) => random.some(least, most, () => random.pick(INCIDENTS));

/** A time in the half year before yesterday, which `share` goes through from 0 to 1. */
export const pastTime = (share) => Math.round(Date.now() - (2 + 180 * (1 - share)) * DAY_MS);

/** The stories of one long session, each of which fills the context window. `more` are further incidents of each. */
export function* stretches(random, startedAt, more = []) {
  for (let project; ;) {
    const next = story(random, { incidents: [...more, ...someIncidents(random, 7, 10)], startedAt, project });
    yield next;
    project = next.project;
    startedAt += next.beats.at(-1).until;
  }
}

/** Beats as `{ prompt, calls }`. */
export function turnsOf(beats) {
  const turns = [];
  for (const beat of beats) {
    if (beat.step.type === 'prompt') turns.push({ prompt: beat, calls: [] });
    else turns.at(-1).calls.push(beat);
  }
  return turns;
}

/** Each call has so many input tokens that are neither read from the cache nor written to it. */
export const UNCACHED = 3;

export const inputOf = ({ cached, fresh }) => UNCACHED + cached + fresh;

/** What a generator has written. `input` includes the cache. */
export class Totals {
  calls = 0;
  input = 0;
  output = 0;

  add(beats) {
    for (const { step, usage, inner } of beats) {
      if (step.type !== 'call') continue;
      this.calls++;
      this.input += inputOf(usage);
      this.output += usage.output;
      this.add(inner);
    }
  }
}

/** A tool call as `[name, arguments]`. `names` has each type's name and then those of its arguments. */
export function toolCall(tool, root, names) {
  const file = `${root}/${tool.file}`;
  const values = { read: [file], search: [tool.pattern], run: [tool.command], edit: [file, tool.from, tool.to] };
  const [name, ...keys] = names[tool.type];
  return [name, Object.fromEntries(keys.map((key, i) => [key, values[tool.type][i]]))];
}

export const outputOf = (tool) => tool.output ?? 'The edit was applied.';
