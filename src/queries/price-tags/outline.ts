// Where things stand in a file that is being edited, and so may be half written. Lines count from 0.
import { visit } from 'jsonc-parser';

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
const TOML_SERVER = /^\s*\[mcp_servers\.(?:"([^"]+)"|([\w-]+))\]/;

/** The servers in JSON with comments: the objects directly within a list of servers, at the top or under a project. */
export function serversInJson(text: string): ServerEntry[] {
  const servers: ServerEntry[] = [];
  let line = 0;
  visit(text, {
    onObjectProperty(_name, _offset, _length, keyLine) {
      line = keyLine;
    },
    onObjectBegin(_offset, _length, _line, _column, pathOf) {
      const path = pathOf().map(String);
      const [list, name, ...deeper] = path[0] === 'projects' ? path.slice(2) : path;
      if (name === undefined || deeper.length > 0 || !SERVER_LISTS.includes(list!)) return;
      servers.push(path[0] === 'projects' ? { name, line, project: path[1] } : { name, line });
    },
  });
  return servers;
}

export const serversInToml = (text: string): ServerEntry[] =>
  text.split('\n').flatMap((content, line) => {
    const [, quoted, name = quoted] = TOML_SERVER.exec(content) ?? [];
    return name === undefined ? [] : { name, line };
  });
