/** What a store's facts say of its sessions, agents and days, which no later price or rule may change. `cli` runs a command. */
export async function figuresOf(cli) {
  const json = async (...args) => JSON.parse((await cli(...args, '--json')).stdout);
  const { sessions } = await json('sessions');
  const rows = [...(await json('summary', '--by', 'agent')).rows, ...(await json('summary', '--by', 'day')).rows];
  const lines = [
    ...sessions.map(({ key, title, project }) => `${key} | ${title} | ${project}`),
    ...rows.map(
      ({ key, calls, userPrompts, toolCalls, toolErrors, tokens }) =>
        `${key} | ${calls} calls, ${userPrompts} prompts, ${toolCalls} tool calls, ${toolErrors} errors | ${Object.entries(tokens).flat().map(String).join(' ')}`,
    ),
  ];
  return lines.sort();
}
