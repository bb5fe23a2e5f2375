// Stores the state that a version writes, for stored.test.ts to open in every later one. Needs Linux and bubblewrap.
//   node test/stored/make.mjs NAME [PROGRAM]    PROGRAM is a built dark-factory.js, by default this checkout's
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { brotliCompressSync } from 'node:zlib';
import { answer, CLI } from '../bench/fixture.mjs';
import { remove } from '../gauntlet/remove.mjs';
import { archiveOf, PLACE, placed } from './place.mjs';

const [name, cli = CLI] = process.argv.slice(2);
assert(name, 'Name the version: node test/stored/make.mjs 1.2.0');

const briefing = (status) => answer(`---\\nstatus: ${status}\\n---\\nThat is all.\\n`);
const review = (verdict, findings = '[]') => answer(`---\\nverdict: ${verdict}\\nfindings: ${findings}\\n---\\n`);
const plan = (flag = '') => answer(`- [ ] T1 Add a file${flag}\\n  - accept: it is there\\n`);
const first = (once, later) => `if [ $DF_ATTEMPT = 1 ]; then ${once}; else ${later}; fi`;
const build = (word) => `echo ${word} $DF_ATTEMPT >${word}.txt; ${briefing('done')}`;
const CRASH = `[ -e half.txt ] || { echo half >half.txt; kill -9 "$(cat ${PLACE}/engine)"; exit 1; }`;

/** Each run adds WORD.txt. `finish` is what an operator then types to get it done, after giving any `reply`. */
const RUNS = {
  delivered: {
    state: 'done',
    agents: {
      architect: plan(' [audit]'),
      crucible: first(
        review('VETOED', '[{ severity: high, claim: Too soon, repro: grep 2 delivered.txt }]'),
        review('CLEARED'),
      ),
    },
  },
  failed: { state: 'failed', agents: { forge: `echo failed >failed.txt; ${briefing('blocked')}` } },
  decision: { state: 'waiting', settings: { autonomy: 'supervised' }, finish: [['approve'], ['approve']] },
  inbox: {
    state: 'waiting',
    agents: { architect: plan(' [audit]'), auditor: { use: 'inbox' } },
    reply: 'verdict: APPROVED',
    finish: [['resume']],
  },
  parked: {
    state: 'parked',
    agents: { forge: first('echo parked >parked.txt', build('parked')) },
    settings: { budget: { attempts: 1 } },
    finish: [['resume', '--attempts', '2']],
  },
  interrupted: { state: 'interrupted', agents: { forge: `${CRASH}; ${build('interrupted')}` }, finish: [['resume']] },
};

function lineFor(word, { agents, settings }) {
  const reviewers = { crucible: review('CLEARED'), skeptic: review('SATISFIED'), auditor: review('APPROVED') };
  const cast = Object.entries({ architect: plan(), forge: build(word), ...reviewers, ...agents });
  return {
    verify: [{ run: 'printf "1..1\\nok 1\\n" >"$DF_REPORT"' }],
    agents: Object.fromEntries(cast.map(([persona, run]) => [persona, run.use ? run : { use: 'command', run }])),
    personas: Object.fromEntries(cast.map(([persona]) => [persona, persona])),
    autonomy: 'dark',
    // Not every machine allows one sandbox within another.
    sandbox: 'none',
    ...settings,
  };
}

const home = realpathSync(mkdtempSync(join(tmpdir(), 'dark-factory-stored-')));
try {
  const { df, git } = placed(home, resolve(cli));
  mkdirSync(join(home, 'project/.factory'), { recursive: true });
  writeFileSync(join(home, 'project/README.md'), 'A project.\n');
  git('init', '--quiet', '--initial-branch=main');
  git('add', 'README.md');
  git('commit', '--quiet', '-m', 'Start');

  const runs = Object.entries(RUNS).map(([word, { state, reply, finish, ...line }]) => {
    writeFileSync(join(home, 'project/.factory/line.yaml'), JSON.stringify(lineFor(word, line), null, 2));
    const { stderr } = df('run', word);
    if (state === 'done') assert.equal(df('deliver').exitCode, 0);
    const standing = df('status');
    assert.equal(standing.state, state, stderr);
    const changed = df('diff').diff;
    return { run: standing.run, state, records: df('log').events.length, changed, file: `${word}.txt`, reply, finish };
  });
  writeFileSync(join(home, 'runs.json'), JSON.stringify(runs, null, 2));
  git('bundle', 'create', '--quiet', '../project.bundle', '--all');

  const stored = ['runs.json', 'project.bundle', 'project/.factory', '.local/state'];
  const options = { cwd: home, maxBuffer: 2 ** 28 };
  const archive = execFileSync('tar', ['--create', '--owner=0', '--group=0', '--numeric-owner', ...stored], options);
  for (const path of [home, dirname(dirname(resolve(cli)))])
    assert(!archive.includes(path), `The state names ${path}, a folder of this machine.`);
  writeFileSync(archiveOf(name), brotliCompressSync(archive));
  console.log(`Wrote ${archiveOf(name)}`);
} finally {
  remove(home);
}
