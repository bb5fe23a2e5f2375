import { chmodSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Agent, callAgent, type InboxAgent } from '../../agents/agent.ts';
import type { Metered } from '../../agents/call.ts';
import { familyOf, UNKNOWN_FAMILY } from '../../agents/family.ts';
import type { Checkout } from '../../system/checkout.ts';
import { allowedEnvironment } from '../../system/environment.ts';
import { ExpectedError } from '../../system/errors.ts';
import { layOut, remove } from '../../system/files.ts';
import { budgetOf, overBudget } from '../../workflow/budget.ts';
import type { AgentStamp, Product } from '../../workflow/events.ts';
import { protocolFile } from '../../workflow/flow.ts';
import { hashesOf } from '../../workflow/receipts.ts';
import { openWorkspace, prepareForWorker } from '../checkouts/workspace.ts';
import { asFiles, type Documents, gatherInputs, hashInputs } from '../inputs.ts';
import { agentPart } from '../line/bundle.ts';
import { rungFor } from '../line/cast.ts';
import type { Turn } from '../perform.ts';
import { readAnswer, recordWork } from '../product.ts';
import { protocolOf, renderPrompt } from '../prompt.ts';
import { sendRequest } from './inbox.ts';

export async function callPersona(turn: Turn): Promise<void> {
  const { run, site, frame, step } = turn;
  const { scope } = frame;
  // An artifact that came with the run stands in for the step that would have written it; the gates still judge it.
  const given = scope.artifacts.get(step.writes ?? '');
  if (given?.given) return recordWork(turn, {}, { text: run.blobs.get(given.hash), author: 'operator' });

  const persona = step.persona as string;
  const name = rungFor(site.config, persona, frame.attempt?.number ?? 1);
  if (!name) throw new ExpectedError(`No agent plays "${persona}". Name one under "personas" in line.yaml.`);
  const agent = site.config.agents[name] as Agent;
  const documents = await gatherInputs(turn);
  const product: Product = {
    agent: stampOf(turn, name, agent),
    inputs: hashInputs(turn, documents),
    depends: hashesOf(run.bundle, [protocolFile(persona), agentPart(persona)]),
  };
  if (agent.use === 'inbox') return sendRequest(turn, documents, product);

  const work = (checkout: Checkout) => runAgent(turn, agent, checkout, documents, product);
  if (step.edits.length > 0) return work(await openWorkspace(run, site, scope));
  return run.pool.lend(site, 'reader', async (checkout) => {
    await prepareForWorker(site, checkout, scope.candidate);
    await work(checkout);
  });
}

function stampOf({ frame: { scope }, step }: Turn, name: string, agent: Agent): AgentStamp {
  const family = familyOf(agent);
  const builder = step.edits.length === 0 ? scope.builder : undefined;
  const isKin =
    family === UNKNOWN_FAMILY ? builder?.name === name && agent.use !== 'inbox' : builder?.family === family;
  return { name, use: agent.use, model: agent.model, family, sameFamily: isKin || undefined };
}

async function runAgent(
  turn: Turn,
  agent: Exclude<Agent, InboxAgent>,
  checkout: Checkout,
  documents: Documents,
  product: Product,
) {
  const { run, site, frame, step } = turn;
  const inputs = layOut(join(checkout.home, 'inputs'), asFiles(documents));
  chmodSync(inputs, 0o555);
  // A path that no earlier process has been told, so nothing left running can answer in this one's place.
  const out = join(mkdtempSync(`${layOut(join(checkout.home, 'out'), {})}/`), `${step.writes ?? 'answer'}.md`);
  const text = renderPrompt(turn, documents, { workspace: checkout.folder, inputs, answer: out });
  const prompt = join(checkout.home, 'prompt.md');
  writeFileSync(prompt, text);
  run.append({ type: 'step.called', frame: frame.id, prompt: run.blobs.put(text), product });
  run.ledger.flush();

  const env = {
    ...allowedEnvironment([...site.config.env, ...agent.env]),
    DF_OUT: out,
    DF_INPUTS: inputs,
    DF_PERSONA: step.persona as string,
    DF_TASK: frame.scope.item?.id ?? '',
    DF_ATTEMPT: String(frame.attempt?.number),
    DF_LINE: run.line.folder,
  };
  const scratch = layOut(join(checkout.home, 'agent'), {});
  const stops: (() => Promise<void>)[] = [];
  let usage: Metered | undefined;
  const { account, trouble } = await callAgent(agent, {
    scratch,
    shared: run.line.agents,
    writes: step.writes,
    edits: step.edits.length > 0,
    meter: (totals) => {
      usage = totals;
    },
    afterwards: (stop) => stops.push(stop),
    prompt,
    protocol: protocolOf(turn),
    documents,
    inputs,
    out,
    env,
    workspace: checkout.folder,
    log: site.logFor('agent'),
    signal: site.signal,
    groups: site.groups,
    notice: site.notice,
    usdLeft: budgetOf(run.state, run.bundle) - run.state.spent.billedUsd,
  }).finally(async () => {
    for (const folder of [inputs, scratch]) remove(folder);
    await Promise.all(stops.map((stop) => stop()));
    if (usage) run.append({ type: 'step.spent', frame: frame.id, usage });
  });
  if (trouble?.kind === 'budget') run.append(overBudget(run.state, run.bundle, frame));
  else if (trouble)
    throw new ExpectedError(`The agent "${product.agent?.name}" could not do the step. ${trouble.message}`);
  else await recordWork(turn, product, readAnswer(turn, out, account));
}
