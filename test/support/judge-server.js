import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';

export const verdict = (fields) =>
  JSON.stringify({ inScope: 'yes', tier: 'low', activity: 'review', reason: 'The replies are short.', ...fields });

/**
 * An OpenAI-compatible server on loopback. `answer(call, count)` gives a model's reply as text, a whole response as
 * `{ status, headers, body }`, or null to hang. `listing` takes the place of
 * its list of models. `requests` has all that arrived, and `calls` the completions.
 */
export async function startJudgeServer({ models = ['a', 'b', 'c'], listing, tags, answer = () => verdict() } = {}) {
  const judge = { requests: [], calls: [], answer };

  function respond({ url, headers }, body) {
    judge.requests.push({ url, headers, body });
    if (url === '/v1/models') return listing ?? { body: { object: 'list', data: models.map((id) => ({ id })) } };
    if (url === '/api/tags' && tags) return { body: { models: tags } };
    if (url !== '/v1/chat/completions') return { status: 404, body: { error: 'There is no such page.' } };
    const { model, messages } = JSON.parse(body);
    const call = { model, text: messages[0].content };
    const reply = judge.answer(call, judge.calls.push(call));
    return typeof reply === 'string'
      ? { body: { choices: [{ message: { role: 'assistant', content: reply } }] } }
      : reply;
  }

  const server = http.createServer(async (request, response) => {
    const reply = respond(request, await text(request));
    if (reply) response.writeHead(reply.status ?? 200, reply.headers).end(JSON.stringify(reply.body ?? ''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(judge, {
    endpoint: `http://127.0.0.1:${server.address().port}/v1`,
    stop: () => void server.close().closeAllConnections(),
  });
}
