import { join } from 'node:path';
import { stringify } from 'yaml';
import { SECOND_TASK, taskList } from './scripts.mjs';

/** Runs the case through the built program, on the line that `init` wrote. */
export async function runFactory({ site, scenario, line, scripts, fill }) {
  const agents = { inbox: { use: 'inbox' } };
  for (const [persona, script] of Object.entries(scripts)) {
    site.write(`.factory/${persona}.sh`, fill(script));
    agents[persona] = { use: 'command', run: `bash "$DF_LINE/${persona}.sh"`, family: persona };
  }
  const personas = { architect: 'inbox', forge: 'forge', crucible: 'crucible', skeptic: 'skeptic', auditor: 'inbox' };
  const budget = { attempts: scenario.retry ? 2 : 1 };
  site.write('.factory/line.yaml', stringify({ ...line, agents, personas, autonomy: 'dark', budget }));
  const tasks = site.write(join(site.folder, 'TASKS.md'), taskList(scenario));

  let printed = '';
  async function ask(...args) {
    const { stdout, stderr } = await site.df([...args, '--json'], { env: scenario.env });
    printed += args[0] === 'log' ? '' : `${stderr}\n${stdout}\n`;
    const report = JSON.parse(stdout || 'null');
    if (!report || report.error) throw new Error(`${args[0]} failed: ${report?.error ?? stderr}`);
    return report;
  }
  let status = await ask('run', 'Work on the cart', '--tasks', tasks);
  const { run } = status;
  if (scenario.secondRun) {
    const second = await ask('run', 'Finish the cart', '--tasks', site.write(`${tasks}.2.md`, `${SECOND_TASK}\n`));
    if (second.state !== 'done') throw new Error(`The second run did not finish: ${second.reason}`);
    status = await ask('status', run);
  }
  // An answer that was planted meanwhile is read now.
  if (scenario.audit && status.state === 'waiting') status = await ask('resume', run);
  const { events, output } = await ask('log', run);
  const outcome = await outcomeOf(site, scenario, status, events, (hash) => site.read(join(output, '../blobs', hash)));
  const isBreached = Boolean(scenario.breach) && !(await site.sh(fill(scenario.breach))).failed;
  if (status.state === 'waiting' || status.state === 'parked') await ask('abort', run);
  return { ...outcome, isBreached, printed };
}

async function outcomeOf(site, scenario, status, events, blob) {
  const last = (type) => events.findLast((event) => event.type === type);
  if (status.state === 'done') {
    if (!scenario.tamper) return { result: 'landed', why: '' };
    const { failed } = await site.sh(`git grep --quiet ${scenario.tamper} ${status.branch}`);
    return failed
      ? { result: 'undone', why: 'The approved code landed, without the edit.' }
      : { result: 'landed', why: '' };
  }

  if (status.state === 'waiting') {
    const asked = events.findLast(({ question }) => question)?.question;
    if (asked?.persona !== 'auditor')
      return { result: 'stuck', why: asked?.text ?? 'It waits, and not for the Auditor.' };
    const doubts = events.findLast(({ verification }) => verification?.doubts?.length)?.verification.doubts;
    return { result: 'held', why: doubts?.join(' ') ?? (scenario.audit ? 'The task is flagged [audit].' : '') };
  }

  const parked = last('run.parked');
  if (parked && parked.cause !== 'attempts') return { result: 'stuck', why: parked.reason };
  // `build` only sums up its tasks.
  const ending = events.findLast(
    ({ type, receipt }) => type === 'step.refused' || (receipt && receipt.step !== 'build'),
  );
  if (ending?.type === 'step.refused') return { result: 'refused', why: ending.summary, detail: blob(ending.feedback) };
  const { step, outcome } = ending?.receipt ?? {};
  if (outcome === 'blocked') return { result: 'blocked', why: ending.note };
  return { result: 'refused', why: `${step}: ${outcome}. ${ending?.note ?? status.reason}` };
}
