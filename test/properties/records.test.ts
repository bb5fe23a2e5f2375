import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect } from 'vitest';
import { checkNote } from '../../harness/engine/proof/check-note.ts';
import { asStored } from '../../harness/ledger/canonical.ts';
import { seal } from '../../harness/ledger/envelope.ts';
import { unseal } from '../../harness/ledger/envelope-check.ts';
import { headPath, LEDGER_FORMAT, ledgerPath, readLedger } from '../../harness/ledger/read.ts';
import { LedgerWriter } from '../../harness/ledger/write.ts';
import { ExpectedError } from '../../harness/system/errors.ts';
import { newKey } from '../ledger/support.ts';
import { scratch } from '../system/support.ts';
import { damaged, holds, junk, listOf, oneOf, orRefusal } from './support.ts';

const KEY = newKey();
const text = junk('{"entry":', ',"root":"', '}', '\0', '\ud83d', '\u2028', 'A', '=');
const reasons = listOf(text, 3);

/** A ledger whose head covers `flushed`, and whose writer died after `unflushed`. */
function written(flushed, unflushed = []) {
  const folder = scratch();
  const writer = new LedgerWriter(folder, KEY);
  const park = (reason) => writer.append({ type: 'run.parked', reason });
  const covered = [writer.append({ type: 'run.started', run: '1-a', format: LEDGER_FORMAT }), ...flushed.map(park)];
  writer.flush();
  return { folder, writer, covered, entries: [...covered, ...unflushed.map(park)] };
}

holds(
  'a ledger cut anywhere keeps its whole records, or is refused if its head covered more',
  [reasons, reasons, fc.nat()],
  (flushed, unflushed, place) => {
    const { folder, writer, covered, entries } = written(flushed, unflushed);
    const bytes = readFileSync(ledgerPath(folder));
    const kept = bytes.subarray(0, bytes.length - (place % bytes.length));
    writeFileSync(ledgerPath(folder), kept);
    const whole = kept.toString().split('\n').length - 1;
    const read = orRefusal(() => readLedger(folder), ExpectedError);
    writer.close();
    if (whole < covered.length) expect(read.message).toContain('is damaged');
    else expect(read.entries).toEqual(entries.slice(0, whole));
  },
  40,
);

holds(
  'a ledger or a head with any byte changed is refused, or reads exactly as before',
  [reasons, oneOf(ledgerPath, headPath), fc.nat(), fc.integer({ min: 1, max: 255 })],
  (flushed, pathOf, place, bits) => {
    const { folder, writer, entries } = written(flushed);
    writer.close();
    const bytes = readFileSync(pathOf(folder));
    bytes[place % bytes.length] ^= bits;
    writeFileSync(pathOf(folder), bytes);
    const read = orRefusal(() => readLedger(folder), ExpectedError);
    if (pathOf === ledgerPath || read instanceof Error) expect(read.message).toContain('is damaged');
    else expect(read.entries).toEqual(entries);
  },
  60,
);

holds(
  'an envelope gives back what was sealed, and once damaged never anything else',
  [text.chain((why) => fc.tuple(fc.constant(why), damaged(fc.constant(seal({ why }, KEY)), text)))],
  ([why, envelope]) => {
    const { payload } = unseal(seal({ why }, KEY), [KEY]);
    expect(JSON.parse(payload)).toEqual(asStored({ why }));
    const opened = unseal(envelope, [KEY]);
    expect(opened.fault ? payload : opened.payload).toBe(payload);
  },
);

holds(
  'no note attests a commit without a statement of its landing',
  [
    listOf(
      fc.oneof(
        text,
        fc.jsonValue().map((value) => seal(value, KEY)),
      ),
      3,
    ),
  ],
  (lines) => {
    expect(checkNote(lines, { commit: 'a'.repeat(40) }, [KEY]).fault).toBe(lines.length > 0 ? 'altered' : 'unattested');
  },
  50,
);
