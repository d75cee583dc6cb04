import http from 'node:http';

/** A catalog in the form that is published, with a model that the bundled one lacks: $2 in and $10 out. */
export const catalogWith = (...models) => [
  {
    id: 'anthropic',
    name: 'Anthropic',
    model_match: { contains: 'claude' },
    models: [
      { id: 'claude-nova-9', match: { equals: 'claude-nova-9' }, prices: { input_mtok: 2, output_mtok: 10 } },
      ...models,
    ],
  },
];

/** Serves `body` on a loopback port, and notes each request. */
export async function startPriceServer() {
  const mock = { body: JSON.stringify(catalogWith()), status: 200, requests: [] };
  const server = http.createServer(({ method, url, headers }, response) => {
    mock.requests.push({ method, url, headers });
    if (mock.status === null) response.destroy();
    else response.writeHead(mock.status, { connection: 'close' }).end(mock.body);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  mock.url = `http://127.0.0.1:${server.address().port}/data.json`;
  mock.stop = () => new Promise((closed) => server.close(closed).closeAllConnections());
  return mock;
}
