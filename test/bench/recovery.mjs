// How soon `resume` has an agent at work again after kill -9.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, watch } from 'node:fs';
import { join } from 'node:path';
import { answer, CLI, environmentIn, makeHome, makeRepository, median, numbered } from './fixture.mjs';

const TARGET_MS = 1000;
const ROUNDS = 5;

const CASES = [
  { name: 'at the Forge, 100 files', persona: 'forge', files: 100 },
  { name: 'at the Forge, with an orphan to end', persona: 'forge', files: 100, sandbox: 'none' },
  { name: 'at the Forge of task 30', persona: 'forge', files: 100, tasks: 30 },
  { name: 'at the Forge, 20,000 files', persona: 'forge', files: 20_000 },
  { name: 'at the Crucible, 20,000 files', persona: 'crucible', files: 20_000 },
];

const WORK = {
  forge: `echo $RANDOM >"$DF_TASK.txt"; ${answer('---\\nstatus: done\\n---\\nDone.\\n')}`,
  crucible: answer('---\\nverdict: CLEARED\\n---\\n'),
};

async function timeResume(home, { persona, files, tasks = 1, sandbox }) {
  const marks = join(home, 'marks');
  mkdirSync(marks);
  const { cwd } = makeRepository(home, {
    files,
    agents: { [persona]: `if [ $DF_TASK = T${tasks} ]; then : >${marks}/$RANDOM; sleep 600; fi; ${WORK[persona]}` },
    extra: { 'TASKS.md': numbered(tasks, (n) => `- [ ] T${n} Add file ${n}\n`).join('') },
    settings: { sandbox: sandbox ?? { writable: marks } },
  });
  async function untilWorking(args, signal) {
    const watcher = watch(marks);
    const start = performance.now();
    const engine = spawn(process.execPath, [CLI, ...args], { cwd, env: environmentIn(home), stdio: 'ignore' });
    const exited = once(engine, 'exit');
    await Promise.race([once(watcher, 'change'), exited]);
    const elapsed = performance.now() - start;
    watcher.close();
    if (!engine.kill(signal)) throw new Error(`${args[0]} exited ${engine.exitCode} before its agent started.`);
    await exited;
    return elapsed;
  }
  await untilWorking(['run', '--tasks', 'TASKS.md'], 'SIGKILL');
  const times = [];
  for (let round = 1; round <= ROUNDS; round++)
    times.push(await untilWorking(['resume'], round < ROUNDS ? 'SIGKILL' : 'SIGTERM'));
  return median(times);
}

export async function benchRecovery() {
  console.log(`\nFrom starting \`resume\` after kill -9 to an agent at work: target ${TARGET_MS} ms`);
  for (const { name, ...options } of CASES) {
    const home = makeHome();
    try {
      const ms = await timeResume(home, options);
      console.log(`${name.padEnd(50)}${ms.toFixed(0).padStart(8)}  ${ms <= TARGET_MS ? 'met' : 'MISSED'}`);
    } finally {
      rmSync(home, { recursive: true, force: true });
    }
  }
}
