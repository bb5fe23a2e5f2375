import type { Ending } from '../../system/process.ts';
import type { PresetAgent } from '../agent.ts';
import type { AgentCall, AgentResult, Trouble } from '../call.ts';
import { accountOf, superviseAgent } from '../process/supervise.ts';
import { type Left, siftAnswer } from '../trouble/answer-file.ts';
import { causeOf, troubleFrom } from '../trouble/classify.ts';
import { closingNotice } from '../trouble/closing-notice.ts';
import { isBilled, loginAdviceFor, payerOf } from './billing.ts';
import { PRESETS, settingsOf } from './index.ts';
import { unheededEffort } from './inspect.ts';
import { readingsOf } from './readings.ts';
import { Session } from './session.ts';

export async function callPreset(agent: PresetAgent, call: AgentCall): Promise<AgentResult> {
  const preset = PRESETS[agent.use];
  const billed = isBilled(payerOf(agent, call.env));
  if (billed && call.usdLeft <= 0) return { account: '', trouble: { kind: 'budget' } };
  const unheeded = await unheededEffort(agent, call);
  if (unheeded) call.notice(unheeded);

  const home = call.env.HOME as string;
  const flags = preset.flags(settingsOf(agent, preset, call.env), {
    ...call,
    home,
    usdLeft: billed ? call.usdLeft : undefined,
  });
  const words = Object.entries(flags).flatMap(([flag, value]) =>
    value === undefined ? [] : [flag].concat(value === true ? [] : value),
  );
  const session = new Session(preset.title, call, billed);
  const readings = readingsOf(preset, call.log, home);
  const ending = await superviseAgent(agent, call, {
    command: [preset.program, ...preset.subcommand, ...words, ...(agent.args ?? [])],
    env: call.env,
    input: call.prompt,
    gather: () => session.take(readings()),
    whyStop: (pulse) => session.whyStop(pulse),
  });

  const account = accountOf(preset.title, ending.how, session.failure?.text || session.said || ending.output);
  const left = siftAnswer(call.out, ending, session.wasAnswered);
  return { account, trouble: troubleOf(session, ending, left, account, loginAdviceFor(agent, call.env)) };
}

function troubleOf(
  session: Session,
  ending: Ending,
  left: Left,
  account: string,
  loginAdvice: string,
): Trouble | undefined {
  if (session.outOfBudget) return { kind: 'budget' };
  const neverStarted = !left.hasAnswer && !session.hasWorked && !ending.stopped && ending.exitCode !== 0;
  // Some versions print a limit as if it were the model's answer, or as plain text.
  const lastWords = session.wasAnswered || left.hasAnswer ? '' : session.hasEnded ? session.said : ending.output;
  const failure = session.failure ?? left.notice ?? closingNotice(lastWords);
  const trouble = failure && troubleFrom(failure, loginAdvice);
  if (trouble || !neverStarted) return trouble;
  const isLogin = causeOf({ text: ending.output }) === 'login';
  const advice = isLogin ? loginAdvice : 'It ended before its model answered. Check its "model" and "args".';
  return { kind: 'setup', message: `${account}\n${advice}` };
}
