import fs from 'node:fs';
import path from 'node:path';
import { readerOf } from '../../readers';
import type { Identity } from '../clusters';

/** How to put a cluster's work on another model. */
export interface Switch {
  readonly line: string;
  /** Where the line goes, as a phrase that follows it. */
  readonly where: string;
  /** The command's or subagent's file, if it is there. */
  readonly file: string | null;
}

/** A name comes from a log, and must not lead out of its folder. A colon stands for a subfolder. */
const SAFE_NAME = /^\w[\w.-]*(?::\w[\w.-]*)*$/;

export function switchFor(
  cluster: Identity & { agentName: string },
  home: string,
  model: string,
  vendor: string,
): Switch {
  const { kind, name, project, agentName } = cluster;
  const recipes = readerOf(cluster.agent)?.recipes ?? {};
  const definition = kind === 'command' || kind === 'subagent' ? recipes[kind] : undefined;
  if (definition) {
    const line = definition.line(model, vendor);
    const files =
      name !== null && SAFE_NAME.test(name)
        ? definition.files.map((file) => file.replace('*', name.replaceAll(':', '/')))
        : [];
    const file = [project ?? home, home]
      .flatMap((root) => files.map((each) => path.join(root, each)))
      .find((each) => fs.existsSync(each));
    if (file) return { line, where: `at the head of ${file}`, file };
    const missing = files[0]
      ? `. There is no ${files[0]} here: it may be built in, a plugin's, or on another machine`
      : '';
    return { line, where: `at the head of the ${kind}'s file${missing}`, file: null };
  }
  if (kind === 'script' && recipes.option)
    return { line: recipes.option(model, vendor), where: `where the script starts ${agentName}`, file: null };
  if (recipes.choice)
    return { line: recipes.choice(model), where: `typed in ${agentName} before such work`, file: null };
  return { line: model, where: `chosen as the model in ${agentName} for such work`, file: null };
}
