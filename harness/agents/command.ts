import { dirname, join } from 'node:path';
import * as z from 'zod';
import type { CommandAgent } from './agent.ts';
import type { AgentCall, AgentResult } from './call.ts';
import { parseObject } from './home/real-home.ts';
import { runLineOf } from './home/run-line.ts';
import { isBilled, loginAdviceFor, payerOf } from './presets/billing.ts';
import { readLeft } from './process/left-file.ts';
import type { Pulse } from './process/pulse.ts';
import { accountOf, couldNotRun, superviseAgent } from './process/supervise.ts';
import { isWritten, siftAnswer } from './trouble/answer-file.ts';
import { troubleFrom } from './trouble/classify.ts';
import { closingNotice } from './trouble/closing-notice.ts';

const AFTER_ANSWER_MS = 30_000;
/** One that is still printing may be running the tests a last time. */
const LONGEST_AFTER_ANSWER_MS = 5 * 60_000;

export async function callCommand(agent: CommandAgent, call: AgentCall): Promise<AgentResult> {
  const payer = payerOf(agent, call.env);
  // A script of unknown payer may well cost nothing.
  if (payer === 'key' && call.usdLeft <= 0) return { account: '', trouble: { kind: 'budget' } };
  const { line, env } = runLineOf(agent, call);
  // Beside the answer, as that is the one folder outside its workspace where a confined agent is sure to be let write.
  const usage = usageFile(join(dirname(call.out), 'usage.json'), call, isBilled(payer));
  const longest = Math.min(LONGEST_AFTER_ANSWER_MS, agent.idle ?? LONGEST_AFTER_ANSWER_MS);
  const lingers = (pulse: Pulse) =>
    isWritten(call.out) && (pulse.stillFor(AFTER_ANSWER_MS) || pulse.settledFor(longest));
  const ending = await superviseAgent(agent, call, {
    command: ['bash', '--norc', '-c', line],
    env: { ...env, DF_USAGE: usage.path },
    input: call.prompt,
    gather: usage.gather,
    whyStop: (pulse) => (lingers(pulse) ? 'it did not exit after answering' : undefined),
  });
  usage.complain();
  const endedWell = ending.exitCode === 0;
  const isModels = endedWell && usage.hasOutput();
  const left = siftAnswer(call.out, ending, isModels);
  const account = accountOf('The agent', ending.how, [ending.output, left.removed].join('\n').trim());
  if (!left.hasAnswer && couldNotRun(ending))
    return { account, trouble: { kind: 'setup', message: `${account}\n${whereItRuns(agent)}` } };
  // Beside an answer and a clean exit, a notice is of a failure that it got over.
  const gotThrough = isModels || (left.hasAnswer && (endedWell || ending.stopped));
  const notice = left.notice ?? (gotThrough ? undefined : closingNotice(ending.output));
  return { account, trouble: notice && troubleFrom(notice, loginAdviceFor(agent, call.env)) };
}

export const whereItRuns = ({ run }: { run: string }): string =>
  run.includes('DF_LINE')
    ? 'Check that the script exists, is executable and has LF line ends.'
    : 'It runs among the files committed before the run began. Give any other script a full path, or start it with "$DF_LINE"/.';

function usageFile(path: string, { meter, notice }: AgentCall, billed: boolean) {
  let seen: string | undefined;
  let isValid = true;
  let hasOutput = false;
  function gather() {
    const text = readLeft(path)?.toString();
    if (text === undefined || text === seen) return;
    seen = text;
    const { success, data } = usageSchema().safeParse(parseObject(text));
    isValid = success;
    hasOutput ||= Boolean(data?.outputTokens);
    if (success) meter({ ...data, billed });
  }
  function complain() {
    const form = '{"inputTokens": 1200, "outputTokens": 300, "usd": 0.02}';
    if (!isValid) notice(`What the agent left in $DF_USAGE was not counted. It must be JSON such as ${form}.`);
  }
  return { path, gather, complain, hasOutput: () => hasOutput };
}

function usageSchema() {
  const amount = z.number().nonnegative();
  const tokens = { inputTokens: amount, cachedTokens: amount, cacheWriteTokens: amount, outputTokens: amount };
  return z
    .object({ ...tokens, usd: amount, model: z.string() })
    .partial()
    .refine(({ inputTokens, outputTokens, usd }) => (inputTokens ?? outputTokens ?? usd) !== undefined);
}
