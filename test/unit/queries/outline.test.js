import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sectionsOf, serversInJson, serversInToml } from '../../../src/queries/price-tags/outline';

test('a section holds its subsections, and code and front matter hold no headings', () => {
  const text = '---\n# a\n---\n# A\n## é\n```sh\n# comment\n```\n#tag\n# B\r\n';
  expect(sectionsOf(text)).toEqual([
    { line: 3, bytes: 35 },
    { line: 4, bytes: 31 },
    { line: 9, bytes: 5 },
  ]);
});

test('servers are found among comments, and what they hold is no server', () => {
  const text = `{ /* "servers": { "a": {}
  */ "inputs": [{ "servers": { "b": {} } }],
  "servers": { // "c": {},
    "docs": { "url": "https://example.com/{", "env": { "d": {} } },
    "tickets":
      { "args": [{}], }`;
  expect(serversInJson(text)).toEqual([
    { name: 'docs', line: 3 },
    { name: 'tickets', line: 4 },
  ]);
});

test('any configuration gives the names of its servers', () => {
  const servers = fc.dictionary(fc.stringMatching(/^[a-z][\w. -]*$/), fc.dictionary(fc.string(), fc.jsonValue()));
  fc.assert(
    fc.property(servers, (mcpServers) => {
      const found = serversInJson(JSON.stringify({ mcpServers }, null, 2));
      expect(found.map(({ name }) => name)).toEqual(Object.keys(mcpServers));
    }),
  );
});

test("in TOML, a server's own tables are no servers", () => {
  expect(serversInToml('[mcp_servers.docs]\n[mcp_servers.docs.env]\n[mcp_servers."my tickets"]')).toEqual([
    { name: 'docs', line: 0 },
    { name: 'my tickets', line: 2 },
  ]);
});

test("Claude Code's own file lists servers for all projects, and under each", () => {
  const file = {
    mcpServers: { docs: { env: {} } },
    projects: { 'C:\\work\\shop': { history: [{}], mcpServers: { tickets: { env: {} } } } },
  };
  expect(serversInJson(JSON.stringify(file))).toEqual([
    { name: 'docs', line: 0 },
    { name: 'tickets', line: 0, project: 'C:\\work\\shop' },
  ]);
});
