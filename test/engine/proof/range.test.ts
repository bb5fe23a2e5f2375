import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkNote } from '../../../harness/engine/proof/check-note.ts';
import { checkRange } from '../../../harness/engine/proof/check-range.ts';
import { NOTES_REF, readNotes, updateNotes } from '../../../harness/engine/proof/notes.ts';
import { publisherFor } from '../../../harness/engine/proof/public-text.ts';
import { PREDICATE_TYPE, STATEMENT_TYPE } from '../../../harness/engine/proof/statement.ts';
import { canonicalJson } from '../../../harness/ledger/canonical.ts';
import { seal } from '../../../harness/ledger/envelope.ts';
import { MerkleTree } from '../../../harness/ledger/merkle.ts';
import { signPayload } from '../../../harness/ledger/signature.ts';
import { UsageError } from '../../../harness/system/errors.ts';
import { openObjects } from '../../../harness/system/repository.ts';
import { newKey } from '../../ledger/support.ts';
import { scratch, sh } from '../../system/support.ts';

const [KEY, OTHER] = [newKey(), newKey()];

function statementOf({ commit, tree, parents }, changes = {}) {
  const landing = { type: 'code.landed', seq: 2, commit, trunk: { commit } };
  const log = new MerkleTree();
  for (const entry of [{}, landing]) log.append(Buffer.from(canonicalJson(entry)));
  const ledger = { head: log.head(), landing, path: log.inclusionPath(1) };
  return {
    _type: STATEMENT_TYPE,
    predicateType: PREDICATE_TYPE,
    subject: [{ digest: { gitCommit: commit, gitTree: tree } }],
    predicate: { kind: 'task', parents, run: '1-goal', ledger, ...changes },
  };
}

describe('a note', () => {
  const subject = { commit: 'c'.repeat(40), tree: 'e'.repeat(40), parents: ['a'.repeat(40)] };
  const statement = statementOf(subject);
  const { ledger } = statement.predicate;
  const good = seal(statement, KEY);
  const edited = (changes) => JSON.stringify({ ...JSON.parse(good), ...changes });
  const payload = Buffer.from(JSON.parse(good).payload, 'base64');
  const signedWith = (changes) => seal(statementOf(subject, changes), KEY);
  const asText = [{ keyid: KEY.id, sig: signPayload(KEY, 'text/plain', payload).toString('base64') }];

  test("passes on one good envelope, beside another key's", () => {
    expect(checkNote([seal(statement, OTHER), good], subject, [KEY])).toEqual({ key: KEY.id, statement });
  });

  test("is another key's, whichever key it claims", () => {
    expect(checkNote([good], subject, [OTHER])).toMatchObject({ fault: 'other-key' });
    expect(checkNote([seal(statement, { ...OTHER, id: KEY.id })], subject, [KEY])).toHaveProperty('fault');
  });

  test.each([
    ['is prose', 'Looks good to me', 'not a signed DSSE envelope'],
    ['has no signature', edited({ signatures: [] }), 'not a signed DSSE envelope'],
    ['has an empty signature', edited({ signatures: [{ keyid: KEY.id, sig: '' }] }), 'does not match'],
    [
      'has its payload edited',
      edited({ payload: btoa(String(payload).replace('1-goal', '2-goal')) }),
      'does not match',
    ],
    ['is signed as another type', edited({ payloadType: 'text/plain', signatures: asText }), 'payload type'],
    ['borrows the signature of another type', edited({ signatures: asText }), 'does not match'],
    ['has another predicate', seal({ ...statement, predicateType: 'urn:other' }, KEY), 'not a landing'],
    ['is for another commit', seal(statementOf({ ...subject, commit: 'd'.repeat(40) }), KEY), 'another commit'],
    ['is for another tree', seal(statementOf({ ...subject, tree: 'd'.repeat(40) }), KEY), 'its tree'],
    ['is for other parents', signedWith({ parents: [] }), 'its parents'],
    ['has a false audit path', signedWith({ ledger: { ...ledger, path: [ledger.head.root] } }), 'not in the ledger'],
    [
      "proves another commit's landing",
      signedWith({ ledger: statementOf({ commit: 'd' }).predicate.ledger }),
      'not in the ledger',
    ],
    ['is of a merge that did not take in the run', signedWith({ kind: 'merge' }), 'not in the ledger'],
  ])('is altered if it %s', (_, line, why) => {
    expect(checkNote([line], subject, [KEY])).toEqual({ fault: 'altered', why: expect.stringContaining(why) });
  });
});

const COMMIT = 'commit() { echo $1 >$1.txt; git add $1.txt; git commit -qm $1; git tag $1; }';

async function attest(folder, names, key = KEY) {
  const subjects = sh(folder, `git log --no-walk --format='%H %T %P' ${names}`)
    .split('\n')
    .map((line) => line.split(' '))
    .map(([commit, tree, ...parents]) => ({ commit, tree, parents }));
  const notes = new Map(subjects.map((subject) => [subject.commit, [seal(statementOf(subject), key)]]));
  await updateNotes({ root: folder }, [], () => notes);
}

/** A repository whose commits `one` and `two` are attested, on top of `base`. */
async function attested() {
  const folder = join(scratch(), 'origin');
  sh('/', `git init -q -b main ${folder}; cd ${folder}; ${COMMIT}; commit base; commit one; commit two`);
  await attest(folder, 'one two');
  return folder;
}

