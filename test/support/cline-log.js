export const START = Date.UTC(2026, 2, 1, 9);
export const ms = (second) => START + second * 1000;

export const storage = (extension, data = '.config/Code') => `${data}/User/globalStorage/${extension}`;
export const CLINE = storage('saoudrizwan.claude-dev');

/** An entry of `ui_messages.json`. */
export const say = (second, kind, text, more = {}) => ({
  ts: ms(second),
  type: 'say',
  say: kind,
  text: typeof text === 'string' ? text : JSON.stringify(text),
  ...more,
});

/** The usage of so many equal requests. */
export const times = (count) => ({
  tokensIn: 10 * count,
  tokensOut: 20 * count,
  cacheReads: 300 * count,
  cacheWrites: 40 * count,
  cost: 0.25 * count,
});

export const request = (second, payload = times(1), more = {}) => say(second, 'api_req_started', payload, more);

/** Writes a task's folder. `files` are its other documents, by name. Returns the path of `ui_messages.json`. */
export function writeTask(home, folder, id, entries, files = {}) {
  for (const [name, document] of Object.entries(files))
    home.write(`${folder}/tasks/${id}/${name}.json`, JSON.stringify(document));
  return home.write(`${folder}/tasks/${id}/ui_messages.json`, JSON.stringify(entries));
}
