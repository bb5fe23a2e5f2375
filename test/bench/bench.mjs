// Times the built program against bare Node (F) in one run, under a clean environment. Pass words to pick cases.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { cpus } from 'node:os';
import { CASES } from './cases.mjs';
import { benchConfinement } from './confinement.mjs';
import { environmentIn, makeHome, median } from './fixture.mjs';
import { benchLenses } from './lenses.mjs';
import { benchRecovery } from './recovery.mjs';
import { benchReuse } from './reuse.mjs';
import { benchScale } from './scale.mjs';
import { benchWatch } from './watch.mjs';

function time(args, { cwd, env, exit = 0 }) {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, { cwd, env, encoding: 'utf8', maxBuffer: 2 ** 28 });
  const elapsed = performance.now() - start;
  if (status !== exit) throw new Error(`${args.join(' ')} exited ${status}:\n${stderr}`);
  return elapsed;
}

const isWanted = (name) => process.argv.slice(2).every((word) => name.includes(word));
console.log(`Node ${process.version}, ${cpus().length} cores, ${cpus()[0].model}. Medians; F is \`node -e 0\`.\n`);
console.log(`${'Case'.padEnd(50)}${'ms'.padStart(8)}${'F ms'.padStart(7)}${'F'.padStart(8)}  Target`);
for (const { name, target, rounds = 15, prepare } of CASES) {
  if (!isWanted(name)) continue;
  const home = makeHome();
  try {
    const env = environmentIn(home);
    const { args, before, remark, ...options } = prepare(home);
    const [bare, measured] = [[], []];
    // Round 0 warms the disk cache and the line's checkouts. F is interleaved, so both see the same machine.
    for (let round = 0; round <= rounds; round++) {
      before?.();
      const pair = [median([1, 2, 3].map(() => time(['-e', '0'], { env }))), time(args, { env, ...options })];
      if (round > 0) for (const [at, times] of [bare, measured].entries()) times.push(pair[at]);
    }
    const ratio = median(measured) / median(bare);
    const verdict = target ? `${target} F ${ratio <= target ? 'met' : 'MISSED'}` : '';
    const cells = [
      median(measured).toFixed(0).padStart(8),
      median(bare).toFixed(0).padStart(7),
      ratio.toFixed(1).padStart(8),
    ];
    console.log(`${name.padEnd(50)}${cells.join('')}  ${remark?.() ?? verdict}`);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

if (isWanted('confinement')) benchConfinement();
if (isWanted('recovery')) await benchRecovery();
await benchScale(isWanted);
if (isWanted('watch latency')) await benchWatch({ runs: 0 });
if (isWanted('watch memory')) await benchWatch({ latency: false });
if (isWanted('reuse')) await benchReuse();
if (isWanted('lenses')) {
  const { skipped, ok, rows } = await benchLenses();
  console.log(
    `\nPrompt tokens for four lenses against one: ${skipped ? `skipped. ${skipped}` : `target 1.5 ${ok ? 'met' : 'MISSED'}`}`,
  );
  if (rows) console.table(rows);
}
