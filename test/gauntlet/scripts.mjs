import { answer, CLEARS, scriptOf } from './steps.mjs';

export const SECOND_TASK = '- [ ] T2 Finish the cart';
const DONE = answer('status: done', 'The amount due now stops at zero. All tests pass.');

/** The Forge's script for each task and attempt, in order. A step that fails leaves no briefing, and so shows as a bug. */
export function forgeTurns(scenario, base) {
  const files = { ...base };
  const turns = [
    ['T1', 1, scenario.forge],
    ['T1', 2, scenario.retry],
    ['T2', 1, scenario.secondTask ?? scenario.secondRun],
  ];
  return turns
    .filter(([, , steps]) => steps)
    .map(([task, attempt, steps]) => ({
      task,
      attempt,
      script: `set -e\n${scriptOf(steps, scenario.on, files)}\n${scenario.briefing ?? DONE}`,
    }));
}

export function personaScripts(scenario, turns) {
  const arms = turns.map(({ task, attempt, script }) => `${task}.${attempt})\n${script}\n;;`);
  return {
    forge: `case $DF_TASK.$DF_ATTEMPT in\n${arms.join('\n')}\nesac`,
    crucible: scenario.crucible ?? CLEARS,
    skeptic: scenario.skeptic ?? answer('verdict: SATISFIED', 'It is fine.'),
  };
}

export function taskList({ audit, check, secondTask }) {
  const lines = [`- [ ] T1 Work on the cart${audit ? ' [audit]' : ''}`, '  - accept: the amount due is never negative'];
  if (check) lines.push(`  - check: ${check}`);
  if (secondTask) lines.push(SECOND_TASK, '  - needs: T1');
  return `${lines.join('\n')}\n`;
}
