// What happens in a sample session, in no agent's format.
import type { Project } from './projects';
import type { Random } from './random';

export type Tool =
  | { readonly type: 'read'; readonly file: string; readonly output: string }
  | { readonly type: 'search'; readonly pattern: string; readonly output: string }
  | { readonly type: 'run'; readonly command: string; readonly output: string; readonly exitCode: number }
  | { readonly type: 'edit'; readonly file: string; readonly from: string; readonly to: string }
  | { readonly type: 'delegate'; readonly task: string; readonly steps: readonly Step[]; readonly output: string };

export type Step =
  | { readonly type: 'prompt'; readonly text: string; readonly afterMinutes: number }
  | { readonly type: 'call'; readonly text: string; readonly tool: Tool | null }
  | { readonly type: 'compaction'; readonly text: string };

export type Incident = 'retry-loop' | 'failure-run' | 'revert' | 'subagent' | 'break' | 'compaction';

export interface Task {
  readonly project: Project;
  readonly branch: string;
  readonly title: string;
}

const VERBS = ['load', 'validate', 'format', 'update', 'merge', 'archive'];
const FOLLOW_UPS = [
  'Good. Now handle the empty case too.',
  'Add tests for that, including the error path.',
  'That works, but it repeats the helper above. Can you share the code?',
  'Check whether anything else relied on the old behaviour.',
  'Tidy up the names and run everything once more.',
];

const call = (text: string, tool: Tool | null = null): Step => ({ type: 'call', text, tool });
const run = (text: string, command: string, output: string, exitCode = 0) =>
  call(text, { type: 'run', command, output, exitCode });

/** One turn for each entry of `turns`, in which that incident happens, if any. Work on a branch ends with a commit. */
export function storyOf(random: Random, { project, branch, title }: Task, turns: readonly (Incident | null)[]): Step[] {
  const { files, nouns, test, stuck } = project;
  const name = () => random.pick(VERBS) + random.pick(nouns).replace(/^./, (letter) => letter.toUpperCase());
  const code = (noun = random.pick(nouns)) =>
    `export async function ${name()}(${noun}Id: string, options: Options = {}) {\n` +
    `  const ${noun} = await store.find(${noun}Id, { timeoutMs: ${random.between(100, 9000)} });\n` +
    `  if (!${noun}) throw new NotFoundError('${noun}', ${noun}Id);\n  return ${name()}(${noun}, options);\n}\n`;
  const codeBlock = (least: number, most: number) => random.some(least, most, () => code()).join('\n');
  const read = (file = random.pick(files)) =>
    call(`I'll read ${file}.`, { type: 'read', file, output: codeBlock(10, 60) });
  const search = (pattern = name()) => {
    const matches = random.some(3, 30, () => `${random.pick(files)}:${random.between(1, 400)}:  ${pattern}(id);`);
    return call(`Let me see where ${pattern} is used.`, { type: 'search', pattern, output: matches.join('\n') });
  };
  const edit = (text: string, file = random.pick(files), from = codeBlock(1, 4), to = codeBlock(3, 14)) =>
    call(text, { type: 'edit', file, from, to });
  const check = (commits: boolean) => {
    const passed = random.some(20, 70, () => ` ✓ ${name()} handles case ${random.between(1, 40)}`);
    const command = commits ? `${test} && git commit -qam '${title}'` : test;
    return run('Now the tests.', command, `${passed.join('\n')}\n\n${passed.length} passed`);
  };
  const note = () => `- ${name()} in ${random.pick(files)} now calls ${name()}, and throws when nothing is found.`;
  const explore = () => [search(), ...random.some(1, 4, () => read())];

  const incidents: Record<Incident, () => Step[]> = {
    'retry-loop': () => random.some(4, 7, (i) => run(i ? "I'll try that again." : 'One more check.', ...stuck, 1)),
    'failure-run': () =>
      [
        run("I'll check the types.", 'npx tsc --noEmit', `${files[0]}(41,7): error TS2322: Type mismatch.`, 2),
        run('Perhaps the linter can fix it.', 'npx eslint --fix src', '✖ 3 problems (3 errors, 0 warnings)', 1),
        run('There may be a script for this.', 'npm run fix', 'npm error Missing script: "fix"', 1),
        run('Or a make target.', 'make fix', "make: *** No rule to make target 'fix'.  Stop.", 2),
      ].slice(0, random.between(3, 4)),
    revert() {
      const file = random.pick(files);
      const [from, to] = [`  const result = await ${name()}(id);\n`, `  const result = cache.get(id);\n`];
      return [
        edit('A cache should make this faster.', file, from, to),
        run('Now the tests.', test, ' ✗ returns the latest value after an update\n\n1 failed', 1),
        edit("The cache serves stale values, so I'll take it out.", file, to, from),
      ];
    },
    subagent() {
      const task = `Find every caller of ${name()}`;
      const output = `It is called from ${files.slice(0, 3).join(', ')}. Only the first checks the result.`;
      const steps: Step[] = [{ type: 'prompt', text: task, afterMinutes: 0 }, ...explore(), ...explore(), call(output)];
      return [call("I'll have a subagent survey the callers.", { type: 'delegate', task, steps, output })];
    },
    break: () => [],
    compaction: () => [{ type: 'compaction', text: `Goal: ${title}. Changed so far:\n${codeBlock(20, 30)}` }],
  };

  return turns.flatMap((incident, turn): Step[] => [
    {
      type: 'prompt',
      text:
        turn === 0
          ? `${title}. Keep the change small, and run the tests.`
          : FOLLOW_UPS[(turn - 1) % FOLLOW_UPS.length]!,
      afterMinutes: incident === 'break' ? random.between(65, 90) : 0.5 + random.next() * 3,
    },
    ...explore(),
    ...(incident ? incidents[incident]() : []),
    ...random.some(1, 3, () => [read(), edit(`Next I'll change ${name()}.`)]).flat(),
    check(branch !== 'main' && turn === turns.length - 1),
    call(`Done, and the tests pass.\n${random.some(3, 8, note).join('\n')}`),
  ]);
}
