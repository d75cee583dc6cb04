import { expect, test } from 'vitest';
import { editFor } from '../../../src/settings/agent-files';
import { applyEdit } from './support';

const CAP = { path: ['limit'], value: 160_000 };
const MODEL = { path: ['agents', 'model'], value: 'small' };
const SERVER = { path: ['servers', 'my.server', 'enabled'], value: false };
const SKILL = { path: ['skills', 'config'], item: { name: 'x', enabled: false }, isListed: true };
const DENY = { path: ['permissions', 'deny'], item: 'Workflow', isListed: true };

test.each([
  ['an empty file', 'toml', CAP, '', 'limit = 160000\n'],
  [
    'a key above the first table',
    'toml',
    CAP,
    'a = 1\n\n# Mine\n[t]\nlimit = 5\n',
    'a = 1\nlimit = 160000\n\n# Mine\n[t]\nlimit = 5\n',
  ],
  ['a file that starts with a table', 'toml', CAP, '#:schema x\n[t]\n', '#:schema x\nlimit = 160000\n[t]\n'],
  ['a value with a comment', 'toml', CAP, '"limit"  =  5  # why # not\n', '"limit"  =  160000  # why # not\n'],
  ['a text with a hash', 'toml', MODEL, 'agents.model = "a # b" # c\n', 'agents.model = "small" # c\n'],
  [
    'a text that looks like a table',
    'toml',
    CAP,
    'a = """\n[t]\nlimit = 1\n"""\n[t]\n',
    'a = """\n[t]\nlimit = 1\n"""\nlimit = 160000\n[t]\n',
  ],
  ['a list over several lines', 'toml', CAP, 'a = [\n  ["b"],\n]\n[t]\n', 'a = [\n  ["b"],\n]\nlimit = 160000\n[t]\n'],
  ['a table that exists', 'toml', MODEL, '[agents]\nmax = 2\n\n[t]\n', '[agents]\nmax = 2\nmodel = "small"\n\n[t]\n'],
  ['only a table below it', 'toml', MODEL, '[agents.reviewer]\n', 'agents.model = "small"\n[agents.reviewer]\n'],
  [
    'a quoted name',
    'toml',
    SERVER,
    '[servers."my.server"]\nx = 1\n[servers."my.server".env]\n',
    '[servers."my.server"]\nx = 1\nenabled = false\n[servers."my.server".env]\n',
  ],
  [
    'a list of tables',
    'toml',
    SKILL,
    '[[skills.config]]\nname = "y"\n',
    '[[skills.config]]\nname = "y"\n\n[[skills.config]]\nname = "x"\nenabled = false\n',
  ],
  [
    'an inline list',
    'toml',
    SKILL,
    '[skills]\nconfig = [{ name = "y" }]\n',
    '[skills]\nconfig = [{ name = "y" }, { name = "x", enabled = false }]\n',
  ],
  ["Windows' marks", 'toml', CAP, '\ufeffa = 1\r\n[t]\r\n', '\ufeffa = 1\r\nlimit = 160000\r\n[t]\r\n'],
  ['no final newline', 'toml', CAP, 'a = 1', 'a = 1\nlimit = 160000'],
  [
    'comments',
    'jsonc',
    CAP,
    '{\n\t// Mine\n\t"a": 1, // why\n}\n',
    '{\n\t// Mine\n\t"a": 1, // why\n\t"limit": 160000,\n}\n',
  ],
  [
    'a value',
    'json',
    CAP,
    '\ufeff{\r\n  "limit": 5,\r\n  "a": 1\r\n}',
    '\ufeff{\r\n  "limit": 160000,\r\n  "a": 1\r\n}',
  ],
  ['a new object', 'json', MODEL, '{\n  "a": 1\n}\n', '{\n  "a": 1,\n  "agents": {\n    "model": "small"\n  }\n}\n'],
  ['a list', 'json', DENY, '{ "permissions": { "deny": ["A"] } }', '{ "permissions": { "deny": ["A", "Workflow"] } }'],
])('%s (%s) is edited, and the edit can be taken back', (_, syntax, entry, before, after) => {
  const { edit, undo } = editFor(before, syntax, [entry]);
  expect(applyEdit(before, edit)).toBe(after);
  expect(editFor(after, syntax, [entry]).edit).toBeNull();
  const restored = applyEdit(after, editFor(after, syntax, JSON.parse(JSON.stringify(undo))).edit);
  expect(restored.replaceAll(' ', '')).toBe(before.replaceAll(' ', ''));
});

test('an edit touches no more than it must', () => {
  expect(editFor('a = 1\nlimit = 100000\nb = 2\n', 'toml', [CAP]).edit).toEqual({
    offset: 15,
    length: 1,
    content: '6',
  });
});

test.each([
  ['json', '{\n  // Mine\n  "a": 1\n}', 2, /allows no comments/],
  ['json', '{\n  "a": 1,\n}', 3, /not valid JSON/],
  ['jsonc', '{\n  "a": 1\n  "b": 2\n}', 3, /comma expected/],
  ['jsonc', '[]', 1, /not an object/],
  ['jsonc', '{\n  "agents": "all"\n}', 2, /agents is written in a form/],
  ['jsonc', '{\n"agents": {},\n"agents": {}\n}', 2, /change it by hand/],
  ['toml', 'key = "hidden"\nb = \n', 2, /^this is not valid TOML \([^\n]*\)$/],
  ['toml', 'a = 1\nagents = { max = 2 }\n', 2, /change it by hand/],
])('%s that says %j is left alone', (syntax, text, line, reason) => {
  expect(() => editFor(text, syntax, [MODEL])).toThrow(
    expect.objectContaining({ line, reason: expect.stringMatching(reason) }),
  );
});
