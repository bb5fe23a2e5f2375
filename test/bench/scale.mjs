// How the built program holds up with many runs, long ledgers and a great deal of output.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { answer, CLI, environmentIn, makeHome, makeRepository, median, numbered } from './fixture.mjs';
import { entriesIn, makeLongRun, runsIn, SHAPES, writeLedger } from './long-ledgers.mjs';

const FLOOD = join(import.meta.dirname, 'flood.mjs');
const RUN = ['run', 'Add a file'];

const row = (name, ...cells) => console.log(name.padEnd(50) + cells.map((cell) => String(cell).padStart(12)).join(''));
const verdict = (isMet) => (isMet ? 'met' : 'MISSED');

async function inHome(work) {
  const home = makeHome();
  try {
    return await work(home);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

/** Runs the program, and returns how long it took. */
function time(home, words, flags = []) {
  const { PATH, ...rest } = environmentIn(home);
  const options = { cwd: join(home, 'project'), env: { ...rest, PATH: `${home}/bin:${PATH}` }, maxBuffer: 2 ** 28 };
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, [...flags, CLI, ...words], options);
  if (status !== 0) throw new Error(`${words.join(' ')} exited ${status}:\n${stderr}\n${stdout}`);
  return performance.now() - start;
}

/** One real run, and copies of it with their own ids, signatures and branches. */
function makeRuns(home, count) {
  const { cwd, df } = makeRepository(home);
  const { branch } = JSON.parse(df(...RUN, '--json'));
  const first = join(runsIn(home), '1');
  const [start, ...rest] = entriesIn(first);
  const branches = numbered(count - 1, (n) => {
    const [folder, run] = [join(runsIn(home), String(n + 1)), `${n + 1}-add-a-file`];
    cpSync(first, folder, { recursive: true });
    writeLedger(home, folder, (append) => [{ ...start, run, branch: `factory/${run}` }, ...rest].forEach(append));
    return `create refs/heads/factory/${run} ${branch}\n`;
  });
  execFileSync('git', ['update-ref', '--stdin'], { cwd, env: environmentIn(home), input: branches.join('') });
}

function benchManyRuns(one, many) {
  makeRuns(one, 1);
  makeRuns(many, 1000);
  row('\nWith 1,000 past runs and their branches'.padEnd(51), '1 run, ms', '1,000, ms', 'Ratio');
  for (const [words, rounds, target] of [
    [['status'], 15, 1.5],
    [['status', '--all'], 3],
    [['stats', '--all'], 3],
    [['clean', '--dry-run'], 1],
    [RUN, 3],
  ]) {
    const pairs = numbered(rounds + 1, () => [one, many].map((home) => time(home, words))).slice(1);
    const [few, lots] = [0, 1].map((at) => median(pairs.map((pair) => pair[at])));
    const judged = target ? `${target} ${verdict(lots / few <= target)}` : '';
    row(words === RUN ? 'run' : words.join(' '), few.toFixed(0), lots.toFixed(0), (lots / few).toFixed(2), judged);
  }
}

/** It is linear if an event of the last 90,000 costs about what one of the 9,000 before them did. */
async function benchVerify() {
  row('\nverify, ms'.padEnd(51), '1,000', '10,000', '100,000', 'µs an event');
  for (const [name, shape] of Object.entries(SHAPES)) {
    const points = [];
    for (const size of [1000, 10_000, 100_000]) {
      await inHome((home) => {
        const { events } = makeLongRun(home, shape, size);
        points.push({ events, ms: median(numbered(3, () => time(home, ['verify']))) });
      });
    }
    const [early, late] = [1, 2].map(
      (at) => (1000 * (points[at].ms - points[at - 1].ms)) / (points[at].events - points[at - 1].events),
    );
    const costs = `${early.toFixed(0)}, ${late.toFixed(0)}`;
    row(name, ...points.map(({ ms }) => ms.toFixed(0)), costs, verdict(late <= 1.25 * early));
  }
}

const lines = (bytes, line = 'Compiling a module, and saying so at some length') =>
  `(yes '${line}' || :) | head -c ${bytes}`;
const oneLine = (bytes) => `head -c ${bytes} /dev/zero | tr '\\0' x`;
const BUILD = `echo Built. >built.txt; ${answer('---\\nstatus: done\\n---\\nDone.\\n')}`;
const EVENT = { type: 'assistant', message: { id: 'one', content: 'Words. '.repeat(50), usage: { output_tokens: 9 } } };

function preset(home, output) {
  const script = `[ "$1" != --help ] || exit 0\n${output}; echo; ${BUILD}; echo '{"type":"result","subtype":"success"}'`;
  mkdirSync(join(home, 'bin'));
  writeFileSync(join(home, 'bin/claude'), `#!/bin/bash\n${script}\n`);
  chmodSync(join(home, 'bin/claude'), 0o755);
  return { agents: { forge: { use: 'claude-code' } } };
}

const acp = (words) => ({ agents: { forge: { use: 'acp', run: `node ${FLOOD} ${words}` } } });

/** For each source of output, a line that has it print so many bytes. */
const SOURCES = {
  'a command agent': (bytes) => ({ agents: { forge: `${lines(bytes)}; ${BUILD}` } }),
  'a command agent, in one line': (bytes) => ({ agents: { forge: `${oneLine(bytes)}; ${BUILD}` } }),
  "a preset's JSON stream": (bytes, home) => preset(home, lines(bytes, JSON.stringify(EVENT))),
  'a preset, in one line': (bytes, home) => preset(home, oneLine(bytes)),
  'an ACP agent': (bytes) => acp(`acp ${bytes}`),
  'an ACP agent, in one line': (bytes) => acp(`acp-line ${bytes}`),
  async "the tool loop's shell (its own process)"(bytes) {
    const server = spawn(process.execPath, [FLOOD, 'model', lines(bytes)], { stdio: ['ignore', 'pipe', 'inherit'] });
    const said = createInterface(server.stdout)[Symbol.asyncIterator]();
    const next = async () => (await said.next()).value;
    return {
      agents: { forge: { use: 'openai-compatible', url: await next(), model: 'any', context: 100_000 } },
      server,
      peak: next,
    };
  },
  'a gate': (bytes) => ({
    words: [...RUN, '--workflow', 'one'],
    extra: {
      '.factory/gates/loud.sh': lines(bytes),
      '.factory/workflows/one.yaml': 'name: one\nsteps:\n  only: { gate: loud, next: $done }\n',
    },
  }),
  setup: (bytes) => ({ words: ['check'], settings: { setup: lines(bytes) } }),
  'a verify command': (bytes) => ({
    words: ['check'],
    settings: { verify: `${lines(bytes)}; printf "1..1\\nok 1\\n" >"$DF_REPORT"` },
  }),
  'a repro': (bytes) => {
    const finding = { severity: 'high', claim: 'Wrong', repro: lines(bytes, 'Trying') };
    const review = `---\nverdict: ISSUES\nfindings: ${JSON.stringify([finding])}\n---`;
    return { agents: { skeptic: `cat >"$DF_OUT" <<'END'\n${review}\nEND` } };
  },
};

const PROBE = `const delay = require('node:perf_hooks').monitorEventLoopDelay();
delay.enable();
process.on('exit', () => require('node:fs').writeFileSync(__filename + '.json',
  JSON.stringify({ kB: process.resourceUsage().maxRSS, stall: delay.max / 1e6 })));`;

/** The program's peak memory, and the longest that it kept its timers and signals waiting. */
const measure = (source, bytes) =>
  inHome(async (home) => {
    const { words = RUN, server, peak, ...repository } = await source(bytes, home);
    try {
      makeRepository(home, repository);
      const probe = join(home, 'probe.cjs');
      writeFileSync(probe, PROBE);
      time(home, words, ['--require', probe]);
      const { kB, stall } = JSON.parse(readFileSync(`${probe}.json`));
      return { mb: Math.round((peak ? await peak() : kB) / 1000), stall: Math.round(stall) };
    } finally {
      server?.kill();
    }
  });

/** Node's heap grows to its working size over the first 300 MB. Memory is flat if it then takes under a tenth of the rest. */
async function benchOutput(isWanted) {
  row('\nPeak memory in MB, with output of'.padEnd(51), '1 kB', '300 MB', '1 GB', 'Stall, ms');
  for (const [name, source] of Object.entries(SOURCES)) {
    if (!isWanted(`scale output ${name}`)) continue;
    const peaks = [];
    for (const bytes of [1e3, 3e8, 1e9]) peaks.push(await measure(source, bytes));
    const [, some, all] = peaks;
    row(name, ...peaks.map(({ mb }) => mb), all.stall, verdict(all.mb - some.mb < 70));
  }
}

/** `isWanted` is asked about "scale runs", "scale verify" and "scale output …". */
export async function benchScale(isWanted = () => true) {
  // First, while this process is small: a child's peak starts from its parent's size.
  if (Object.keys(SOURCES).some((name) => isWanted(`scale output ${name}`))) await benchOutput(isWanted);
  if (isWanted('scale runs')) await inHome((one) => inHome((many) => benchManyRuns(one, many)));
  if (isWanted('scale verify')) await benchVerify();
}
