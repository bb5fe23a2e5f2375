import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { chargedBetween } from '../../harness/workflow/budget.ts';
import { eventually } from '../support/project.ts';
import { makeWatched } from '../support/watching.ts';

const using = (usage) => `echo '${JSON.stringify(usage)}' >"$DF_USAGE"\n`;
const NOTE = 'echo Noted >"$DF_OUT"\n';
const step = (next) => `{ persona: scribe, reads: [goal], writes: note, gate: pass, next: ${next} }`;

/** A line whose workflow calls the `scribe` twice, in a time zone where midnight is hours away. */
function setUp(scribe, daily) {
  const project = makeWatched({ agents: { scribe }, line: { budget: { daily } } });
  project.write('.factory/workflows/two.yaml', `name: two\nsteps:\n  one: ${step('two')}\n  two: ${step('$done')}\n`);
  project.write('.factory/gates/pass.sh', 'true');
  project.write('.factory/personas/scribe/protocol.md', 'Write a note.');
  project.env.TZ = zoneAtNoon();
  return { project, run: (goal) => project.json('run', goal, '--workflow', 'two') };
}

/** A time zone in which it is now between noon and one. */
function zoneAtNoon() {
  const ahead = 12 - new Date().getUTCHours();
  return `Etc/GMT${ahead > 0 ? '-' : '+'}${Math.abs(ahead)}`;
}

/** Has the program's clock run this far ahead. */
function skipAhead(project, ms) {
  const shifted = `const Real = Date; const now = () => Real.now() + ${ms};
globalThis.Date = class extends Real { static now = now; constructor(...given) { super(...(given.length ? given : [now()])); } };`;
  project.env.NODE_OPTIONS = `--require ${project.write(join(project.home, 'clock.cjs'), shifted)}`;
}

describe('the daily budget', () => {
  test('spans runs and processes, and a run goes on by itself the next day at the cost of no attempt', async () => {
    const { project, run } = setUp(`echo "$DF_BUDGET_USD" >>"$SCRATCH/left"\n${using({ usd: 0.4 })}${NOTE}`, 1);
    expect(await run('First')).toMatchObject({ state: 'done' });
    const held = await run('Second');
    expect(held).toMatchObject({ exitCode: 3, state: 'waiting', step: 'two' });
    expect(held.reason).toContain('$1.20 of its $1.00 daily budget');
    expect(new Date(held.retryAt).toLocaleTimeString('sv', { timeZone: project.env.TZ })).toBe('00:00:00');
    expect(await project.json('resume', '--usd', '100')).toMatchObject({ state: 'waiting' });

    skipAhead(project, Date.parse(held.retryAt) - Date.now());
    await project.watch();
    await project.reaches('done', 'done');
    expect(project.read(join(project.home, 'left')).trim().split('\n').map(Number)).toEqual([1, 0.6, 0.2, 1]);
    expect(project.calls()).toEqual(Array(4).fill('scribe 1'));
  });

  test('stops a call under way, counts tokens at an unknown price, and can be raised for today', async () => {
    const lavish = `[ -e "$SCRATCH/spent" ] || { : >"$SCRATCH/spent"; ${using({ inputTokens: 2e6 })} sleep 600; }\n`;
    const { project, run } = setUp(lavish + NOTE, 1.5);
    expect((await run('Goal')).reason).toContain('$2.00 of its $1.50 daily budget');
    await (await project.watch()).says('New goals stay in the inbox');
    project.configure({ budget: { daily: 3 } });
    await eventually(async () => (await project.json('status')).state === 'done');
    expect(project.calls()).toEqual(Array(3).fill('scribe 1'));
  });

  test('leaves the work to a fallback on a subscription, whose cost does not count', async () => {
    const { project, run } = setUp(using({ usd: 2 }) + NOTE, 1);
    const { agents } = project.settings;
    agents.flat = { ...project.play('flat', using({ usd: 50 }) + NOTE), billing: 'subscription' };
    agents.scribe.fallback = 'flat';
    project.configure({});
    expect(await run('Goal')).toMatchObject({
      state: 'done',
      spent: { billedUsd: 2, notionalUsd: 50 },
      stderr: expect.stringContaining('$2.00 of its $1.00 daily budget'),
    });
  });

  test('splits a call at midnight, and keeps what a crashed call had reported', () => {
    const entry = (type, ms, usd) => ({
      type,
      frame: '/',
      at: new Date(ms).toISOString(),
      usage: { usd, billed: true },
    });
    const entries = [
      entry('step.metered', 90, 1),
      entry('step.spent', 110, 3),
      entry('step.called', 120),
      entry('step.metered', 130, 10),
      entry('step.called', 140),
      entry('step.spent', 150, 100),
    ];
    expect([chargedBetween(entries, 0, 100), chargedBetween(entries, 100, 200)]).toEqual([1, 112]);
  });
});
