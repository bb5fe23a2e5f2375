import type { Agent } from '../../agents/agent.ts';
import { familyOf, UNKNOWN_FAMILY } from '../../agents/family.ts';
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
import { rungFor, withFallbacks } from '../line/cast.ts';
import type { Turn } from '../perform.ts';
import { recordWork } from '../product.ts';
import { sendRequest } from './inbox.ts';

/** An agent that may do the step, and what would be recorded of it. */
interface Player {
  name: string;
  agent: Agent;
  product: Product;
}

export async function callPersona(turn: Turn): Promise<void> {
  const { run, frame, step } = turn;
  // An artifact that came with the run stands in for the step that would have written it; the gates still judge it.
  const given = frame.scope.artifacts.get(step.writes ?? '');
  if (given?.given) return recordWork(turn, {}, { text: run.blobs.get(given.hash), author: 'operator' });

  const assignment = await assignmentFor(turn);
  const players = await playersFor(turn, assignment);
  // A fallback's review stands too, or its first choice's return would be a second roll.
  for (const { product } of players) {
    const answer = product.cache && recall(turn, product.cache.key);
    if (product.cache && answer)
      return recordWork(turn, { ...product, cache: { ...product.cache, hit: true } }, answer);
  }
  await askInTurn(turn, players, assignment);
}

function playersFor(turn: Turn, assignment: Assignment): Promise<Player[]> {
  const { run, site, frame, step } = turn;
  const persona = step.persona as string;
  const first = rungFor(site.config, persona, frame.attempt?.number ?? 1);
  if (!first) throw new ExpectedError(`No agent plays "${persona}". Name one under "personas" in line.yaml.`);
  const common = {
    inputs: hashInputs(turn, assignment.documents),
    depends: hashesOf(run.bundle, [protocolFile(persona), agentPart(persona)]),
    withheld: assignment.withheld,
  };
  return Promise.all(
    withFallbacks(site.config, first).map(async (name) => {
      const agent = site.config.agents[name] as Agent;
      const stamp = { ...stampOf(turn, name, agent), standsInFor: name === first ? undefined : first };
      const key = await keyOf(turn, assignment, agent);
      return { name, agent, product: { ...common, agent: stamp, cache: key ? { key, hit: false } : undefined } };
    }),
  );
}

function stampOf({ frame: { scope }, step }: Turn, name: string, agent: Agent): AgentStamp {
  const family = familyOf(agent);
  const isKin = (builder: AgentStamp) =>
    family === UNKNOWN_FAMILY ? builder.name === name && agent.use !== 'inbox' : builder.family === family;
  const sameFamily = (step.edits.length === 0 && scope.builders.some(isKin)) || undefined;
  return { name, use: agent.use, model: agent.model, family, sameFamily };
}

/** An outage or a limit passes the step to the next player. A fault in the set-up does not: that would hide it. */
async function askInTurn(turn: Turn, players: Player[], assignment: Assignment): Promise<void> {
  const { run, site, frame } = turn;
  const accounts: string[] = [];
  const resets: (number | undefined)[] = [];
  for (const [index, player] of players.entries()) {
    const overrun = overrunOf(run.state, run.bundle);
    if (overrun) return void run.append({ ...overrun, frame: frame.id });
    const trouble = await ask(turn, player, assignment);
    if (!trouble) return;
    const plight = trouble.kind === 'limit' ? 'has reached a limit' : 'could not do the step';
    accounts.push(`The agent "${player.name}" ${plight}. ${trouble.message}`);
    if (trouble.kind === 'setup') throw new ExpectedError(accounts.join('\n'));
    if (trouble.kind === 'limit') resets.push(trouble.resetAt);
    if (index < players.length - 1) site.notice(accounts.at(-1) as string);
  }
  if (resets.length === 0) throw new ExpectedError(accounts.join('\n'));
  defer(turn, resets, accounts.join('\n'));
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
