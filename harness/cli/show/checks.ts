import type { Recheck } from '../../operations/verify.ts';
import { plural } from '../../system/text.ts';
import { paragraphs } from '../style.ts';

export const showCheck = ({ ok, summary, evidence }: { ok: boolean; summary: string; evidence: string }): string =>
  paragraphs(!ok && evidence.trim(), `check ${ok ? 'passed' : 'failed'}: ${summary}.`);

export const showFailure = (problems: string[]): string => ['verify failed:', ...problems].join('\n  ');

export function showRecheck({ problems, records, documents, receipts, commits, root }: Recheck): string {
  if (problems.length > 0) return showFailure(problems);
  const counts = {
    'ledger record': records,
    'stored document': documents,
    receipt: receipts,
    'landed commit': commits,
  };
  const checked = Object.entries(counts).map(([noun, count]) => plural(count, noun));
  return `verify passed: ${checked.join(', ')}.\nMerkle root ${root}`;
}
