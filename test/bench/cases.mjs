import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { attestedRange } from './attested.mjs';
import { answer, CLI, makeRepository, numbered } from './fixture.mjs';

const taskList = (count) => numbered(count, (n) => `- [ ] T${n} Add file ${n}\n  - accept: it is there\n`).join('');

function gates(count, script = 'exit 0\n') {
  const steps = numbered(count, (n) => `  s${n}: { gate: ok, next: ${n === count ? '$done' : `s${n + 1}`} }\n`);
  return { '.factory/gates/ok.sh': script, '.factory/workflows/gates.yaml': `name: gates\nsteps:\n${steps.join('')}` };
}

/** Times `words` in a new repository, after the commands in `first`. */
const timing =
  (words, { first = [], ...repository } = {}) =>
  (home) => {
    const { cwd, df } = makeRepository(home, repository);
    for (const command of first) df(...command);
    return { cwd, args: [CLI, ...words] };
  };

const RUN = ['run', 'Add a file'];
const RUN_GATES = ['run', 'Nothing', '--workflow', 'gates'];
const RUN_TASKS = ['run', '--tasks', 'TASKS.md'];
const afterThirtyTasks = { extra: { 'TASKS.md': taskList(30) }, first: [RUN_TASKS] };

const refutedFindings = (count) => {
  const findings = numbered(count, (n) => `  - { severity: high, claim: Case ${n}, repro: test ${n} -gt 0 }\\n`);
  return { skeptic: answer(`---\\nverdict: ISSUES\\nfindings:\\n${findings.join('')}---\\n`) };
};

const DONE = answer('---\\nstatus: done\\n---\\nDone.\\n');

/** A task that adds a function and its test, beside a test that has nothing to do with it and notes each of its runs. */
function addingATest(home) {
  const marks = join(home, 'marks');
  const testOf = (name, body) =>
    `const assert = require("node:assert");\nrequire("node:test")("${name}", () => {\n  ${body};\n});\n`;
  const noting = `require("node:fs").appendFileSync("${marks}/runs", "."); assert.equal(require("../one.js"), 1)`;
  const { cwd, df } = makeRepository(home, {
    committed: { 'package.json': '{}', 'one.js': 'module.exports = 1;\n', 'test/one.test.js': testOf('one', noting) },
    agents: {
      forge: `echo "module.exports = 2; // $RANDOM $RANDOM" >two.js
        echo '${testOf('two', 'assert.equal(require("../two.js"), 2)')}' >test/two.test.js; ${DONE}`,
    },
    settings: {
      verify: 'node --test --test-reporter=junit --test-reporter-destination="$DF_REPORT"',
      sandbox: { writable: marks },
    },
  });
  const runs = () => readFileSync(join(marks, 'runs')).length;
  df(...RUN);
  const first = runs();
  let earlier;
  return {
    cwd,
    args: [CLI, ...RUN],
    before: () => (earlier = runs()),
    remark: () => `An unrelated test ran ${first} times on a new base, then ${runs() - earlier}`,
  };
}

const checking = (sandbox) => timing(['check'], { settings: { sandbox, verify: numbered(20, (n) => `: ${n}`) } });

export const CASES = [
  { name: 'status, after one task', target: 5, prepare: timing(['status'], { first: [RUN] }) },
  { name: 'status, after 30 tasks', target: 5, prepare: timing(['status'], afterThirtyTasks) },
  { name: '1 no-op gate', prepare: timing(RUN_GATES, { extra: gates(1) }) },
  { name: '10 no-op gates', target: 12, prepare: timing(RUN_GATES, { extra: gates(10) }) },
  {
    name: "10 no-op gates, a line's first run",
    target: 12,
    prepare(home) {
      const { cwd, git } = makeRepository(home, { extra: gates(10) });
      function before() {
        rmSync(join(home, '.local'), { recursive: true, force: true });
        git('update-ref', '-d', 'refs/heads/factory/1-nothing');
      }
      return { cwd, args: [CLI, ...RUN_GATES], before };
    },
  },
  {
    name: '10 gates that load gate-lib.sh',
    prepare: timing(RUN_GATES, { extra: gates(10, '. "$DF_GATES/gate-lib.sh"\n') }),
  },
  { name: '100 no-op gates', rounds: 5, prepare: timing(RUN_GATES, { extra: gates(100) }) },
  { name: 'piv-standard, one task, 100 files', rounds: 5, prepare: timing(RUN, { files: 100 }) },
  { name: 'piv-standard, one task, 1,500 files', rounds: 5, prepare: timing(RUN, { files: 1500 }) },
  { name: 'piv-standard, one task, 20,000 files', rounds: 3, prepare: timing(RUN, { files: 20_000 }) },
  {
    name: 'piv-standard, 1 repro, 1,500 files',
    rounds: 5,
    prepare: timing(RUN, { files: 1500, agents: refutedFindings(1) }),
  },
  {
    name: 'piv-standard, 20 repros, 1,500 files',
    rounds: 5,
    prepare: timing(RUN, { files: 1500, agents: refutedFindings(20) }),
  },
  { name: 'piv-standard, a task that adds a node:test', rounds: 5, prepare: addingATest },
  { name: 'stats, after 30 tasks', prepare: timing(['stats'], afterThirtyTasks) },
  { name: 'verify, after 30 tasks', rounds: 5, prepare: timing(['verify'], afterThirtyTasks) },
  { name: 'verify --range, 1,000 commits', rounds: 5, prepare: attestedRange(1000) },
  { name: 'check, 20 commands, sandbox: none', prepare: checking('none') },
  { name: 'check, 20 commands, sandbox: required', prepare: checking('required') },
  { name: 'check, 1,500 files', rounds: 5, prepare: timing(['check'], { files: 1500 }) },
  { name: 'lint', prepare: timing(['lint']) },
  {
    name: 'tasks, 1,000 of them',
    rounds: 5,
    prepare: timing(['tasks', 'TASKS.md'], { extra: { 'TASKS.md': taskList(1000) } }),
  },
];
