import { chmodSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Agent, callAgent, type InboxAgent, needsWholeCheckout } from '../../agents/agent.ts';
import type { AgentCall, AgentResult, Trouble } from '../../agents/call.ts';
import type { Checkout } from '../../system/checkout.ts';
import { allowedEnvironment } from '../../system/environment.ts';
import { layOut, remove } from '../../system/files.ts';
import { mask } from '../../system/mask.ts';
import { projectIn } from '../../system/repository.ts';
import { timeLimit } from '../../system/time-limit.ts';
import { outOfMoney, overrunOf } from '../../workflow/budget.ts';
import type { Product } from '../../workflow/events.ts';
import { elapsed } from '../../workflow/spending.ts';
import { asFiles, maskAll } from '../inputs.ts';
import type { Turn } from '../perform.ts';
import { readAnswer, recordWork } from '../product.ts';
import { protocolOf, renderPrompt } from '../prompt.ts';
import { withOwnHistory } from '../sandbox/history.ts';
import { agentCell } from './agent-cell.ts';
import type { Assignment } from './assignment.ts';
import { CallFolder } from './call-folder.ts';
import { dailyLimitAfter, dailyLimitOn, usdLeftFor } from './daily-budget.ts';
import { leavingNothing } from './leavings.ts';
import { Meter } from './meter.ts';

type Called = Exclude<Agent, InboxAgent>;
type Unmetered = Omit<AgentCall, 'meter' | 'mayGoOn'>;
export type Unavailable = Exclude<Trouble, { kind: 'budget' }>;

/** Calls an agent once, and records what that cost and what it left. Returns why it could not work, if it could not. */
export async function runAgent(turn: Turn, agent: Called, checkout: Checkout, given: Assignment, product: Product) {
  const { run, frame } = turn;
  const heldBack = dailyLimitOn(run, agent);
  if (heldBack) return heldBack;
  const folder = new CallFolder(turn);
  const { call, text } = layOutCall(turn, agent, checkout, given, folder.begin());
  run.append({ type: 'step.called', frame: frame.id, prompt: run.blobs.put(text), product });
  run.ledger.flush();

  checkout.note({ wasLent: true });
  const meter = new Meter(turn, agent);
  let trouble: Trouble | undefined;
  let account = '';
  async function callAndNote() {
    ({ trouble, account } = await callWithinLimits(agent, call, meter));
    if (!trouble) folder.noteEnd(call.out, { account, usage: await meter.totals() });
  }
  try {
    // A reviewer's checkout may be a view of the change, with the base's instruction files.
    const whole = call.edits ? [] : [frame.scope.candidate.commit];
    const work = () => withOwnHistory(turn.site, checkout, whole, callAndNote);
    await (call.edits ? work() : leavingNothing(run.line, checkout, work));
  } finally {
    await meter.close(trouble?.kind);
    for (const path of [call.inputs, call.scratch]) remove(path);
  }
  // An answer that has been paid for is judged, however the call ended.
  const answer = readAnswer(turn, call.out, account);
  const isDone = !trouble || (answer && 'text' in answer);
  if (isDone) await recordWork(turn, product, answer);
  folder.remove();
  if (isDone) return undefined;
  if (trouble?.kind !== 'budget') return trouble satisfies Unavailable | undefined;
  const limit = dailyLimitAfter(run);
  if (limit) return limit;
  run.append({ ...(overrunOf(run.state, run.bundle) ?? outOfMoney(run.state, run.bundle)), frame: frame.id });
  return undefined;
}

async function callWithinLimits(agent: Called, call: Unmetered, meter: Meter): Promise<AgentResult> {
  const tooLong = timeLimit(agent.timeout);
  try {
    const signal = AbortSignal.any([call.signal, meter.signal, tooLong.signal]);
    return await callAgent(agent, { ...call, signal, meter: meter.report, mayGoOn: meter.mayGoOn });
  } catch (error) {
    if (call.signal.aborted) throw error;
    if (meter.overrun) return { account: meter.overrun.reason, trouble: { kind: 'budget' } };
    if (!tooLong.signal.aborted) throw error;
    return { account: `The agent was stopped at its \`timeout\`, ${elapsed(agent.timeout as number)}.` };
  } finally {
    tooLong.clear();
  }
}

function layOutCall(turn: Turn, agent: Called, checkout: Checkout, given: Assignment, out: string) {
  const { run, site, frame, step } = turn;
  const documents = maskAll(given.documents);
  const instructions = given.instructions && mask(given.instructions);
  const inputs = layOut(join(checkout.home, 'inputs'), asFiles(documents));
  chmodSync(inputs, 0o555);
  const text = renderPrompt(turn, given, { workspace: checkout.folder, inputs, answer: out });
  const prompt = join(checkout.home, 'prompt.md');
  // The last agent had it as its stdin, and so could change its mode.
  remove(prompt);
  writeFileSync(prompt, text);
  const cell = agentCell(site, { workspace: checkout.folder, inputs, out }, agent);

  const call: Unmetered = {
    prompt,
    protocol: protocolOf(turn),
    documents,
    instructions,
    writes: step.writes,
    edits: step.edits.length > 0,
    inputs,
    out,
    workspace: needsWholeCheckout(agent) ? checkout.folder : projectIn(run.repository, checkout.folder),
    // A path that no earlier process has been told.
    scratch: realpathSync(mkdtempSync(`${layOut(join(checkout.home, 'agent'), {})}/`)),
    shared: run.line.agents,
    confinement: cell.confinement,
    env: {
      ...allowedEnvironment([...site.config.env, ...agent.env]),
      ...cell.env,
      DF_OUT: out,
      DF_INPUTS: inputs,
      DF_PERSONA: step.persona as string,
      DF_TASK: frame.scope.item?.id ?? '',
      DF_ATTEMPT: String(frame.attempt?.number),
      DF_LINE: run.line.folder,
    },
    log: site.logFor('agent'),
    signal: site.signal,
    groups: site.groups,
    notice: site.notice,
    usdLeft: usdLeftFor(run),
    afterwards: (stop) => run.afterwards.add(stop),
  };
  return { call, text };
}
