import { canonicalJson } from '../../ledger/write.ts';
import { UsageError } from '../../system/errors.ts';
import { MECHANISM } from '../../system/sandbox/confinement.ts';
import { sha256 } from '../../system/text.ts';
import { withConfirmations } from '../../workflow/confirmations.ts';
import { type Flow, protocolFile, type Step, stepsWithin, workflowFile } from '../../workflow/flow.ts';
import { lintWorkflow } from '../../workflow/lint.ts';
import { suggest } from '../../workflow/nearest.ts';
import { type Rules, stepPart } from '../../workflow/receipts.ts';
import { type Files, namesIn } from '../../workflow/resolve.ts';
import { spelled } from '../../workflow/spelling.ts';
import { castOf } from './cast.ts';
import { type LineConfig, readConfig } from './config.ts';
import { refusalOf, type Sources } from './files.ts';
import { LINE_FILE } from './folders.ts';

export const CHECKS_PART = 'line:verification';
export const AUTONOMY_PART = 'line:autonomy';
export const SANDBOX_PART = 'line:sandbox';
export const agentPart = (persona: string) => `agent:${persona}`;

export const configIn = (files: Files) => readConfig(files[LINE_FILE] ?? '', namesIn(files, protocolFile));

export function requireConfig({ files, paths }: Partial<Sources> & { files: Files }): LineConfig {
  const { config, problems } = configIn(files);
  if (!config) throw refusalOf(problems, paths);
  return config;
}

export function requireFlow({ files, paths }: Partial<Sources> & { files: Files }, typed: string): Flow {
  const name = spelled(typed, namesIn(files, workflowFile));
  if (!(workflowFile(name) in files)) {
    throw new UsageError(`There is no workflow "${name}". ${suggest(name, namesIn(files, workflowFile))}`);
  }
  const { flow, problems } = lintWorkflow(files, name);
  if (!flow) throw refusalOf(problems, paths);
  return flow;
}

let parsed: { files: Files; config: LineConfig; flows: Map<string, Flow> } | undefined;

const areSame = (a: Files, b: Files) =>
  Object.keys(a).length === Object.keys(b).length && Object.keys(a).every((name) => a[name] === b[name]);

/** `watch` opens run after run on the same files, and reading them is most of what that takes. */
function parse(sources: Partial<Sources> & { files: Files }, workflow: string) {
  if (!parsed || !areSame(parsed.files, sources.files))
    parsed = { files: sources.files, config: requireConfig(sources), flows: new Map() };
  const flow = parsed.flows.get(workflow) ?? requireFlow(sources, workflow);
  parsed.flows.set(workflow, flow);
  // What the sandbox hides is worked out once for each config, and must be for each run.
  return { config: structuredClone(parsed.config), flow };
}

/** The configuration that one run is judged by. It is read from disk once, and from the run's own store after that. */
export class Bundle implements Rules {
  readonly files: Files;
  readonly config: LineConfig;
  readonly flow: Flow;
  readonly budget: Rules['budget'];
  readonly unmetered: string[];
  readonly sandbox: Rules['sandbox'];
  readonly #parts: Map<string, unknown>;
  readonly #hashes = new Map<string, string>();

  constructor(sources: Partial<Sources> & { files: Files }, workflow: string) {
    this.files = sources.files;
    const { config, flow } = parse(sources, workflow);
    this.config = config;
    const { setup, verify, known_failures, judge, env, copy, agents, personas, autonomy, budget, sandbox } =
      this.config;
    this.flow = autonomy === 'manual' ? withConfirmations(flow) : flow;
    this.budget = budget;
    if (sandbox !== 'none')
      this.sandbox = { confinement: MECHANISM, ...(sandbox.sockets.length > 0 && { sockets: sandbox.sockets }) };
    const isInbox = (name: string) => agents[name]?.use === 'inbox';
    this.unmetered = Object.keys(personas).filter((persona) => personas[persona]?.every(isInbox));
    this.#parts = new Map<string, unknown>([
      ...Object.entries(this.files),
      ...stepsWithin(this.flow).map((step) => [stepPart(step), demandsOf(step)] as const),
      ...Object.keys(personas).map((persona) => {
        const cast = castOf(this.config, persona).map((name) => agents[name]);
        return [agentPart(persona), cast.length === 1 ? cast[0] : cast] as const;
      }),
      [CHECKS_PART, { setup, verify, known_failures, judge, env, copy }],
      [AUTONOMY_PART, autonomy],
      [SANDBOX_PART, sandbox],
    ]);
  }

  static fromText(text: string, workflow: string): Bundle {
    return new Bundle({ files: JSON.parse(text) as Files }, workflow);
  }

  toText(): string {
    return canonicalJson(this.files);
  }

  hashOf(part: string): string | undefined {
    const value = this.#parts.get(part);
    if (value !== undefined && !this.#hashes.has(part))
      this.#hashes.set(part, sha256(typeof value === 'string' ? value : canonicalJson(value)));
    return this.#hashes.get(part);
  }

  changedSince(earlier: Bundle): string[] {
    const parts = new Set([...earlier.#parts.keys(), ...this.#parts.keys()]);
    return [...parts].filter((part) => this.hashOf(part) !== earlier.hashOf(part));
  }

  /** Scripts, with every file under gates/ that they name, such as gate-lib.sh. */
  withHelpers(scripts: string[]): string[] {
    const found = new Set(scripts);
    const helpers = Object.keys(this.files).filter((file) => file.startsWith('gates/'));
    for (const script of found) {
      for (const helper of helpers) if (this.files[script]?.includes(helper.slice('gates'.length))) found.add(helper);
    }
    return [...found];
  }
}

/** What a step asks for. Its caps and routes are left out: changing them takes nothing from a pass. */
const demandsOf = ({ persona, run, approve, call, each, reads, feedback, writes, edits, gate, with: given }: Step) => ({
  worker: { persona, run, approve, call, each },
  given: { reads, feedback, with: given },
  expected: { writes, edits, gate },
});
