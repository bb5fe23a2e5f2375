import { showVerified } from '../show/proof.ts';
import { exitByOk, verb } from '../verb.ts';

export const PROOF_VERBS = [
  verb({
    usage: 'verify [run]',
    summary: "Check a run's ledger and receipts, or with only a public key, a range of commits or a proof",
    example: 'verify --range origin/main..HEAD --key factory.pub',
    options: {
      '--range <A..B>': 'check the signed statement of each of these commits, in any clone',
      '--proof <file>': 'check what `prove` wrote',
      '--key <public...>': "a public key to trust: a file, or the key's text; repeat it for a team",
      '--offline': 'with --range, do not fetch missing notes from the remote',
    },
    load: () => import('../../operations/verify.ts'),
    show: showVerified,
    exit: exitByOk,
  }),
  verb({
    usage: 'key',
    summary: 'Print the public key that your runs and commits are checked with',
    example: 'key >factory.pub',
    load: () => import('../../operations/key.ts'),
    show: ({ publicKey }) => publicKey.trimEnd(),
  }),
  verb({
    usage: 'prove [run]',
    summary: "Print a proof that a run's signed ledger holds a record, or extends an earlier head",
    example: 'prove 3 --record 12 >proof.json',
    options: {
      '--record <which>': "a record's number, or a commit that the run made",
      '--since <head>': 'a size, SIZE:ROOT, or a commit that the run made',
    },
    load: () => import('../../operations/prove.ts'),
    // Escaped, as printing would replace these characters, and the proof would no longer hold.
    show: (proof) =>
      JSON.stringify(proof, null, 2).replace(/[\x7f-\x9f]/g, (one) => `\\u00${one.charCodeAt(0).toString(16)}`),
  }),
];
