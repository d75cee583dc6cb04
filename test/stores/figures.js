/** What a store's facts say of its sessions, agents and days, which no later price or rule may change. `cli` returns a command's output. */
export function figuresOf(cli) {
  const { sessions } = JSON.parse(cli('sessions', '--json'));
  const rows = ['agent', 'day'].flatMap((by) => JSON.parse(cli('summary', '--by', by, '--json')).rows);
  const lines = [
    ...sessions.map(({ key, title, project }) => `${key} | ${title} | ${project}`),
    ...rows.map(
      ({ key, calls, userPrompts, toolCalls, toolErrors, tokens }) =>
        `${key} | ${calls} calls, ${userPrompts} prompts, ${toolCalls} tool calls, ${toolErrors} errors | ${Object.entries(tokens).flat().map(String).join(' ')}`,
    ),
  ];
  return lines.sort();
}
