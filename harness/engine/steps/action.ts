import { join } from 'node:path';
import type { Checkout } from '../../system/checkout.ts';
import { layOut } from '../../system/files.ts';
import { actionFile } from '../../workflow/flow.ts';
import { hashesOf } from '../../workflow/receipts.ts';
import { openWorkspace } from '../checkouts/workspace.ts';
import { ScriptRunner, withCleanCheckout } from '../gates/script-runner.ts';
import { gatherInputs, hashInputs } from '../inputs.ts';
import { landingServices } from '../landing.ts';
import type { Turn } from '../perform.ts';
import { readAnswer, recordWork } from '../product.ts';

/** A `run` step: the operator's script, which unlike a gate may have effects. */
export async function runAction(turn: Turn): Promise<void> {
  const { run, site, frame, step } = turn;
  const script = actionFile(step.run as string);
  const documents = await gatherInputs(turn);
  const product = {
    inputs: hashInputs(turn, documents),
    depends: hashesOf(run.bundle, run.bundle.withHelpers([script])),
  };

  async function work(runner: ScriptRunner, checkout: Checkout): Promise<void> {
    const DF_OUT = join(layOut(join(checkout.home, 'out'), {}), `${step.writes ?? 'answer'}.md`);
    const { passed, output } = await runner.run(script, {
      documents,
      env: { DF_OUT },
      services: landingServices(turn),
    });
    await recordWork(
      turn,
      product,
      passed ? readAnswer(turn, DF_OUT, output) : { fault: output || `${script} exited 1.` },
    );
  }

  if (step.edits.length === 0) return withCleanCheckout(turn, work);
  const workspace = await openWorkspace(run, site, frame.scope);
  return work(new ScriptRunner(turn, workspace), workspace);
}
