import { messageOf } from '../../system/errors.ts';
import type { AcpAgent } from '../agent.ts';
import type { AgentCall, AgentResult } from '../call.ts';
import { whereItRuns } from '../command.ts';
import { runLineOf } from '../home/run-line.ts';
import { isBilled, loginAdviceFor, payerOf } from '../presets/billing.ts';
import { accountOf, couldNotRun, superviseAgent } from '../process/supervise.ts';
import { siftAnswer } from '../trouble/answer-file.ts';
import { type Failure, troubleFrom } from '../trouble/classify.ts';
import { closingNotice } from '../trouble/closing-notice.ts';
import { Conversation } from './conversation.ts';

const AUTH_REQUIRED = -32_000;
const EXIT_MS = 2000;
const OPENING_MS = 120_000;

export async function callAcp(agent: AcpAgent, call: AgentCall): Promise<AgentResult> {
  const billed = isBilled(payerOf(agent, call.env));
  if (billed && call.usdLeft <= 0) return { account: '', trouble: { kind: 'budget' } };
  const { line, env } = runLineOf(agent, call);
  const conversation = new Conversation(agent, call, billed);
  const started = Date.now();
  let held: Promise<void> | undefined;
  let failure: Failure | undefined;
  let overAt = Number.POSITIVE_INFINITY;
  const ending = await superviseAgent(agent, call, {
    // The protocol takes stdin and stdout, and stderr goes to the log.
    command: ['bash', '--norc', '-c', `exec <&3 >&3 3>&-\n${line}`],
    env,
    serve(channel) {
      held = conversation
        .hold(channel)
        .catch((error) => {
          failure = failureOf(error);
        })
        .finally(() => {
          overAt = Date.now();
        });
    },
    whyStop(pulse) {
      if (conversation.stopReason || failure) return 'its turn was over';
      if (Date.now() - overAt > EXIT_MS) return 'it closed its output';
      return !conversation.hasOpened && pulse.hasWaited(started, OPENING_MS) ? 'it opened no session' : undefined;
    },
  });
  await held;

  const { said, stopReason, hasOpened } = conversation;
  const how = stopReason ? `ended its turn (${stopReason})` : ending.how;
  const account = accountOf('The ACP agent', how, failure?.text || said || ending.output);
  const isModels = !failure && conversation.wasAnswered;
  const left = siftAnswer(call.out, ending, isModels);
  // Some agents end their turn as usual, with the error as their last words.
  const lastWords = () => closingNotice(said.trim()) ?? (stopReason ? undefined : closingNotice(ending.output));
  const reported = failure ?? left.notice ?? (isModels || left.hasAnswer ? undefined : lastWords());
  const trouble = reported && troubleFrom(reported, loginAdviceFor(agent, call.env));
  if (trouble || hasOpened || left.hasAnswer) return { account, trouble };
  const hint = couldNotRun(ending)
    ? whereItRuns(agent)
    : 'Check that "run" starts an agent that speaks ACP on stdin and stdout.';
  return { account, trouble: { kind: 'setup', message: `${account}\n${hint}` } };
}

/** Undefined unless the agent itself answered with an error, or sent a message too long to hold. */
function failureOf(error: unknown): Failure | undefined {
  const { name, code, data } = error as { name?: unknown; code?: unknown; data?: unknown };
  if (name === 'MessageTooLargeError') return { text: messageOf(error) };
  if (typeof code !== 'number') return undefined;
  const status = code === AUTH_REQUIRED ? 401 : code >= 400 ? code : undefined;
  return { text: `${messageOf(error)}${data ? ` ${JSON.stringify(data)}` : ''}`, status };
}
