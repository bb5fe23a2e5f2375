// A workflow may refer to a name in another letter case. Past this file, every name is spelled as it was declared.
import {
  actionFile,
  DERIVED_INPUTS,
  DONE,
  FAILED,
  type Files,
  type Flow,
  gateFile,
  ITEM_INPUT,
  namesIn,
  protocolFile,
  REJECTION,
  stepsWithin,
  workflowFile,
} from './flow.ts';
import type { StepSource } from './schema.ts';
import { NAME, spelled, withKeysSpelled } from './spelling.ts';

const PARAMETER = new RegExp(`(?<=\\bwith\\.)${NAME}`, 'gu');

/** Respells the files, parameters and steps that a step names. */
export function respellStep(source: StepSource, files: Files, ids: string[]): void {
  const named = (name: string, fileOf: (name: string) => string) =>
    fileOf(name) in files ? name : spelled(name, namesIn(files, fileOf));
  if (source.persona) source.persona = named(source.persona, protocolFile);
  if (source.run) source.run = named(source.run, actionFile);
  if (source.call) source.call = named(source.call, workflowFile);
  source.gate = source.gate.map((gate) => named(gate, gateFile));

  if (Object.keys(source.with).length > 0) {
    const scripts = [...source.gate.map(gateFile), ...(source.run ? [actionFile(source.run)] : [])];
    const read = scripts.flatMap((file) => files[file]?.match(PARAMETER) ?? []);
    source.with = withKeysSpelled(source.with, read);
  }
  const targets = [...ids, DONE, FAILED];
  source.next =
    typeof source.next === 'string'
      ? spelled(source.next, targets)
      : Object.fromEntries(Object.entries(source.next).map(([outcome, to]) => [outcome, spelled(to, targets)]));
}

/** Respells what steps share: artifacts, receipts and locks. */
export function respellFlow(root: Flow): void {
  const steps = stepsWithin(root);
  const written = steps.flatMap(({ writes }) => writes ?? []);
  const artifacts = [...new Set([...DERIVED_INPUTS, ITEM_INPUT, REJECTION, ...root.inputs, ...written])];
  const artifact = (name: string) => spelled(name, artifacts);
  const locks: string[] = [];
  for (const flow of [root, ...steps.flatMap(({ child }) => child ?? [])]) {
    flow.inputs = flow.inputs.map(artifact);
    const own = [...flow.steps.values()];
    const receipts = own.flatMap(({ id, routes }) => Object.keys(routes).map((outcome) => `${id}.${outcome}`));
    for (const step of own) {
      step.reads = step.reads.map(artifact);
      step.feedback = step.feedback.map(artifact);
      step.requires = step.requires.map((receipt) => spelled(receipt, receipts));
      if (step.each) step.each = artifact(step.each);
      if (!step.lock) continue;
      step.lock = spelled(step.lock, locks);
      locks.push(step.lock);
    }
  }
}