async function check(folder, { range = 'base..HEAD', keys = [KEY], offline = false } = {}) {
  const { signal } = new AbortController();
  const { ok, commits, problems } = await checkRange(await openObjects(folder), range, keys, { offline, signal });
  return { ok, found: commits.map(({ title, status }) => `${title} ${status}`), said: problems.join('\n') };
}

describe('a range', () => {
  test.each([
    ['an added commit', 'commit three', ['three unattested']],
    ['an amended one', 'git commit -q --amend -m amended', ['amended unattested']],
    [
      'an amended one whose note went with it',
      `git -c notes.rewriteRef=${NOTES_REF} commit -q --amend -m amended`,
      ['amended altered'],
    ],
    ['a rebased one', 'git rebase -q --onto base one', ['two unattested']],
    ['a removed note', `git notes --ref ${NOTES_REF} remove one`, ['one unattested']],
    ['a replaced commit', 'git replace one base', ['one altered']],
    ['a commit that a replace ref hides', 'commit three; git replace three two', ['three altered']],
    [
      'a commit that a graft hides',
      `git notes --ref ${NOTES_REF} remove one; git rev-parse two base | xargs >.git/info/grafts`,
      ['one unattested'],
    ],
  ])('fails on %s', async (_, change, failing) => {
    const folder = await attested();
    sh(folder, `${COMMIT}; ${change}`);
    const { ok, found } = await check(folder);
    expect({ ok, failing: found.filter((one) => !one.endsWith(' attested')) }).toEqual({ ok: false, failing });
  });

  test("fails on a merge's side branch, on another key, and when it is empty or is no range", async () => {
    const folder = await attested();
    sh(
      folder,
      `${COMMIT}; git switch -qc side base; commit side; git switch -q main; git merge -q -m merge heads/side`,
    );
    await attest(folder, 'HEAD');
    expect(await check(folder)).toMatchObject({ ok: false, said: expect.stringMatching(/^\w+ unattested: .*"side"$/) });
    await attest(folder, 'HEAD^2', OTHER);
    expect((await check(folder)).said).toContain('signed by another key');
    expect((await check(folder, { keys: [KEY, OTHER] })).ok).toBe(true);
    expect(await check(folder, { range: 'two..one' })).toMatchObject({
      ok: false,
      said: expect.stringContaining('no commits'),
    });
    for (const range of ['two', 'base...two', 'nothing..two', '--all..two', 'base..^two']) {
      await expect(check(folder, { range })).rejects.toThrow(UsageError);
    }
  });

  test('in a clone has its notes fetched, again when they are behind, and beside notes of its own', async () => {
    const origin = await attested();
    const clone = join(origin, '../clone');
    sh(origin, 'git clone -q . ../clone');
    expect((await check(clone, { offline: true })).said).toContain(`git fetch origin +${NOTES_REF}:`);
    expect((await check(clone)).ok).toBe(true);

    sh(origin, `${COMMIT}; commit three`);
    await attest(origin, 'three');
    sh(clone, `${COMMIT}; git pull -q; commit four`);
    await attest(clone, 'four');
    expect((await check(clone)).ok).toBe(true);

    sh(clone, `${COMMIT}; commit five; git remote set-url origin ../gone`);
    expect((await check(clone)).said).toMatch(/^\w+ unattested: .*"five"\nThe notes could not be fetched from origin/);
  });

  test('in a shallow clone passes only where the history is whole, and says when the remote has no notes', async () => {
    const origin = await attested();
    const clone = join(origin, '../clone');
    sh(
      origin,
      `git clone -q --bare --depth 2 file://${origin} ../clone; git -C ../clone fetch -q --depth 1 origin tag base`,
    );
    expect(await check(clone)).toMatchObject({
      found: ['one cut-off', 'two attested'],
      said: expect.stringContaining('--unshallow'),
    });
    expect((await check(clone, { range: 'HEAD~..HEAD' })).ok).toBe(true);
    sh(origin, `git update-ref -d ${NOTES_REF}; git clone -q . ../other`);
    expect((await check(join(origin, '../other'))).said).toContain(`git push origin ${NOTES_REF}`);
  });
});

test('notes that are written at the same moment are all kept', async () => {
  const folder = scratch();
  const commits = sh(
    folder,
    'git init -q; for n in 1 2 3 4; do git commit -q --allow-empty -m $n; done; git rev-list HEAD',
  ).split('\n');
  const repository = { root: folder };
  await Promise.all(
    commits.map((commit) => updateNotes(repository, [commit], () => new Map([[commit, [`é ${commit}`]]]))),
  );
  expect([...(await readNotes(repository, [...commits, 'f'.repeat(40)]))]).toEqual(
    commits.map((commit) => [commit, [`é ${commit}`]]),
  );
});

test("a statement's free text is one line that names none of the user's folders", () => {
  const line = { stateRoot: '/srv/state', folder: '/srv/a (b)/.factory' };
  const publish = publisherFor({ line, repository: { root: '/srv/a (b)' } });
  expect(publish('/srv/a (b)/x.js failed\n\nFactory-Run: see /srv/state/log, not /srv/stateless')).toBe(
    './x.js failed Factory-Run: see $STATE/log, not /srv/stateless',
  );
});
