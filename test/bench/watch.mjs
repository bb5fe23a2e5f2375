import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI, environmentIn, makeHome, makeRepository, median, numbered } from './fixture.mjs';

const TARGET_MS = 100;
const ROUNDS = 9;
const SAMPLES = 5;
const FLAT_KIB_A_RUN = 4;

const REVIEWS = `name: reviews
steps:
  ask: { persona: auditor, reads: [goal], writes: audit, gate: pass, next: after }
  after: { gate: pass, next: $done }
`;
const EXTRA = {
  '.factory/workflows/reviews.yaml': REVIEWS,
  '.factory/workflows/one.yaml': 'name: one\nsteps:\n  only: { reads: [goal], gate: pass, next: $done }\n',
  '.factory/gates/pass.sh': 'true\n',
};

/** Loaded into the program, it reports what is still held after a collection. */
const PROBE = `process.on('SIGUSR2', () => {
  gc();
  setTimeout(() => {
    gc();
    const descriptors = require('fs').readdirSync('/dev/fd').length;
    const sample = { ...process.memoryUsage(), descriptors, ...require('v8').getHeapCodeStatistics() };
    require('fs').writeFileSync(process.env.HOME + '/sample', JSON.stringify(sample));
  }, 100);
});`;

async function until(probe) {
  for (const limit = Date.now() + 120_000; Date.now() < limit; await sleep(10)) {
    const found = probe();
    if (found) return found;
  }
  throw new Error(`Never came true: ${probe}`);
}

async function withLine(options, use) {
  const home = makeHome();
  const { cwd } = makeRepository(home, { extra: EXTRA, ...options });
  const children = [];
  function start(args, flags = []) {
    const child = spawn(process.execPath, [...flags, CLI, ...args], { cwd, env: environmentIn(home), stdio: 'ignore' });
    children.push({ child, ended: once(child, 'exit') });
    return child;
  }
  function entries(run) {
    const root = join(home, '.local/state/dark-factory');
    const line = fs.existsSync(root) && fs.readdirSync(root).find((name) => name.startsWith('project'));
    const path = line && join(root, line, `runs/${run}/ledger.jsonl`);
    const records = path && fs.existsSync(path) ? fs.readFileSync(path, 'utf8').split('\n').slice(0, -1) : [];
    return records.map((record) => JSON.parse(record).entry);
  }
  /** Returns when the drop was made. */
  function drop(path, text, isRenamed = true) {
    const target = join(cwd, '.factory', path);
    if (isRenamed) fs.writeFileSync(`${target}.tmp`, text);
    const at = Date.now();
    if (isRenamed) fs.renameSync(`${target}.tmp`, target);
    else fs.writeFileSync(target, text);
    return at;
  }
  const inboxIsThere = () => until(() => fs.existsSync(join(cwd, '.factory/inbox')));
  try {
    return await use({ home, start, entries, drop, inboxIsThere });
  } finally {
    for (const { child } of children) child.kill();
    await Promise.all(children.map(({ ended }) => ended));
    fs.rmSync(home, { recursive: true, force: true });
  }
}

const goalFor = (workflow, number) => `---\nworkflow: ${workflow}\n---\nGoal ${number}\n`;
const answerTo = ({ request }) => `---\nrequest: ${request}\nverdict: APPROVED\n---\nIt is sound.\n`;

/** The times are the ledger's own: from the drop to its being recorded, and to the start of the step that follows. */
function latencyOf(what, verb, isRenamed) {
  return withLine({ agents: { auditor: { use: 'inbox' } } }, async ({ start, entries, drop, inboxIsThere }) => {
    if (verb === 'watch') {
      start(['watch']);
      await inboxIsThere();
    }
    const times = [];
    for (let run = 1; run <= ROUNDS + 1; run++) {
      const find = (wanted) => until(() => entries(run).find(wanted));
      let question;
      if (what === 'answer') {
        if (verb === 'watch') drop(`inbox/${run}.md`, goalFor('reviews', run));
        else start(['run', `Goal ${run}`, '--workflow', 'reviews', '--wait']);
        ({ question } = await find((entry) => entry.question));
      }
      await sleep(400);
      const at = question
        ? drop(`auditor-feedback/${run}.md`, answerTo(question), isRenamed)
        : drop(`inbox/${run}.md`, goalFor('one', run), isRenamed);
      // Polling would take the program's core.
      await sleep(200);
      const taken = await find(({ type }) => type === (question ? 'step.worked' : 'run.started'));
      const next = await find(({ type, seq }) => type === 'step.started' && seq > taken.seq);
      await find(({ to }) => to === '$done');
      if (run > 1) times.push([taken, next].map((entry) => Date.parse(entry.at) - at));
    }
    return [0, 1].map((column) => median(times.map((pair) => pair[column])));
  });
}

