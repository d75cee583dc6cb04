// A judge behind OpenAI's chat completions protocol, as Ollama, llama.cpp and most vendors serve it.
import { z } from 'zod';
import { listOf } from '../../format/text';
import { MASK } from '../../model/secrets';
import { parseIfJson } from '../../readers/shared/json-values';
import { apiRoot } from '../../settings/addresses';
import { refusalOf, routeOf, untrustedAmong } from './hosts';
import { JudgeError, type Judge } from './judge';
import { shortened } from './reply';
import { overHttp, type Incoming, type Transport } from './transport';

const MOST_MODELS_NAMED = 12;
const MAY_MEAN_UNKNOWN_MODEL = [400, 404, 422];

const MODELS = z
  .object({ data: z.array(z.object({ id: z.string() })).nullable() })
  .transform(({ data }) => data?.map(({ id }) => id) ?? []);
const OLLAMA_TAGS = z.object({ models: z.array(z.object({ name: z.string(), remote_host: z.string().optional() })) });
const ERROR = z.object({
  error: z.union([
    z.string().transform((message) => ({ message, type: undefined })),
    z.object({ message: z.string(), type: z.string().nullish() }),
  ]),
});
const CONTENT = z.union([
  z.string(),
  z.array(z.object({ text: z.string().optional() })).transform((parts) => parts.map(({ text }) => text).join('')),
]);
const COMPLETION = z.object({
  choices: z.array(z.object({ message: z.object({ content: CONTENT.nullish(), refusal: z.string().nullish() }) })),
});

const parsed = <T>(shape: z.ZodType<T>, text: string): T | undefined => shape.safeParse(parseIfJson(text)).data;

/** `Retry-After` holds seconds or a date. */
function waitAskedIn({ 'retry-after': after, 'retry-after-ms': ms }: Incoming['headers']): number | null {
  const waits = [Number(ms), Number(after) * 1000, Date.parse(after ?? '') - Date.now()];
  return waits.find((wait) => !Number.isNaN(wait)) ?? null;
}

function errorOf({ status, headers, text }: Incoming): JudgeError {
  const error = parsed(ERROR, text)?.error;
  const detail = shortened(error?.message ?? text, 200);
  const said = `(HTTP ${status}${detail && `: ${detail}`})`;
  if (status < 400) return new JudgeError('stop', `answered with a redirect, which is never followed ${said}.`);
  if (status === 401 || status === 403) return new JudgeError('stop', `wants a valid key ${said}.`);
  if (status === 402 || error?.type === 'insufficient_quota') return new JudgeError('stop', `is out of quota ${said}.`);
  if (status === 404) return new JudgeError('stop', `is not served at this address ${said}.`);
  if (status === 429) return new JudgeError('busy', `is rate-limited ${said}.`, waitAskedIn(headers));
  if (status >= 500 || status === 408 || status === 409)
    return new JudgeError('busy', `had a server error ${said}.`, waitAskedIn(headers));
  return new JudgeError('answer', `turned the request down ${said}.`);
}

export interface Endpoint {
  readonly model: string;
  readonly endpoint: string;
  readonly key: string | undefined;
  readonly trustedHosts: readonly string[];
  readonly transport?: Transport;
}

export function endpointJudge({ model, endpoint, key, trustedHosts, transport = overHttp }: Endpoint): Judge {
  const root = apiRoot(endpoint)!;
  const isModel = (id: string) => id === model || id === `${model}:latest` || id === `models/${model}`;

  function guard(route: readonly URL[]): void {
    const host = untrustedAmong(route, trustedHosts);
    if (host !== null) throw new JudgeError('stop', refusalOf(host));
  }

  async function exchange(path: string, signal: AbortSignal, body?: object): Promise<Incoming> {
    guard(routeOf(root, model));
    const headers = { 'content-type': 'application/json', ...(key ? { authorization: `Bearer ${key}` } : {}) };
    try {
      const reply = await transport({ url: new URL(path, root), headers, body: body && JSON.stringify(body), signal });
      // A server's complaint can repeat the key.
      return key && reply.status >= 300 ? { ...reply, text: reply.text.replaceAll(key, MASK) } : reply;
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      throw new JudgeError(
        code === 'ECONNRESET' ? 'busy' : 'stop',
        `can't be reached at ${root.host} (${code ?? message}).`,
      );
    }
  }

  /** The server's own list, where that lacks the model. It may still serve the model, under an alias. */
  let otherModels: string[] | null = null;

  function refusedWith(reply: Incoming): JudgeError {
    const error = errorOf(reply);
    if (!otherModels || !MAY_MEAN_UNKNOWN_MODEL.includes(reply.status)) return error;
    const offered = listOf(otherModels.slice(0, MOST_MODELS_NAMED).map((id) => shortened(id))) || 'no model';
    return new JudgeError('stop', `${error.message} It may be unknown at ${root.host}, which offers ${offered}.`);
  }

  /** A copy of one of Ollama's cloud models can have any name. Only Ollama's own list tells, and others have none. */
  function guardRelays({ models }: z.infer<typeof OLLAMA_TAGS>): void {
    const own = models.filter(({ name }) => isModel(name));
    // Under a name that is not listed, it could be any of them.
    const relays = (own.length > 0 ? own : models).flatMap(({ remote_host: relay }) => relay || []);
    guard(relays.map((relay) => new URL(relay.includes('://') ? relay : `https://${relay}`)));
  }

  return {
    async check(signal) {
      // Gateways leave this list out, guard it with another key or shape it their own way, so it can't rule a model out.
      const ids = parsed(MODELS, (await exchange('models', signal)).text);
      otherModels = !ids || ids.some(isModel) ? null : ids;
      const tags = parsed(OLLAMA_TAGS, (await exchange('../api/tags', signal)).text);
      if (tags) guardRelays(tags);
    },

    async ask(request, signal) {
      // No sampling options and no system message: some models refuse each of them.
      const body = { model, messages: [{ role: 'user', content: request }], stream: false };
      const reply = await exchange('chat/completions', signal, body);
      if (reply.status >= 300) throw refusedWith(reply);
      otherModels = null;
      const completion = parsed(COMPLETION, reply.text);
      if (!completion)
        throw new JudgeError(
          'answer',
          `replied with something other than the protocol's JSON: "${shortened(reply.text)}".`,
        );
      const message = completion.choices[0]?.message;
      if (message?.refusal) throw new JudgeError('answer', `refused to answer: "${shortened(message.refusal)}".`);
      return message?.content ?? '';
    },
  };
}
