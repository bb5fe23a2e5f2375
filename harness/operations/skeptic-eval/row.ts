import { elapsed } from '../../workflow/spending.ts';
import type { Case } from './score.ts';

const LONGEST_DETAIL = 200;

/** One line of progress: the `number`th change of `total`. */
export function rowFor(one: Case, number: number, total: number): string {
  const cells = [
    `${number}/${total}`.padStart(5),
    one.pair.padEnd(19),
    one.bug ? 'bug  ' : 'clean',
    elapsed(one.spent.ms).padStart(7),
    one.result.padEnd(11),
    detailOf(one).replace(/\s+/g, ' ').slice(0, LONGEST_DETAIL),
  ];
  return cells.join('  ').trimEnd();
}

function detailOf({ whyNone, caughtBy, held, objected }: Case): string {
  if (whyNone) return whyNone;
  if (caughtBy === 'repro') return 'its repro fails, and passes once the bug is fixed';
  if (held) return `${caughtBy ? 'it cites the line; ' : ''}${held === 'confirmed' ? 'its repro fails' : 'unproven'}`;
  return objected ? 'it objected, but its own repro passes' : '';
}
