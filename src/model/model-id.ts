// Gateways and clouds wrap a model's name in routes, regions, dates and options. This takes them off again.

/** A region, if any, and the vendor: `us.anthropic.claude-opus-5`. */
const BEDROCK =
  /^(?:[a-z-]+\.)?(?:anthropic|openai|amazon|meta|qwen|mistral|deepseek|moonshot(?:ai)?|minimax|zai|xai|google|nvidia|writer)\./;
/** `[1m]`, a proxy's `(high)`, and OpenRouter's routing. Its `:free` and `:batch` change the price, and so stay. */
const OPTIONS = /(?:\[[^\]]*\]|\([a-z]+\)|:(?:1m|thinking|beta|nitro|floor|exacto|online))+$/;

/** Gateways that put their name before the model's with a hyphen. */
const HOST = /^(?:databricks|snowflake|anthropic|openai|azure|bedrock|vertex)-(?=claude-|gpt-|gemini-|o\d)/;
/** A reasoning effort changes how many tokens a call takes, and not their price. Elsewhere "medium" is part of a name. */
const EFFORT = /(?<=^(?:claude-|gpt-|gemini-|o\d).*)[-:](?:none|minimal|low|medium|x?high)$/;

/** The steps of a route such as `openrouter/z-ai/glm-5.2`, in lower case. The last is the model. */
export const modelRouteOf = (id: string): string[] =>
  id
    .toLowerCase()
    .replace(OPTIONS, '')
    .split(/[/,]|--/);

/** As `databricks-claude-sonnet-4-5` does. */
export const namesHost = (id: string): boolean => HOST.test(modelRouteOf(id).at(-1)!);

export const isBedrockId = (id: string): boolean => BEDROCK.test(modelRouteOf(id).at(-1)!);

/** A model's name without what doesn't change its price. */
export const plainName = (id: string): string =>
  modelRouteOf(id)
    .at(-1)!
    .replace(BEDROCK, '')
    .replace(HOST, '')
    .replace(EFFORT, '')
    .replace(/-v?\d:\d$/, '')
    .replace(/(?<=^claude.*)-thinking$/, '')
    .replace(/[-@](?:\d{8}|\d{4}-\d\d-\d\d|default)$/, '')
    .replace(/(?<=^claude.*)-v\d$/, '')
    .replace(/-(?:latest|preview(?:-[\d-]+|-customtools)?)$/, '');

/** A plain name in one spelling. Two ids name one model only if this makes them equal. */
export const reducedId = (id: string): string =>
  plainName(id)
    .replaceAll('.', '-')
    // From Claude 4 on, Anthropic puts the version last, and some gateways still put it first.
    .replace(/^claude-([4-9](?:-\d+)?)-([a-z]+)$/, 'claude-$2-$1')
    .replace(/-0$/, '');
