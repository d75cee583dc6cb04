// Folders and web addresses, as users write them in settings and options.
import os from 'node:os';

export const expandHome = (folder: string): string => folder.replace(/^~(?=$|[\\/])/, () => os.homedir());

/** From `DIR` or `NAME=DIR`. A shell leaves a tilde after the equals sign as it is. */
export function homeIn(entry: string): { path: string; person?: string } {
  const [, person, folder = entry] = /^([^=/\\]+)=(.+)$/.exec(entry) ?? [];
  return { path: expandHome(folder), person };
}

/** The root of a judge's API, with a slash at its end. Null for anything but a plain web address. */
export function apiRoot(endpoint: string): URL | null {
  const url = URL.canParse(endpoint) ? new URL(endpoint) : null;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash) return null;
  url.pathname = `${url.pathname.replace(/(?:\/chat\/completions)?\/*$/, '') || '/v1'}/`;
  return url;
}

/** Plain HTTP could be tampered with on its way, unless it stays on this machine. */
export function isCatalogUrl(address: string): boolean {
  if (!URL.canParse(address)) return false;
  const { protocol, hostname } = new URL(address);
  return protocol === 'https:' || (protocol === 'http:' && ['localhost', '127.0.0.1', '[::1]'].includes(hostname));
}
