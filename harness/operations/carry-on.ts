import { fileTakenAnswers } from '../engine/answers.ts';
import { drive } from '../engine/drive.ts';
import { post } from '../engine/mail.ts';
import { Run } from '../engine/run.ts';
import { lockFolder, type RunRecord, watchLock } from '../engine/runs.ts';
import { requireSandbox } from '../engine/sandbox/require.ts';
import { ExpectedError } from '../system/errors.ts';
import { lockHolder, refusalBy } from '../system/lock.ts';
import type { Caps } from '../workflow/events.ts';
import { isOver, openQuestions } from '../workflow/state.ts';
import { deliverUnasked, expectDelivery } from './auto-delivery.ts';
import { expectStops, notify } from './notify.ts';
import type { Operator, Surface } from './operation.ts';
import { type Standing, standingOf } from './standing.ts';
import type { Waiting } from './waiting.ts';

/** Takes a run's lock for `use`, or refuses and names the holder. */
export async function withRun<T>(record: RunRecord, surface: Surface, use: (run: Run) => Promise<T>): Promise<T> {
  const run = await Run.open(record.line, record.folder, surface);
  if (run) return closing(run, use);
  const lock = lockFolder(record.folder);
  const watcher = lockHolder(watchLock(record.line));
  const asWatch = watcher && watcher.pid === lockHolder(lock)?.pid ? '`dark-factory watch`, ' : '';
  throw new ExpectedError(`Run ${record.state.start.run} is being driven by ${asWatch}${refusalBy(lock)}`);
}

/** Lets go of the run before `notify` is called, so that the command, or the operator, can act on it at once. */
export async function closing<T>(run: Run, use: (run: Run) => Promise<T>): Promise<T> {
  try {
    return await use(run);
  } finally {
    run.close();
    await notify(run, run.observer);
  }
}

/** Puts on the record that a parked or interrupted run goes on. `resume` gives `caps`, and also ends a wait for a limit. */
export function unpark(run: Run, caps?: Caps): void {
  const { state, retryAt } = standingOf(run);
  const isNews = caps && state === 'waiting' && (retryAt || Object.values(caps).some(Boolean));
  if (state === 'parked' || state === 'interrupted' || isNews) run.append({ type: 'run.resumed', ...caps });
}

export async function requireSandboxFor({ line, bundle, state }: Run): Promise<void> {
  if (!isOver(state)) await requireSandbox({ line, config: bundle.config }, true);
}

/** Drives a run as far as it goes. With an operator at hand, or `wait`, it stays for answers. */
export async function carryOn(run: Run, surface: Surface, wait: boolean): Promise<Standing> {
  await requireSandboxFor(run);
  const wasOver = isOver(run.state);
  if (!wasOver) {
    expectStops(run);
    expectDelivery(run);
  }
  fileTakenAnswers(run);
  let stays = wait || surface.operator !== undefined;
  const announced = new Set<string>();
  let notifiedAt = 0;
  let asking: { request: string; stop: AbortController } | undefined;

  async function ask(operator: Operator, question: Waiting, wake: () => void): Promise<void> {
    const { request } = question;
    const stop = new AbortController();
    asking = { request, stop };
    const attempt = openQuestions(run.state).find((open) => open.question.request === request);
    const choice = await operator.decide(question, run.blobs.get(attempt?.call?.prompt as string), stop.signal);
    if (choice) post(run.folder, { kind: 'decision', request, ...choice });
    else if (!stop.signal.aborted) stays = false;
    wake();
  }

  function onIdle(wake: () => void): void {
    if (stays && notifiedAt !== run.ledger.entries.length) {
      notifiedAt = run.ledger.entries.length;
      // A run that has parked or ended may still be finishing a task's work. It is told of when it is let go.
      if (!run.state.parked) void notify(run, surface);
    }
    const isAsked = openQuestions(run.state).length > 0;
    const standing = isAsked ? standingOf({ ...run, owner: process.pid }) : undefined;
    const waiting = standing?.waiting ?? [];
    if (asking && !waiting.some(({ request }) => request === asking?.request)) {
      asking.stop.abort();
      asking = undefined;
    }
    if (!stays || asking || !standing) return;
    const decision = waiting.find(({ kind }) => kind === 'decision');
    if (decision && surface.operator) void ask(surface.operator, decision, wake);
    else if (waiting.some(({ request }) => !announced.has(request))) {
      for (const { request } of waiting) announced.add(request);
      surface.onStanding(standing);
      surface.notice('The run carries on here when the answer arrives. Ctrl-C leaves it waiting.');
    }
  }

  try {
    await drive(run, { wait: () => stays, onIdle });
  } finally {
    asking?.stop.abort();
  }
  // `notify` may have been set while the run worked.
  if (!wasOver) expectStops(run);
  return deliverUnasked(run);
}
