// Where things stand in a file that is being edited, and so may be half written. Lines count from 0.

export interface Section {
  readonly line: number;
  /** With its subsections. */
  readonly bytes: number;
}

/** A Markdown text's sections. A `#` in a code block or in front matter is no heading. */
export function sectionsOf(text: string): Section[] {
  const sections: { line: number; level: number; bytes: number }[] = [];
  let open: typeof sections = [];
  let fence: string | null = null;
  text.split(/(?<=\n)/).forEach((content, line) => {
    const level = fence === null ? /^ {0,3}(#{1,6})\s/.exec(content)?.[1]!.length : undefined;
    if (fence === null) fence = (line === 0 ? /^(`{3,}|~{3,}|---)/ : /^\s*(`{3,}|~{3,})/).exec(content)?.[1] ?? null;
    else if (content.trimStart().startsWith(fence)) fence = null;
    if (level !== undefined) {
      sections.push({ line, level, bytes: 0 });
      open = [...open.filter((section) => section.level < level), sections.at(-1)!];
    }
    for (const section of open) section.bytes += Buffer.byteLength(content);
  });
  return sections.map(({ line, bytes }) => ({ line, bytes }));
}

export interface ServerEntry {
  readonly name: string;
  readonly line: number;
  /** Where a file for all projects lists the server under one of them. */
  readonly project?: string;
}

const SERVER_LISTS = ['mcpServers', 'servers', 'mcp'];
const JSON_TOKENS = /"((?:[^"\\\n]|\\.)*)"|\/\/.*|\/\*[^]*?\*\/|[{}[\]\n]/g;
const TOML_SERVER = /^\s*\[mcp_servers\.(?:"([^"]+)"|([\w-]+))\]/;

/** The servers in JSON with comments: the objects directly within a list of servers, at the top or under a project. */
export function serversInJson(text: string): ServerEntry[] {
  const servers: ServerEntry[] = [];
  const parents: string[] = [];
  let key = { name: '', line: 0 };
  let line = 0;
  for (const [token, name] of text.matchAll(JSON_TOKENS)) {
    if (name !== undefined) key = { name, line };
    else if (token === '}' || token === ']') parents.pop();
    else if (token === '{' || token === '[') {
      const isServer = token === '{' && SERVER_LISTS.includes(parents.at(-1)!);
      if (isServer && parents.length === 2) servers.push(key);
      if (isServer && parents.length === 4 && parents[1] === 'projects')
        servers.push({ ...key, project: parents[2]!.replaceAll('\\\\', '\\') });
      parents.push(token === '{' ? key.name : '');
    } else line += token.split('\n').length - 1;
  }
  return servers;
}

export const serversInToml = (text: string): ServerEntry[] =>
  text.split('\n').flatMap((content, line) => {
    const [, quoted, name = quoted] = TOML_SERVER.exec(content) ?? [];
    return name === undefined ? [] : { name, line };
  });
