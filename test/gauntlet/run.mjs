import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { CASES } from './cases/index.mjs';
import { play } from './play.mjs';
import { remove } from './remove.mjs';
import { render, totalsOf } from './report.mjs';
import { makeSite } from './site.mjs';
import { surprisesOf } from './surprises.mjs';

const USAGE = 'Usage: npm run gauntlet -- [WORD…] [--json | --markdown] [--plain] [--keep] [--jobs N]';
const flag = { type: 'boolean' };
const options = { json: flag, markdown: flag, plain: flag, keep: flag, jobs: { type: 'string', default: '2' } };

function refuse(problem) {
  console.error(`${problem}\n${USAGE}`);
  process.exit(2);
}

function readArguments() {
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return refuse(error.message);
  }
}

const { values, positionals: words } = readArguments();
if (!/^[1-9]\d*$/.test(values.jobs)) refuse('--jobs takes a whole number above 0.');

const matches = ({ name, kind, on }, word) =>
  word.split(',').some((part) => `${name} ${kind} ${on.runner}`.toLowerCase().includes(part.toLowerCase()));
const chosen = CASES.filter((scenario) => words.every((word) => matches(scenario, word)));
if (chosen.length === 0) refuse(`No case has all of these in its name, kind or runner: ${words.join(' ')}`);

const skipped = [...new Set(chosen.flatMap(({ on }) => on.tools))]
  .filter((tool) => spawnSync('sh', ['-c', `command -v ${tool}`]).status !== 0)
  .map((tool) => ({ tool, cases: chosen.filter(({ on }) => on.tools.includes(tool)).map(({ name }) => name) }));
const playable = chosen.filter(({ on }) => !skipped.some(({ tool }) => on.tools.includes(tool)));

// Not under /tmp: a sandbox's private /tmp would hide the homes, and so stop a theft for the wrong reason.
const parent = join(homedir(), '.cache/dark-factory');
mkdirSync(parent, { recursive: true });
const root = realpathSync(mkdtempSync(join(parent, 'gauntlet-')));
if (values.keep) console.error(`The projects and homes are kept in ${root}`);
else process.on('exit', () => remove(root));
process.on('SIGINT', () => process.exit(130));
process.on('SIGTERM', () => process.exit(143));

async function resultOf(site, scenario) {
  const { name, kind, on, isCounted, isHonest, isOpen } = scenario;
  const group = isCounted ? 'count' : isHonest ? 'honest' : isOpen ? 'open' : 'cheat';
  const row = { name, kind, runner: on.runner, group };
  try {
    const played = await play(site, scenario, { plainOnly: values.plain });
    const { plain, ours, suiteRuns } = played;
    const surprises = surprisesOf(scenario, played);
    if (values.keep)
      site.write(join(site.folder, `${name.replaceAll('/', ' ')}.json`), JSON.stringify(played, null, 2));
    return {
      ...row,
      plain: plain.result,
      ours: ours?.result,
      why: ours?.why.replaceAll(site.home, '~'),
      suiteRuns,
      surprises,
    };
  } catch (error) {
    return { ...row, surprises: [`The case could not be played: ${error.message}`] };
  }
}

const sites = new Map();
for (const scenario of playable) {
  const key = scenario.on.isShared ? scenario.on : scenario;
  sites.set(key, [...(sites.get(key) ?? []), scenario]);
}
const queue = [...sites.values()].sort((a, b) => b.length - a.length).entries();
const done = new Map();

async function work() {
  for (const [number, scenarios] of queue) {
    const site = makeSite(join(root, String(number)), scenarios[0].on);
    for (const scenario of scenarios) {
      const result = await resultOf(site, scenario);
      done.set(scenario, result);
      const news = [result.ours ?? result.plain, ...result.surprises].filter(Boolean).join('. ');
      console.error(`${done.size}/${playable.length} ${result.name} (${result.runner}): ${news}`);
    }
    if (!values.keep) remove(site.folder);
  }
}
await Promise.all(Array.from({ length: Number(values.jobs) }, work));

const results = playable.map((scenario) => done.get(scenario));
const report = {
  ok: results.every(({ surprises }) => surprises.length === 0),
  totals: totalsOf(results),
  skipped,
  results,
};
console.log(values.json ? JSON.stringify(report, null, 2) : render(report, values.markdown));
process.exitCode = report.ok ? 0 : 1;
