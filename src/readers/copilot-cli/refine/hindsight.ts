// What only shows once a session's facts stand in order.
import type { Fact, Id, ToolCallFact } from '../../../model/facts';
import { TitleRank } from '../../shared/titles';

/** A span doesn't say which call asked for its tool, nor a skill's text which tool call brought it: the last one did. */
export function tieToCauses(facts: readonly Fact[]): void {
  const calls = new Map<string, Id>();
  let skillCalls: ToolCallFact[] = [];
  for (const fact of facts) {
    if (fact.type === 'call' && fact.purpose === null) calls.set(fact.thread, fact.id);
    else if (fact.type === 'prompt') skillCalls = skillCalls.filter(({ thread }) => thread !== fact.thread);
    else if (fact.type === 'toolCall') {
      fact.call ??= calls.get(fact.thread) ?? null;
      if (fact.role === 'skill') skillCalls.push(fact);
    } else if (fact.type === 'content' && fact.part === 'skill') {
      const cause = skillCalls.findLast(
        ({ thread, subject }) => thread === fact.thread && (subject ?? fact.label) === fact.label,
      );
      fact.toolCall = cause?.id ?? null;
      if (cause) cause.subject = fact.label;
    }
  }
}

/** Only the system prompt tells of `copilot -p`, and it can be logged after the prompt. */
export function markScriptedPrompt(facts: readonly Fact[]): void {
  const abouts = facts.filter((fact) => fact.type === 'about').filter(({ thread }) => thread === '');
  const prompt = facts.find((fact) => fact.type === 'prompt');
  if (!prompt || !abouts.some(({ scripted }) => scripted)) return;
  prompt.origin = 'scripted';
  prompt.opening = abouts.find(({ titleRank }) => titleRank === (TitleRank.Prompt as number))?.title ?? null;
}
