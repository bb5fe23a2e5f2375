import { formatOf } from '../../artifacts/formats.ts';
import { ExpectedError } from '../../system/errors.ts';
import { passing } from '../../workflow/decide.ts';
import type { Receipt, RunEvent } from '../../workflow/events.ts';
import { FAILED, gateFile, gateOutcomes } from '../../workflow/flow.ts';
import { issueReceipt, staleness } from '../../workflow/receipts.ts';
import { spelled } from '../../workflow/spelling.ts';
import { subjectOf } from '../../workflow/state.ts';
import { withCleanCheckout } from '../gates/script-runner.ts';
import { gatherInputs, hashInputs } from '../inputs.ts';
import { AUTONOMY_PART, CHECKS_PART, SANDBOX_PART } from '../line/bundle.ts';
import type { Turn } from '../perform.ts';

export type Judgement =
  | { passed: true; outcome: string; output: string; inputs?: Record<string, string> }
  | { passed: false; gate: string; output: string; question?: string };

/** What gate-lib's `ask` is told: the operator's decision, or that there is none yet. */
const ASK_STATUS = { approve: 0, reject: 1, audit: 1, pending: 3 };

const summarise = (output: string) => (output.split('\n\n')[0] ?? '').slice(0, 1200);

/** Runs a step's gates, and returns the event that their result earns. */
export async function judge(turn: Turn): Promise<RunEvent> {
  const { run, frame, step } = turn;
  const judgement = await runGates(turn);
  const question = !judgement.passed && judgement.question;
  if (frame.attempt?.product?.cache)
    await (await import('../calls/verdict-cache.ts')).remember(turn, judgement.passed || Boolean(question));
  if (question) return (await import('./ruling.ts')).askForRuling(turn, question);
  if (!judgement.passed) {
    const { gate, output } = judgement;
    const isGiven = step.kind === 'persona' && frame.attempt?.product?.artifact?.author === 'operator';
    // With no worker to do better, another attempt would only be refused again.
    const final =
      isGiven || ((step.kind === 'gate' || step.child !== undefined) && step.max === undefined) || undefined;
    return {
      type: 'step.refused',
      frame: frame.id,
      gate,
      feedback: run.blobs.put(`${output}\n`),
      summary: summarise(output),
      final,
    };
  }
  const scripts = run.bundle.withHelpers(step.gate.map(gateFile));
  const settings = [
    ...(frame.attempt?.verification ? [CHECKS_PART] : []),
    ...(frame.attempt?.verification || frame.attempt?.product?.agent ? [SANDBOX_PART] : []),
    ...(scripts.some((file) => run.bundle.files[file]?.includes('run.autonomy')) ? [AUTONOMY_PART] : []),
  ];
  const receipt = issueReceipt(run.state, run.bundle, frame, judgement.outcome, [...scripts, ...settings]);
  receipt.depends = { ...consultedBy(turn), ...receipt.depends };
  receipt.inputs = { ...judgement.inputs, ...receipt.inputs };
  return passing(run.bundle, frame, receipt, summarise(judgement.output) || undefined);
}

/** A gate that asks whether a receipt is `fresh` rests on all that receipt rests on. */
function consultedBy({ run, frame: { scope }, step }: Turn): Receipt['depends'] {
  const scripts = step.gate.map((gate) => run.bundle.files[gateFile(gate)]).join('\n');
  const asked = [...scope.receipts.values()].filter(
    (receipt) => scripts.includes(`fresh ${receipt.step}.`) && !staleness(run.state, run.bundle, scope, receipt),
  );
  return Object.assign({}, ...asked.map(({ depends }) => depends));
}

export async function runGates(turn: Turn): Promise<Judgement> {
  const { run, frame, step } = turn;
  const { fault, decision, artifact } = frame.attempt?.product ?? {};
  if (fault) return { passed: false, gate: step.run ?? 'the engine', output: run.blobs.get(fault).trim() };
  if (decision && (decision === 'reject' || step.gate.length === 0))
    return { passed: true, outcome: decision, output: '' };

  const documents = await gatherInputs(turn);
  return withCleanCheckout(turn, async (runner, checkout): Promise<Judgement> => {
    const isUntried = formatOf(artifact?.name ?? '').kind === 'review' && !frame.attempt?.tried;
    if (isUntried) await (await import('../findings/trial.ts')).tryFindings(runner);
    let question: string | undefined;
    const services = {
      async ask(text: string) {
        const ruling = frame.attempt?.rulings?.find((one) => one.question === text);
        if (!ruling) question = text;
        return ASK_STATUS[ruling?.decision ?? 'pending'];
      },
      dismiss: async (ids: string) => (await import('../findings/dismissal.ts')).dismiss(turn, ids),
    };
    let last = { outcome: '', output: '' };
    for (const [index, gate] of step.gate.entries()) {
      if (index > 0) await checkout.reset(subjectOf(frame.scope).commit);
      const { passed, output, outcome } = await runner.run(gateFile(gate), { documents, services });
      if (question) return { passed: false, gate, question, output: `It asks the operator: ${question}` };
      if (!passed) return { passed, gate, output: output || `The gate ${gate} refused, and printed no reason.` };
      last = { outcome, output };
    }
    const outcome = decision ?? declaredOutcome(turn, last.outcome);
    // Whatever the gates checked, no change outside `edits` goes on.
    const goesOn = step.edits.length > 0 && step.routes[outcome] !== FAILED;
    const outside = goesOn ? await (await import('../gates/edits.ts')).editsOutside(turn) : [];
    if (outside.length > 0) {
      return {
        passed: false,
        gate: 'the engine',
        output: `This step may not change ${outside.join(', ')}. Undo that.`,
      };
    }
    return { passed: true, outcome, output: last.output, inputs: hashInputs(turn, documents) };
  });
}

function declaredOutcome({ run, step }: Turn, named: string): string {
  const file = gateFile(step.gate.at(-1) as string);
  const declared = gateOutcomes(run.bundle.files[file] as string);
  const outcome = spelled(named, declared) || (declared.length === 1 ? (declared[0] as string) : '');
  if (declared.includes(outcome)) return outcome;
  const found = named ? `named the outcome "${named}"` : 'named no outcome';
  throw new ExpectedError(`${file} is broken: it ${found}, and its "# outcomes:" line allows ${declared.join(', ')}.`);
}
