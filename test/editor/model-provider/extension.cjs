const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const vscode = require('vscode');

const VERDICT = { inScope: 'yes', tier: 'low', activity: 'review', reason: 'The replies are short.' };

/** What each model answers, in the pieces that it streams. */
const REPLIES = {
  steady: ['Here it is:\n```json\n', JSON.stringify(VERDICT), '\n```'],
  rambling: ['It depends.'],
};

/** Its first request meets a rate limit, as Copilot reports one. */
const LIMITED = 'limited';
REPLIES[LIMITED] = REPLIES.steady;
let hasBeenLimited = false;

/** Every request is noted in the home folder, for a test to read. */
function note(model, messages) {
  const text = messages.flatMap(({ content }) => content.map(({ value }) => value)).join('');
  fs.appendFileSync(path.join(os.homedir(), 'model-requests.jsonl'), `${JSON.stringify({ model, text })}\n`);
}

exports.activate = () =>
  void vscode.lm.registerLanguageModelChatProvider('fixture', {
    provideLanguageModelChatInformation: () =>
      Object.keys(REPLIES).map((id) => ({
        id,
        name: `Fixture ${id}`,
        family: id,
        version: '1',
        maxInputTokens: 100_000,
        maxOutputTokens: 1000,
        capabilities: {},
      })),
    async provideLanguageModelChatResponse({ id }, messages, _options, progress) {
      note(id, messages);
      if (id === LIMITED && !hasBeenLimited) {
        hasBeenLimited = true;
        throw Object.assign(new Error('Slow down.'), { name: 'LanguageModelError', code: 'RateLimited' });
      }
      for (const piece of REPLIES[id]) progress.report(new vscode.LanguageModelTextPart(piece));
    },
    provideTokenCount: async () => 1,
  });
