import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ExpectedError } from '../system/errors.ts';
import { git } from '../system/git.ts';
import { callAgent, type ProcessAgent } from './agent.ts';
import type { AgentCall, AgentResult } from './call.ts';
import type { Surroundings } from './readiness.ts';
import { inTrialFolder } from './trial.ts';

const PROMPT = 'Reply with the one word OK. Use no tools.\n';
const TIMEOUT_MS = 120_000;
const MOST_USD = 0.5;

type Context = Pick<AgentCall, 'shared' | 'env' | 'signal' | 'notice'> & Pick<Surroundings, 'confine'>;

/** Makes the smallest real call that the agent can, in a private home and confined, as a run would. */
export function tryAgent(agent: ProcessAgent, context: Context) {
  return inTrialFolder(context, async (trial): Promise<AgentResult & { answered?: boolean }> => {
    const prompt = join(trial.inputs, 'prompt.md');
    writeFileSync(prompt, PROMPT);
    await git(trial.workspace, ['init', '--quiet']);
    const cell = await context.confine(trial, agent);
    const tooLong = AbortSignal.timeout(TIMEOUT_MS);
    let hasUsage = false;
    const call: AgentCall = {
      ...trial,
      confinement: cell.confinement,
      env: { ...trial.env, ...cell.env, DF_OUT: trial.out, DF_INPUTS: trial.inputs },
      prompt,
      protocol: PROMPT,
      documents: {},
      edits: false,
      log: join(trial.scratch, 'log'),
      usdLeft: MOST_USD,
      signal: AbortSignal.any([context.signal, tooLong]),
      notice: context.notice,
      mayGoOn: async () => true,
      meter({ outputTokens, usd }) {
        hasUsage ||= Boolean(outputTokens || usd);
      },
      afterwards() {},
    };
    try {
      const result = await callAgent(agent, call);
      return { ...result, answered: hasUsage || /\bOK\b/.test(result.account) };
    } catch (error) {
      if (error instanceof ExpectedError && !context.signal.aborted)
        return { account: error.message, trouble: { kind: 'setup', message: error.message } };
      if (!tooLong.aborted) throw error;
      const message = `It gave no answer in ${TIMEOUT_MS / 1000} s. Start it yourself, to see what it is waiting for.`;
      return { account: message, trouble: { kind: 'outage', message } };
    }
  });
}
