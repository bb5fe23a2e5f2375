import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Blobs } from '../../harness/ledger/blobs.ts';
import { fenceOut } from '../../harness/ledger/fence.ts';
import { headPath, LEDGER_FORMAT, ledgerPath, readLedger } from '../../harness/ledger/read.ts';
import { canonicalJson, LedgerWriter } from '../../harness/ledger/write.ts';
import { ExpectedError } from '../../harness/system/errors.ts';
import { shellWord } from '../../harness/system/text.ts';
import { buildScript, scratch, sh } from '../system/support.ts';
import { newKey } from './support.ts';

const KEY = newKey();
const START = { type: 'run.started', run: '1-goal', format: LEDGER_FORMAT };
const EVENTS = [START, { type: 'run.parked', reason: 'é\n"' }, { type: 'run.resumed', usd: 1.5 }];

function written(events = EVENTS) {
  const folder = scratch();
  const writer = new LedgerWriter(folder, KEY);
  const entries = events.map((event) => writer.append(event));
  writer.close();
  const path = ledgerPath(folder);
  return { folder, path, entries, head: writer.head(), records: fs.readFileSync(path, 'utf8').split(/(?<=\n)/) };
}

/** Whether reading ends in a message for the operator. A crash is thrown on. */
function isRefused(folder) {
  try {
    return !readLedger(folder);
  } catch (error) {
    if (error instanceof ExpectedError) return true;
    throw error;
  }
}

describe('a ledger', () => {
  test('reads back as it was appended, each record in canonical JSON', () => {
    const odd = { type: 'run.aborted', why: `cut ${'😀'[0]} \u2028\0`, z: undefined, b: { 10: 1e21, 9: -0 } };
    const { folder, entries, head, records } = written([...EVENTS, odd]);
    const log = readLedger(folder);
    expect(log.entries).toStrictEqual(entries);
    expect(entries.map(({ seq }) => seq)).toEqual([1, 2, 3, 4]);
    expect({ size: log.tree.size, root: log.tree.root() }).toEqual(head);
    expect(records[3]).toContain(
      '"b":{"10":1e+21,"9":0},"seq":4,"type":"run.aborted","why":"cut \ufffd \u2028\\u0000"}',
    );
    for (const record of records) expect(`${canonicalJson(JSON.parse(record))}\n`).toBe(record);
  });

  test.each([
    ['ledger.jsonl', ledgerPath],
    ['head.json', headPath],
  ])('is refused when any one byte of %s is changed, removed or added', (_, pathOf) => {
    const { folder } = written();
    const bytes = fs.readFileSync(pathOf(folder));
    const file = fs.openSync(pathOf(folder), 'r+');
    const missed = [...bytes].flatMap((byte, at) => {
      const replacements = [[byte ^ 1], [byte ^ 0x20], [byte ^ 0x80], [byte === 10 ? 13 : 10], [], [48, byte]];
      return replacements.flatMap((replacement) => {
        const changed = Buffer.concat([bytes.subarray(0, at), Buffer.from(replacement), bytes.subarray(at + 1)]);
        fs.ftruncateSync(file, fs.writeSync(file, changed, 0, changed.length, 0));
        return isRefused(folder) ? [] : `${at}: ${replacement}`;
      });
    });
    fs.closeSync(file);
    expect(missed).toEqual([]);
  });

  test.each([
    ['loses its last record', ([a, b]) => [a, b], 'it has 2 whole records, and had 3'],
    ['loses its last byte', ([a, b, c]) => [a, b, c.trimEnd()], 'it has 2 whole records, and had 3'],
    ['is emptied', () => [], 'it has 0 whole records'],
    ['loses its first record', ([, b, c]) => [b, c], 'record 1 does not match'],
    ['loses one in the middle', ([a, , c]) => [a, c], 'record 2 does not match'],
    ['is reordered', ([a, b, c]) => [a, c, b], 'record 2 does not match'],
    ['repeats a record', ([a, b, c]) => [a, b, b, c], 'record 3 does not match'],
    ['gains lines that no crash leaves', (all) => [...all, '\n', '\n'], 'record 4 does not match'],
    ['is rewritten with roots that fit', () => written([START, START, START]).records, 'the root in head.json'],
  ])('is refused when it %s', (_, change, message) => {
    const { folder, path, records } = written();
    fs.writeFileSync(path, change(records).join(''));
    expect(() => readLedger(folder)).toThrow(message);
  });

  test.each(['', 'null', '{"size":0}', '{"size":1.5}', '{"size":"3"}', '{"size":true}'])(
    'is refused when its head is %j',
    (head) => {
      const { folder } = written();
      fs.writeFileSync(headPath(folder), head);
      expect(() => readLedger(folder)).toThrow('head.json beside it is missing or unreadable');
    },
  );

  test.each([ledgerPath, headPath])('is refused without one of its files (%#)', (pathOf) => {
    const { folder } = written();
    fs.rmSync(pathOf(folder));
    expect(isRefused(folder)).toBe(true);
  });

  test('must begin with the start of a run', () => {
    expect(() => readLedger(written(EVENTS.slice(1)).folder)).toThrow('does not begin with the start of a run');
  });

  test('of a newer format asks for an upgrade, whatever its later records look like', () => {
    const { folder, path } = written([{ ...START, format: LEDGER_FORMAT + 1 }]);
    fs.appendFileSync(path, '{"signed":"in some new way"}\n');
    expect(() => readLedger(folder)).toThrow(`has format ${LEDGER_FORMAT + 1}. Upgrade dark-factory`);
  });
});

