// On Windows, VS Code's own Node refuses a network path such as `\\wsl.localhost\Ubuntu` unless its host is allowed.
import fs from 'node:fs';

/** What to tell the user if this folder is refused. To `existsSync` it merely seems to be missing. */
export function uncRefusalOf(folder: string): string | null {
  try {
    fs.statSync(folder, { throwIfNoEntry: false });
    return null;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== 'ERR_UNC_HOST_NOT_ALLOWED') return null;
    const host = /'(.+)'/.exec(message)?.[1] ?? 'its host';
    return `VS Code blocks ${folder}. Add ${host} to its setting security.allowedUNCHosts, and restart it. For the turnmeter command, name the host in the variable NODE_UNC_HOST_ALLOWLIST.`;
  }
}
