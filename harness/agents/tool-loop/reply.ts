import { isRecord } from '../../artifacts/fields.ts';
import type { Completion } from '../model-server/completion.ts';
import { parseJson } from '../model-server/json.ts';
import type { Call } from './tool.ts';

export interface Reply {
  /** What the model said, without its thoughts. */
  text: string;
  calls: Call[];
  /** The calls stood in a thought or after prose, where they may be a draft or a quotation. */
  isDoubtful: boolean;
}

const MARKED_CALL =
  /<tool_call>(.*?)(?:<\/tool_call>|(?!.))|(<function=.*?<\/function>)|(?:\[TOOL_CALLS\]|<\|python_tag\|>)(.*)$|^`{3,}\w*\n(.*?)\n`{3,}/gms;

/** Finds the calls in a completion, however the model wrote them. */
export function readReply({ text: raw, thought, calls: native }: Completion): Reply {
  const text = withoutThought(raw).trim();
  if (native.length > 0) {
    const calls = native.map(({ name, json }) => ({ name, input: parseJson(json || '{}') ?? json }));
    return { text, calls, isDoubtful: false };
  }
  if (text) return { text, ...closingCalls(text) };
  const { calls } = closingCalls(`${thought}\n${raw}`.replace(/<\/?think>/g, '\n').trim());
  return { text, calls: calls.slice(-1), isDoubtful: true };
}

/** Some chat templates open the thought themselves, so only its end shows. One that never ends hides all. */
function withoutThought(text: string): string {
  if (parseJson(text) !== undefined) return text;
  return text.replace(/^.*?<\/think>/s, '').replace(/^\s*<think>.*/s, '');
}

export const unfenced = (text: string): string => text.replace(/^(`{3,})\w*\s*\n(.*)\1$/s, '$2');

/** The calls that `text` ends with. One that more prose follows was only mentioned. */
function closingCalls(text: string): Omit<Reply, 'text'> {
  const whole = callsIn(unfenced(text));
  if (whole.length > 0) return { calls: whole, isDoubtful: false };
  const calls: Call[] = [];
  let before = text;
  for (const match of [...text.matchAll(MARKED_CALL)].reverse()) {
    const found = callsIn(match.slice(1).join(''));
    if (found.length === 0 || before.slice(match.index + match[0].length).trim()) break;
    calls.unshift(...found);
    before = text.slice(0, match.index);
  }
  return { calls, isDoubtful: before.trim() !== '' };
}

function callsIn(text: string): Call[] {
  const [, name, body = ''] = /^\s*<function=([\w-]+)>((?:(?!<function=).)*)<\/function>\s*$/s.exec(text) ?? [];
  if (name) return [{ name, input: parseJson(body) ?? parametersIn(body) }];
  return [parseJson(text)].flat().flatMap((value) => {
    const call = isRecord(value) && isRecord(value.function) ? value.function : value;
    if (!isRecord(call)) return [];
    const [name, input] = [call.tool ?? call.name, call.input ?? call.arguments ?? call.parameters ?? {}];
    return typeof name === 'string' ? { name, input: typeof input === 'string' ? parseJson(input) : input } : [];
  });
}

/** Qwen's form, in which every value is text. Only a list is decoded: a file's content may itself be JSON. */
function parametersIn(body: string): Record<string, unknown> {
  const parameters = [...body.matchAll(/<parameter=(\w+)>\n?(.*?)\n?<\/parameter>/gs)];
  return Object.fromEntries(
    parameters.map(([, key, text = '']) => [
      key,
      key === 'findings' || key === 'tasks' ? (parseJson(text) ?? text) : text,
    ]),
  );
}
