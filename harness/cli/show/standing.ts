import { existsSync } from 'node:fs';
import type { Standing } from '../../operations/standing.ts';
import type { Waiting } from '../../operations/waiting.ts';
import { EXIT } from '../../system/errors.ts';
import { readText } from '../../system/files.ts';
import { columns, paragraphs } from '../style.ts';
import type { Terminal } from '../terminal.ts';

const EXITS = {
  done: EXIT.done,
  running: EXIT.done,
  failed: EXIT.failed,
  aborted: EXIT.failed,
  waiting: EXIT.waiting,
  parked: EXIT.waiting,
  interrupted: EXIT.waiting,
};

export const exitByState = ({ state, deliveryFailed }: Standing): number =>
  deliveryFailed ? EXIT.failed : EXITS[state];

export const showDraft = (one: { kind: Waiting['kind']; draft?: string }): string | undefined =>
  one.draft && existsSync(one.draft) ? readText(one.draft).trim() : undefined;

export const showNext = (next: Standing['next'], terminal: Terminal): string =>
  `Next:\n${columns(next.map(({ command, why }) => [terminal.command(command), `# ${why}`]))}`;

export const showTasks = ({ tasks }: Standing): string =>
  columns(tasks.map(({ id, state, title, step }) => [id, step ? `${state} at ${step}` : state, title]));

export function showStanding(standing: Standing, terminal: Terminal): string {
  const { run, state, step, branch, base, reason, delivered, spent, waiting, artifacts } = standing;
  const drafts = waiting.map(showDraft).filter(Boolean);
  const facts = [
    ['Branch', `${branch}, from ${base}`],
    ...(existsSync(artifacts) ? [['Artifacts', artifacts]] : []),
    ...(spent.calls > 0 ? [['Cost', spent.summary]] : []),
  ];
  return paragraphs(
    `Run ${run} ${state === 'failed' ? 'has' : 'is'} ${state}${step ? ` at ${step}` : ''}${delivered ? `, and delivered to ${base} as ${delivered.slice(0, 12)}` : ''}.\n${columns(facts)}`,
    ...(drafts.length > 0 ? drafts : [showTasks(standing)]),
    reason,
    showNext(standing.next, terminal),
  );
}
