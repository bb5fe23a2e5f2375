import { siftAnswer } from '../../agents/trouble/answer-file.ts';
import { isBeforeBoot } from '../../system/process-identity.ts';
import type { Product } from '../../workflow/events.ts';
import type { Turn } from '../perform.ts';
import { readAnswer, recordWork } from '../product.ts';
import { CallFolder } from './call-folder.ts';

/** Settles the account of a call that left no result in the ledger. Returns whether it had finished, and now stands. */
export async function takeUpCall(turn: Turn, product: Product): Promise<boolean> {
  const { run, site, frame, step } = turn;
  const { entries } = run.ledger;
  const since = entries.slice(entries.findLastIndex((one) => one.type === 'step.called' && one.frame === frame.id));
  const [called] = since;
  if (called?.type !== 'step.called' || called.question) return false;
  const folder = new CallFolder(turn);
  const { out, ended } = folder.finished() ?? {};
  if (!since.some((one) => one.type === 'step.spent' && one.frame === frame.id)) {
    const usage = ended?.usage ?? frame.attempt?.metered ?? {};
    run.append({ type: 'step.spent', frame: frame.id, usage, trouble: out ? undefined : 'interrupted' });
  }
  // A new bundle may ask something else, or of another agent.
  if (!out || since.some(({ type }) => type === 'run.repinned')) return false;
  // A power cut may have taken a builder's last edits, and only the builder can tell.
  if (step.edits.length > 0 && isBeforeBoot(Date.parse(called.at))) return false;
  if (!ended && siftAnswer(out, { exitCode: 0, how: 'exited 0', output: '' }, false).notice) return false;
  const answer = readAnswer(turn, out, ended?.account);
  // With nobody to see how it ended, a missing answer may have been a quota's doing, which costs no attempt.
  if (!ended && answer && 'fault' in answer) return false;
  site.notice('Its agent had finished before the run stopped, so that work stands.');
  await recordWork(turn, product, answer);
  folder.remove();
  return true;
}
