import type { Agent } from '../../agents/agent.ts';
import { familyOf, isKin } from '../../agents/family.ts';
import type { Checkout } from '../../system/checkout.ts';
import { ExpectedError } from '../../system/errors.ts';
import { overrunOf } from '../../workflow/budget.ts';
import type { AgentStamp, Product } from '../../workflow/events.ts';
import { protocolFile } from '../../workflow/flow.ts';
import { hashesOf } from '../../workflow/receipts.ts';
import { type Assignment, assignmentFor } from '../calls/assignment.ts';
import { defer } from '../calls/deferral.ts';
import { runAgent, type Unavailable } from '../calls/run-agent.ts';
import { keyOf, recall } from '../calls/verdict-cache.ts';
import { openWorkspace, prepareForWorker } from '../checkouts/workspace.ts';
import { hashInputs } from '../inputs.ts';
import { agentPart } from '../line/bundle.ts';
import { castOf, rungFor, withFallbacks } from '../line/cast.ts';
import type { Turn } from '../perform.ts';
import { recordWork } from '../product.ts';
import { sendRequest } from './inbox.ts';

/** An agent that may do the step, and what would be recorded of it. */
interface Player {
  name: string;
  agent: Agent;
  product: Product & { agent: AgentStamp };
}

export async function callPersona(turn: Turn): Promise<void> {
  const { run, site, frame, step } = turn;
  // An artifact that came with the run stands in for the step that would have written it; the gates still judge it.
  const given = frame.scope.artifacts.get(step.writes ?? '');
  if (given?.given) return recordWork(turn, {}, { text: run.blobs.get(given.hash), author: 'operator' });

  const earlier = frame.attempt?.call;
  if (earlier && (await (await import('../calls/cut-short.ts')).takeUpCall(turn, earlier.product))) return;

  const persona = step.persona as string;
  const first = rungFor(site.config, persona, frame.attempt?.number ?? 1);
  if (!first) throw new ExpectedError(`No agent plays "${persona}". Name one under "personas" in line.yaml.`);
  if (!run.state.base) await (await import('../verification/baseline.ts')).measureBase(turn);
  const assignment = await assignmentFor(turn);
  const cast = new Map(castOf(site.config, persona).map((name) => [name, playerOf(turn, name, assignment)]));
  // Any of their reviews stands, or another rung or a fallback would be a second roll.
  for (const { agent, product } of cast.values()) {
    const { key } = product.cache ?? {};
    const answer = key && (await recall(turn, key, agent));
    if (answer) return recordWork(turn, { ...product, cache: { key, hit: true } }, answer);
  }
  const players = withFallbacks(site.config, first).map((name) => cast.get(name) as Player);
  for (const { product } of players.slice(1)) product.agent.standsInFor = first;
  await askInTurn(turn, players, assignment);
}

function playerOf(turn: Turn, name: string, assignment: Assignment): Player {
  const { run, site, step } = turn;
  const persona = step.persona as string;
  const agent = site.config.agents[name] as Agent;
  const key = keyOf(turn, assignment, agent);
  const product = {
    agent: stampOf(turn, name, agent),
    inputs: hashInputs(turn, assignment.documents),
    depends: hashesOf(run.bundle, [protocolFile(persona), agentPart(persona)]),
    withheld: assignment.withheld,
    cache: key ? { key, hit: false } : undefined,
  };
  return { name, agent, product };
}

function stampOf({ frame: { scope }, step }: Turn, name: string, agent: Agent): AgentStamp {
  const stamp = { name, use: agent.use, model: agent.model, family: familyOf(agent) };
  const sameFamily = step.edits.length === 0 && scope.builders.some((builder) => isKin(stamp, builder));
  return { ...stamp, sameFamily: sameFamily || undefined };
}

/** An outage or a limit passes the step to the next player. A fault in the set-up does not: that would hide it. */
async function askInTurn(turn: Turn, players: Player[], assignment: Assignment): Promise<void> {
  const { run, site, frame } = turn;
  const accounts: string[] = [];
  const resets: (number | undefined)[] = [];
  for (const [index, player] of players.entries()) {
    const overrun = player.agent.use !== 'inbox' && overrunOf(run.state, run.bundle);
    if (overrun) return void run.append({ ...overrun, frame: frame.id });
    const trouble = await ask(turn, player, assignment);
    if (!trouble) return;
    const plight = trouble.kind === 'limit' ? 'has reached a limit' : 'could not do the step';
    accounts.push(`The agent "${player.name}" ${plight}. ${trouble.message}`);
    // Using up the attempt is what takes the step to the next rung.
    if (trouble.kind === 'unfit' && hasHigherRung(turn))
      return recordWork(turn, player.product, { fault: accounts.join('\n') });
    if (trouble.kind === 'setup' || trouble.kind === 'unfit') throw new ExpectedError(accounts.join('\n'));
    if (trouble.kind === 'limit') resets.push(trouble.resetAt);
    if (index < players.length - 1) site.notice(accounts.at(-1) as string);
  }
  if (resets.length === 0) throw new ExpectedError(accounts.join('\n'));
  defer(turn, resets, accounts.join('\n'));
}

function hasHigherRung({ site, step, frame }: Turn): boolean {
  const rungs = site.config.personas[step.persona as string]?.slice((frame.attempt?.number ?? 1) - 1);
  return new Set(rungs).size > 1;
}

async function ask(turn: Turn, { agent, product }: Player, assignment: Assignment): Promise<Unavailable | undefined> {
  const { run, site, frame, step } = turn;
  if (agent.use === 'inbox') return void (await sendRequest(turn, assignment, product));
  const work = (checkout: Checkout) => runAgent(turn, agent, checkout, assignment, product);
  if (step.edits.length > 0) return work(await openWorkspace(run, site, frame.scope));
  return run.pool.lend(site, 'reader', async (checkout) => {
    await prepareForWorker(site, checkout, assignment.code);
    return work(checkout);
  });
}
