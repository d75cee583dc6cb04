// What a task's folder says, before any of it becomes a fact.
import fs from 'node:fs';
import path from 'node:path';
import { rootOf } from '../shared/ids';
import { asText, isObject, objectsIn } from '../shared/json-values';
import { cachedUntilChanged } from '../shared/side-files';
import { exchangesOf, type Exchange } from './conversation';
import { parseObject, readOptionalJson } from './documents';
import { taskFiles } from './places';

const FOLDER = /# Current (?:Working|Workspace) Directory \((.+)\) Files/;
const MODEL = /<model>([^<]{1,200})<\/model>/;

/** One item of `ui_messages.json`. */
export interface Entry {
  ts: number;
  say?: string;
  ask?: string;
  text?: string;
  images?: string[];
  partial?: boolean;
  modelInfo?: { modelId?: string; providerId?: string };
  conversationHistoryIndex?: number;
  conversationHistoryDeletedRange?: [number, number];
  contextCondense?: { cost?: number; prevContextTokens?: number; summary?: string };
  contextTruncation?: { prevContextTokens?: number };
}

/** The JSON in the text of a request, or of a sum of requests. */
export interface RequestPayload {
  request?: string;
  tokensIn?: number;
  tokensOut?: number;
  cacheReads?: number;
  cacheWrites?: number;
  cost?: number;
  apiProtocol?: string;
  cancelReason?: string;
  streamingFailedMessage?: string;
}

interface HistoryItem {
  id?: string;
  workspace?: string;
  cwdOnTaskInitialization?: string;
  modelId?: string;
  rootTaskId?: string;
  parentTaskId?: string;
  mode?: string;
}

interface ModelUse {
  ts: number;
  model_id?: string;
  model_provider_id?: string;
}

export interface Task {
  readonly id: string;
  /** The task at the top of a subtask's chain of parents, or else this one. */
  readonly root: string;
  readonly mode: string | undefined;
  readonly cwd: string | null;
  readonly payloads: ReadonlyMap<Entry, RequestPayload | undefined>;
  readonly exchanges: ReadonlyMap<Entry, Exchange>;
  /** The requests whose replies the conversation no longer holds. */
  readonly lost: ReadonlySet<Entry>;
  /** Its conversation's file is there, but is no whole JSON. */
  readonly isDamaged: boolean;
  modelAt(entry: Entry): { model?: string; provider?: string };
}

export const isRequest = ({ say }: Entry): boolean => say === 'api_req_started';

/** By task, from Cline's index of them all. The first entry for a task stands. */
const indexedFolders = cachedUntilChanged((index) => {
  const items = objectsIn<HistoryItem>(readOptionalJson(index)).reverse();
  return new Map(items.map(({ id, cwdOnTaskInitialization: cwd }) => [id, cwd]));
});

/** Some versions name only a subtask's parent. */
function parentOf(tasks: string, id: string): string | undefined {
  const item = readOptionalJson<HistoryItem>(taskFiles(path.join(tasks, path.basename(id), 'ui_messages.json')).item);
  return asText(item?.rootTaskId ?? item?.parentTaskId);
}

export function openTask(file: string, document: unknown): Task {
  const id = path.basename(path.dirname(file));
  const files = taskFiles(file);
  const item = readOptionalJson<HistoryItem>(files.item);
  const models = objectsIn<ModelUse>(readOptionalJson<{ model_usage?: unknown }>(files.metadata)?.model_usage);
  const requests = objectsIn<Entry>(document).filter(isRequest);
  const payloads = new Map(requests.map((request) => [request, parseObject<RequestPayload>(request.text)]));
  const conversation = readOptionalJson(files.conversation);
  const exchanges = exchangesOf(conversation, requests);
  const sentWith = (entry: Entry) => exchanges.get(entry)?.environment || (asText(payloads.get(entry)?.request) ?? '');

  // Requests after the last reply may have none yet.
  const answered =
    exchanges.size > 0
      ? requests.slice(
          0,
          requests.findLastIndex((one) => exchanges.has(one)),
        )
      : requests;
  const folder = item?.workspace || (requests[0] && FOLDER.exec(sentWith(requests[0]))?.[1]);
  return {
    id,
    root: rootOf(id, (task) => parentOf(path.join(file, '../..'), task)),
    mode: item?.mode,
    cwd: asText(folder ?? indexedFolders(path.join(file, '../../../state/taskHistory.json')).get(id)) ?? null,
    payloads,
    exchanges,
    lost: new Set(answered.filter((request) => !exchanges.has(request))),
    isDamaged: !conversation && fs.existsSync(files.conversation),
    modelAt(entry) {
      if (isObject(entry.modelInfo)) return { model: entry.modelInfo.modelId, provider: entry.modelInfo.providerId };
      // Cline notes a task's first model just after it has begun the request.
      const use = models.findLast(({ ts }) => ts <= entry.ts) ?? models[0];
      return use
        ? { model: use.model_id, provider: use.model_provider_id }
        : { model: MODEL.exec(sentWith(entry))?.[1] };
    },
  };
}
