import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import fc from 'fast-check';
import { BUILD, CLI, HIGH, inTurn, makeProject, plan, review } from '../support/project.ts';

export const MISHAP = join(import.meta.dirname, 'mishap.cjs');

export const isExhaustive = Boolean(process.env.DF_EXHAUSTIVE);

/** Tries `survive` at the hardest points and at `count` others that DF_SEED picks, or with DF_EXHAUSTIVE=1 at all. */
export async function atPoints({ all, hardest, count }, survive) {
  const seed = Number(process.env.DF_SEED ?? 1);
  const points = isExhaustive ? all : [...hardest, ...fc.sample(fc.constantFrom(...all), { seed, numRuns: count })];
  const failures = [];
  for (const point of points) await survive(point).catch((error) => failures.push(error));
  if (isExhaustive) console.log(`${points.length - failures.length} of ${points.length} survived.`);
  if (failures.length > 0) throw new AggregateError(failures, failures.map(({ message }) => message).join('\n'));
}

export const PATIENCE_MS = isExhaustive ? 3_600_000 : 180_000;

/** A line whose one task is vetoed, built again, audited, landed and delivered. */
export const wholeCycle = (line = {}) =>
  makeProject({
    agents: {
      architect: plan('- [ ] T1 Add a file [audit]\n  - accept: it is there'),
      forge: `echo "$DF_ATTEMPT" >>attempts.txt\n${BUILD}`,
      crucible: inTurn(review('VETOED', [HIGH]), review('CLEARED')),
    },
    line: { deliver: 'auto', ...line },
  });

/** Runs the program until it is killed at an append: "before 12", or "after step.spent" for the first of a type. */
export const killedAt = (project, point, ...args) =>
  execa(process.execPath, ['--require', MISHAP, CLI, ...args], {
    cwd: project.repo,
    env: { ...project.env, AT: point },
    extendEnv: false,
    reject: false,
    stdin: 'ignore',
  });

/** The processes that have the project's environment. */
export function processesOf({ home }) {
  if (process.platform !== 'linux') {
    const rows = execFileSync('ps', ['-xwwE', '-o', 'command='], { encoding: 'utf8' }).split('\n');
    return rows.filter((row) => row.includes(`SCRATCH=${home}`));
  }
  return fs.readdirSync('/proc').flatMap((pid) => {
    try {
      const isOurs = fs.readFileSync(`/proc/${pid}/environ`, 'latin1').includes(`SCRATCH=${home}`);
      return isOurs ? fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8') : [];
    } catch {
      return [];
    }
  });
}