async function benchLatency() {
  console.log(`\n${'Drop to next step'.padEnd(50)}${'taken'.padStart(8)}${'ms'.padStart(7)}  Target`);
  for (const [what, verb] of [
    ['answer', 'watch'],
    ['answer', 'run --wait'],
    ['goal', 'watch'],
  ]) {
    for (const isRenamed of [true, false]) {
      const [taken, next] = await latencyOf(what, verb, isRenamed);
      const name = `${verb}: ${what} ${isRenamed ? 'renamed into place' : 'written in place'}`;
      const why = what === 'goal' && !isRenamed ? ' (it waits 2 s for a second half)' : '';
      const verdict = `${TARGET_MS} ms ${next <= TARGET_MS ? 'met' : 'MISSED'}${why}`;
      console.log(`${name.padEnd(50)}${String(taken).padStart(8)}${String(next).padStart(7)}  ${verdict}`);
    }
  }
}

/** Each run is a whole cycle that is delivered and told to `notify`. */
function benchMemory(runs) {
  const step = runs / SAMPLES;
  return withLine({ settings: { deliver: 'auto', notify: 'cat >/dev/null', budget: { daily: 5 } } }, async (line) => {
    const { home, start, entries, drop, inboxIsThere } = line;
    fs.writeFileSync(join(home, 'probe.cjs'), PROBE);
    const watch = start(['watch'], ['--expose-gc', '--require', join(home, 'probe.cjs')]);
    await inboxIsThere();
    console.log(
      `\n${'watch, after runs'.padEnd(20)}${['data MiB', 'code MiB', 'RSS MiB', 'files'].map((head) => head.padStart(10)).join('')}`,
    );
    const heaps = [];
    for (let done = 0; done < runs; done += step) {
      const batch = numbered(step, (number) => done + number);
      for (const run of batch) drop(`inbox/${run}.md`, `Goal ${run}\n`);
      for (const run of batch) {
        await sleep(200);
        await until(() => entries(run).at(-1)?.type === 'run.delivered');
      }
      await sleep(500);
      const path = join(home, 'sample');
      fs.writeFileSync(path, '');
      watch.kill('SIGUSR2');
      const { heapUsed, rss, descriptors, ...sizes } = JSON.parse(await until(() => fs.readFileSync(path, 'utf8')));
      // V8 goes on compiling what has become hot for hundreds of runs, and that is no leak.
      const code = sizes.code_and_metadata_size + sizes.bytecode_and_metadata_size;
      heaps.push(heapUsed - code);
      const cells = [...[heapUsed - code, code, rss].map((bytes) => (bytes / 2 ** 20).toFixed(1)), String(descriptors)];
      console.log(`${String(batch.at(-1)).padEnd(20)}${cells.map((cell) => cell.padStart(10)).join('')}`);
    }
    const growth = (heaps.at(-1) - heaps[0]) / 1024 / (runs - step);
    const verdict = growth <= FLAT_KIB_A_RUN ? 'met' : 'MISSED';
    console.log(
      `The heap's data grew by ${growth.toFixed(1)} KiB a run. Target flat, under ${FLAT_KIB_A_RUN} KiB, ${verdict}`,
    );
  });
}

export async function benchWatch({ latency = true, runs = 500 } = {}) {
  if (latency) await benchLatency();
  if (runs) await benchMemory(runs);
}
