import { execFileSync } from 'node:child_process';
import { createHash, createPrivateKey, sign } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, environmentIn, makeRepository, numbered } from './fixture.mjs';

const NOTES = 'refs/notes/dark-factory';
const COMMITTER = 'committer Bench <bench@localhost> 0 +0000\ndata 6\nChange\n';

/** Times `verify --range` on `count` commits. One is landed, and the rest are signed with copies of its statement. */
export const attestedRange = (count) => (home) => {
  const { cwd, df, git } = makeRepository(home);
  const { branch } = JSON.parse(df('run', 'Add a file', '--json'));
  const load = (input) => execFileSync('git', ['fast-import', '--quiet'], { cwd, env: environmentIn(home), input });
  const start = (n) => (n === 1 ? `from refs/heads/${branch}\n` : '');
  load(numbered(count - 1, (n) => `commit refs/heads/long\n${COMMITTER}${start(n)}\n`).join(''));

  const envelope = JSON.parse(git('notes', '--ref', NOTES, 'show', branch));
  const statement = JSON.parse(Buffer.from(envelope.payload, 'base64'));
  const key = createPrivateKey(readFileSync(join(home, '.local/state/dark-factory/signing/private.pem')));
  const commits = String(git('log', '--format=%H %T %P', `${branch}..long`))
    .trim()
    .split('\n');
  const notes = commits.map((line) => {
    const [commit, tree, ...parents] = line.split(' ');
    const landing = { commit, seq: 1, trunk: { commit }, type: 'code.landed' };
    const root = createHash('sha256')
      .update(`\0${JSON.stringify(landing)}`)
      .digest('hex');
    const predicate = { ...statement.predicate, parents, ledger: { head: { size: 1, root }, landing, path: [] } };
    const body = JSON.stringify({
      ...statement,
      subject: [{ digest: { gitCommit: commit, gitTree: tree } }],
      predicate,
    });
    const { payloadType, signatures } = envelope;
    const signed = Buffer.from(`DSSEv1 ${payloadType.length} ${payloadType} ${body.length} ${body}`);
    const sig = sign(null, signed, key).toString('base64');
    const note = JSON.stringify({ payloadType, payload: btoa(body), signatures: [{ ...signatures[0], sig }] });
    return `N inline ${commit}\ndata ${note.length}\n${note}\n`;
  });
  load(`commit ${NOTES}\n${COMMITTER}from ${NOTES}^0\n${notes.join('')}`);
  return { cwd, args: [CLI, 'verify', '--range', 'HEAD..long', '--key', String(df('key'))] };
};
