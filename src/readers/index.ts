import { claudeCode } from './claude-code';
import { codex } from './codex';
import { copilotCli } from './copilot-cli';
import { copilotChat } from './copilot-chat';
import { geminiCli } from './gemini-cli';
import { opencode } from './opencode';
import { cline } from './cline';
import { pi } from './pi';
import { qwenCode } from './qwen-code';
import { cursor } from './cursor';
import type { Reader } from './reader';

export const READERS: readonly Reader[] = [
  claudeCode,
  codex,
  copilotCli,
  copilotChat,
  geminiCli,
  ...opencode,
  ...cline,
  pi,
  qwenCode,
  cursor,
];

export const readerOf = (agent: string): Reader | undefined => READERS.find(({ id }) => id === agent);
