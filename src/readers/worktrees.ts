// What a worktree's path tells of its repository, for when the folder itself is gone.

const BESIDE_CLONE = /^(.*\/[^/.][^/]*?)(?:\.|__)worktrees\/[^/]/;
/** The folders in which tools keep the worktrees of all repositories. The repository's name comes next. */
const KEPT_BY_TOOL =
  /^(.+?)\/(?:\.codex\/worktrees\/[^/]+|\.(?:warp|cursor)\/worktrees|\.claude-worktrees|conductor\/workspaces)\/([^/]+)/;

/** `shop`, for `shop.worktrees/fix`. */
export const cloneBeside = (folder: string): string | null => BESIDE_CLONE.exec(folder)?.[1] ?? null;

/** The home folder and the repository's name, for a worktree such as `~/.warp/worktrees/shop/fix`. */
export function keptWorktree(folder: string): { home: string; name: string } | null {
  const [, home, name] = KEPT_BY_TOOL.exec(folder) ?? [];
  return home === undefined ? null : { home, name: name! };
}

/** Whether a folder lies where agents and people keep worktrees. */
export const isWorktree = (folder: string): boolean => /[/._-]worktrees?\//.test(folder) || KEPT_BY_TOOL.test(folder);
