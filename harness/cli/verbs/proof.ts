import { showRecheck } from '../show/checks.ts';
import { exitByOk, verb } from '../verb.ts';

export const PROOF_VERBS = [
  verb({
    usage: 'verify [run]',
    summary: "Check a run's ledger, artifacts and receipts offline",
    example: 'verify',
    load: () => import('../../operations/verify.ts'),
    show: showRecheck,
    exit: exitByOk,
  }),
];
