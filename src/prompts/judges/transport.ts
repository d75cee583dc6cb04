import http from 'node:http';
import https from 'node:https';
import { textUpTo } from '../../io/http-body';
import { isLoopback } from './hosts';

const MOST_BYTES = 4 << 20;

export interface Outgoing {
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
  /** With a body it is a POST. */
  readonly body?: string;
  readonly signal: AbortSignal;
}

export interface Incoming {
  readonly status: number;
  readonly headers: http.IncomingHttpHeaders;
  readonly text: string;
}

export type Transport = (request: Outgoing) => Promise<Incoming>;

/** One exchange. Unlike `fetch`, this has no time limits of its own, and never follows a redirect. */
export const overHttp: Transport = async ({ url, headers, body, signal }) => {
  const protocol = url.protocol === 'https:' ? https : http;
  // The default agent can be set to use a proxy, which would take a request for this machine off it.
  const agent = isLoopback(url) ? new protocol.Agent() : undefined;
  const method = body === undefined ? 'GET' : 'POST';
  const response = await new Promise<http.IncomingMessage>((resolve, reject) =>
    protocol.request(url, { method, headers, agent, signal }, resolve).on('error', reject).end(body),
  );
  const text = await textUpTo(response, MOST_BYTES);
  if (text === null) throw new Error('its reply has no end');
  return { status: response.statusCode!, headers: response.headers, text };
};
