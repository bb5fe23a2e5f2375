import { parseTasks } from '../../artifacts/tasks.ts';
import { stepsWithin } from '../../workflow/flow.ts';
import type { Plan } from './plan.ts';

export function describePlan({ bundle: { flow, config }, base, title, inputs, onlyTask }: Plan) {
  const personas = stepsWithin(flow).flatMap(({ persona, writes }) =>
    persona && !inputs[writes ?? ''] ? persona : [],
  );
  const tasks = (inputs.tasks ? parseTasks(inputs.tasks, 'stored') : []).filter(
    ({ id }) => !onlyTask || id === onlyTask,
  );
  return {
    dryRun: true as const,
    title,
    workflow: flow.name,
    base: base.branch,
    autonomy: config.autonomy,
    personas: Object.fromEntries(personas.map((persona) => [persona, config.personas[persona]?.join(', then ')])),
    verify: config.verify.map(({ run }) => run),
    tasks: tasks.map(({ id, title: text, done, needs }) => ({ id, title: text, done, needs })),
  };
}