describe('after a crash', () => {
  test('records past the head are kept, and a record torn at any byte is dropped', () => {
    const { folder, path, records, entries } = written();
    const writer = new LedgerWriter(folder, KEY, readLedger(folder));
    const kept = writer.append({ type: 'run.resumed' });
    const whole = fs.statSync(path).size;
    writer.append({ type: 'run.aborted', why: 'é' });
    for (let size = fs.statSync(path).size - 1; size > whole; size--) {
      fs.truncateSync(path, size);
      expect(readLedger(folder)).toMatchObject({ entries: [...entries, kept], length: whole });
    }

    const next = new LedgerWriter(folder, KEY, readLedger(folder));
    const last = next.append({ type: 'run.resumed' });
    next.close();
    expect(readLedger(folder).entries).toEqual([...entries, kept, last]);
    expect(last.seq).toBe(records.length + 2);
  });

  test.each([
    ['a garbled last line', '{"entry":{"at\n'],
    ['zeros, and then what was written later', '\0\0\0\0"}\n{"entry":{}}\n'],
  ])('%s past the head is dropped', (_, tail) => {
    const { folder, path, entries } = written();
    fs.appendFileSync(path, tail);
    expect(readLedger(folder).entries).toEqual(entries);
  });

  test('a writer that was fenced out while stopped can neither append nor commit', () => {
    const { folder, entries } = written();
    const stopped = new LedgerWriter(folder, KEY, readLedger(folder));
    expect(fenceOut(folder)).toBe(true);
    const next = new LedgerWriter(folder, KEY, readLedger(folder));
    const first = next.append({ type: 'run.resumed' });
    stopped.append({ type: 'run.aborted' });
    expect(() => stopped.flush()).toThrow('took this run over');
    const second = next.append({ type: 'run.resumed' });
    expect(readLedger(folder).entries).toEqual([...entries, first, second]);
    next.close();
    expect(fenceOut(folder)).toBe(false);
  });

  test('a write that failed, as on a full disk, is undone, and the next one stands', () => {
    const { folder, entries } = written();
    const script = buildScript(`
      import { KeyStore } from './ledger/key-store.ts';
      import { readLedger } from './ledger/read.ts';
      import { LedgerWriter } from './ledger/write.ts';
      const writer = new LedgerWriter('.', new KeyStore('keys').open(), readLedger('.'));
      for (const why of ['x'.repeat(9000), 'short']) {
        try {
          writer.append({ type: 'run.aborted', why });
        } catch ({ code }) {
          console.log(code);
        }
      }
      writer.close();`);
    expect(sh(folder, `ulimit -f 4; ${shellWord(process.execPath)} ${shellWord(script)}`)).toBe('EFBIG');
    expect(readLedger(folder).entries).toMatchObject([...entries, { why: 'short' }]);
  });
});

describe('blobs', () => {
  test('are stored once under their SHA-256, and come back exactly', () => {
    const blobs = new Blobs(scratch());
    expect(blobs.put('abc')).toBe('ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad');
    for (const text of ['abc', '', '\ufeffé\r\n\0😀']) expect(blobs.get(blobs.put(text))).toBe(text);
    expect(fs.readdirSync(blobs.folder)).toHaveLength(3);
  });

  test('are refused once changed or missing', () => {
    const blobs = new Blobs(scratch());
    const hash = blobs.put('verdict: VETOED');
    fs.writeFileSync(join(blobs.folder, hash), 'verdict: CLEARED');
    expect(() => blobs.get(hash)).toThrow('was changed after it was recorded');
    fs.rmSync(join(blobs.folder, hash));
    expect(() => blobs.get(hash)).toThrow('is missing');
  });
});
