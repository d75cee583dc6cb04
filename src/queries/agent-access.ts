// What an agent may be told. Its answers go to a model, so they keep to its workspace unless the user allows more.
import os from 'node:os';
import { holdsHome, isHomeFolder, resolvePath } from '../model/paths';
import type { SessionKey } from '../model/session';
import { readSettings } from '../settings';
import type { History } from './history';
import { RequestError } from '../model/request-error';
import { select, type Filter } from './selection';
import { findSession, sessionsNamed } from './sessions';

export interface Workspace {
  readonly folders: readonly string[];
  /** The user's own choice, which takes the place of the folders. */
  readonly project?: string;
}

const isHome = (path: string) => isHomeFolder(path) || path === resolvePath(os.homedir());

function workspaceFilter({ folders, project }: Workspace): Filter {
  if (project !== undefined) return { project };
  const paths = folders.map((folder) => resolvePath(folder));
  // The sessions that ran in a home folder itself are its own, unlike those of the projects in it.
  if (paths.length === 1 && isHome(paths[0]!)) return { project: paths[0] };
  // A client with no project open starts its servers in a home folder or above it.
  return { folders: folders.filter((_, i) => !holdsHome(paths[i]!, os.homedir())) };
}

function refuseUnlessAllowed(history: History, detail = ''): void {
  if (readSettings(history.options.store).agentsSeeAllProjects) return;
  throw new RequestError(
    `Only this workspace's sessions are shared with agents${detail}. The user can share other projects too, with ` +
      `"agentsSeeAllProjects": true in Turnmeter's settings.`,
  );
}

/** The part of a filter that says which projects an answer covers. */
export function agentScope(history: History, { isAll, ...workspace }: Workspace & { isAll: boolean }): Filter {
  if (!isAll) return workspaceFilter(workspace);
  refuseUnlessAllowed(history);
  return { project: workspace.project };
}

/** The session of this name, the workspace's first. No error tells whether another project has one. */
export function agentSession(history: History, { session, ...workspace }: Workspace & { session: string }): SessionKey {
  const own = select(history, workspaceFilter(workspace)).sessions.map(({ key }) => key);
  if (sessionsNamed(own, session).length > 0) return findSession(history, session, own);
  refuseUnlessAllowed(history, `, and none has an id that starts with "${session}"`);
  return findSession(history, session);
}
