// Makes a real run's ledger as long as is wanted, by repeating a stretch of it. The result is signed, and verifies.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { appendFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { answer, environmentIn, makeRepository, numbered } from './fixture.mjs';

const NOTES = 'refs/notes/dark-factory';
const AUTHOR = 'Bench <bench@localhost> 0 +0000';

const MODULES = ['canonical', 'envelope', 'key-store', 'merkle', 'read', 'signed-head'];
const { text: source } = buildSync({
  stdin: {
    contents: MODULES.map((name) => `export * from './${name}.ts';`).join('\n'),
    resolveDir: join(import.meta.dirname, '../../harness/ledger'),
  },
  ...{ bundle: true, write: false, format: 'esm', platform: 'node' },
}).outputFiles[0];
const ledger = await import(`data:text/javascript;base64,${Buffer.from(source).toString('base64')}`);

const stateRootIn = (home) => join(home, '.local/state/dark-factory');
const keyIn = (home) => new ledger.KeyStore(join(stateRootIn(home), 'signing')).open();

export function runsIn(home) {
  const line = readdirSync(stateRootIn(home)).find((name) => name.startsWith('project-'));
  return join(stateRootIn(home), line, 'runs');
}

export const entriesIn = (folder) => ledger.readLedger(folder).entries;

/** Writes a ledger in `folder`, in place of any that is there. `write` is given `append`, and the tree so far. */
export function writeLedger(home, folder, write) {
  const tree = new ledger.MerkleTree();
  let run;
  writeFileSync(ledger.ledgerPath(folder), '');
  function append(event) {
    const entry = { ...event, seq: tree.size + 1 };
    const leaf = ledger.canonicalJson(entry);
    run ??= entry.run;
    tree.append(Buffer.from(leaf));
    appendFileSync(ledger.ledgerPath(folder), ledger.OPENING + leaf + ledger.closing(tree.root()));
    return entry;
  }
  write(append, tree);
  writeFileSync(ledger.headPath(folder), ledger.canonicalJson(ledger.signHead({ run, ...tree.head() }, keyIn(home))));
  return tree.size;
}

const VETO = answer('---\\nverdict: VETOED\\nfindings:\\n  - { severity: high, claim: Wrong }\\n---\\n');
const CLEAR = answer('---\\nverdict: CLEARED\\n---\\n');
const isBuild = (number) => (entry) => entry.step === 'forge' && entry.attempt === number;

/** For each shape: the run to start from, the stretch to repeat, and what differs in its nth copy. */
export const SHAPES = {
  'one long loop': {
    agents: { crucible: `if [ $DF_ATTEMPT -lt 3 ]; then ${VETO}; else ${CLEAR}; fi` },
    stretch: (entries) => [entries.findIndex(isBuild(2)), entries.findIndex(isBuild(3))],
    vary: (text, n) => text.replace('"attempt":2', `"attempt":${n + 1}`),
  },
  'many tasks': {
    stretch: (entries) => [entries.findIndex(({ item }) => item), entries.length - 1],
    vary: (text, n) => text.replaceAll('[T1]', `[T${n}]`).replace('"item":"T1"', `"item":"T${n}"`),
    listed: ([item], count) => numbered(count, (n) => ({ ...item, id: `T${n}` })),
  },
};

/** A project whose one run has about `size` events. Each copy of the stretch follows a `resume`. */
export function makeLongRun(home, { agents, stretch, vary, listed = (items) => items }, size) {
  const { cwd, df, git } = makeRepository(home, { agents });
  const { branch } = JSON.parse(df('run', 'Add a file', '--json'));
  const folder = join(runsIn(home), '1');
  const entries = entriesIn(folder);
  const [from, to] = stretch(entries);
  const count = Math.round((size - entries.length) / (to - from + 1)) + 1;
  const [{ base, at }] = entries;
  const landed = entries.find(({ type }) => type === 'code.landed');
  const statement = JSON.parse(atob(JSON.parse(git('notes', '--ref', NOTES, 'show', branch)).payload));
  const key = keyIn(home);
  const [commits, notes] = [[], []];
  let tip = base.commit;

  const events = writeLedger(home, folder, (append, tree) => {
    function land(event) {
      const parent = tip;
      const message = `Change\n\nFactory-Ledger: ${tree.size}:${tree.root()}\n`;
      const object = `tree ${event.tree}\nparent ${parent}\nauthor ${AUTHOR}\ncommitter ${AUTHOR}\n\n${message}`;
      tip = createHash('sha1').update(`commit ${object.length}\0${object}`).digest('hex');
      const start = parent === base.commit ? `from ${parent}\n` : '';
      commits.push(
        `commit refs/heads/${branch}\ncommitter ${AUTHOR}\ndata ${message.length}\n${message}${start}M 040000 ${event.tree} ""\n\n`,
      );
      const landing = append({ ...event, commit: tip, trunk: { commit: tip, tree: event.tree } });
      const proof = { head: tree.head(), landing, path: tree.inclusionPath(landing.seq - 1) };
      const subject = [{ digest: { gitCommit: tip, gitTree: event.tree } }];
      const predicate = { ...statement.predicate, parents: [parent], ledger: proof };
      const note = ledger.seal({ ...statement, subject, predicate }, key);
      notes.push(`N inline ${tip}\ndata ${note.length}\n${note}\n`);
    }
    function copy(some, change = (text) => text) {
      for (const entry of some) {
        const event = JSON.parse(change(JSON.stringify(entry)).replaceAll(landed.commit, tip));
        if (event.type === 'code.landed') land(event);
        else append(event.items ? { ...event, items: listed(event.items, count) } : event);
      }
    }
    copy(entries.slice(0, from));
    for (let n = 1; n <= count; n++) {
      const fork = tip === base.commit ? base : { commit: tip, tree: landed.tree };
      append({ type: 'run.resumed', attempts: count + 2, at });
      copy(entries.slice(from, to), (text) =>
        vary(text, n).replaceAll(base.commit, fork.commit).replaceAll(base.tree, fork.tree),
      );
    }
    copy(entries.slice(to));
  });
  const load = (input) =>
    execFileSync('git', ['fast-import', '--quiet', '--force'], { cwd, env: environmentIn(home), input });
  load(commits.join(''));
  load(`commit ${NOTES}\ncommitter ${AUTHOR}\ndata 0\n${notes.join('')}`);
  return { cwd, events };
}
