// Where a user's words may go.
import type { JudgeSetting } from './judge';

const OLLAMA_CLOUD = 'ollama.com';
const CLOUD_MODEL = /[:-]cloud$/i;

/** `URL` has by then spelled every form of an address out, so `127.1` and `0x7f000001` are `127.0.0.1`. */
export const isLoopback = ({ hostname }: URL): boolean => /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(hostname);

/** An entry is a whole host name, with or without a port. */
function isTrusted(url: URL, trustedHosts: readonly string[]): boolean {
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  return trustedHosts.some((entry) => [url.hostname, `${url.hostname}:${port}`].includes(entry.toLowerCase()));
}

/** The host outside this machine that would get a judge's requests and isn't trusted, if there is one. */
export const untrustedAmong = (urls: readonly URL[], trustedHosts: readonly string[]): string | null =>
  urls.find((url) => !isLoopback(url) && !isTrusted(url, trustedHosts))?.hostname ?? null;

/** The endpoint, and then the host that it relays to, as far as the model's name tells. */
export const routeOf = (root: URL, model: JudgeSetting['model']): URL[] =>
  CLOUD_MODEL.test(model) && root.hostname !== OLLAMA_CLOUD ? [root, new URL(`https://${OLLAMA_CLOUD}`)] : [root];

export const refusalOf = (host: string): string =>
  `would get your prompts at ${host}, which is neither this machine nor in trustedHosts.`;
