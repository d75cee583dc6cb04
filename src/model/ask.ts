// How a table of queries is called. Each takes the history, which the engine supplies, and a request.
export type RequestTo<Query> = Query extends (...args: infer Args) => unknown
  ? Args extends [unknown, infer Request]
    ? Request
    : object
  : never;

export type AnswerFrom<Query> = Query extends (...args: never) => infer Answer ? Awaited<Answer> : never;

/** Code that runs on the caller's side names the queries that it needs, and takes the engine's `ask` as this. */
export type Asking<Queries> = <Name extends keyof Queries>(
  name: Name,
  request: RequestTo<Queries[Name]>,
) => Promise<AnswerFrom<Queries[Name]>>;

/** A query whose code is loaded only when it is first asked. */
export const lazily =
  <History, Request, Answer>(load: () => Promise<(history: History, request: Request) => Answer>) =>
  async (history: History, request: Request): Promise<Awaited<Answer>> => {
    const query = await load();
    return await query(history, request);
  };
