import { ExpectedError, messageOf } from '../system/errors.ts';
import { makeFolder, remove } from '../system/files.ts';
import { FolderWatch } from '../system/folder-watch.ts';
import { type Action, decide } from '../workflow/decide.ts';
import { activeFrames, type Frame, isOver, placeOf } from '../workflow/state.ts';
import { TimeUp, withinDeadline } from './deadline.ts';
import { mailFolder, readMail } from './mail.ts';
import { perform } from './perform.ts';
import type { Run } from './run.ts';
import { tidyUp } from './tidy-up.ts';

export interface DriveOptions {
  /** Keep watching for answers, rather than returning, when nothing else can go on. */
  wait(): boolean;
  /** Called whenever the run is about to wait. `wake` ends that wait early. */
  onIdle?(wake: () => void): void;
}

/** Fold, decide, append the intent, act, append the result. A new run and a resumed one take this same path. */
export async function drive(run: Run, { wait, onIdle }: DriveOptions): Promise<void> {
  const { state } = run;
  const watch = new FolderWatch();
  const ending = new AbortController();
  const signal = AbortSignal.any([run.signal, ending.signal]);
  const busy = new Map<Frame, Promise<void>>();
  let moves = 0;

  /** Returns whether the run moved. Whatever goes wrong parks it and blames nobody. */
  async function attempt(action: Action): Promise<boolean> {
    const { frame } = action;
    try {
      return await withinDeadline(action, signal, (limited) => perform(run, run.siteFor(frame, limited), action));
    } catch (error) {
      if (signal.aborted) return true;
      const cause = error instanceof TimeUp ? 'time' : 'fault';
      const detail = error instanceof ExpectedError ? messageOf(error) : ((error as Error).stack ?? messageOf(error));
      run.append({ type: 'run.parked', cause, reason: `${placeOf(frame)}: ${detail}`, frame: frame.id });
      return true;
    }
  }

  async function advance(actions: Action[]): Promise<void> {
    const before = moves;
    for (const action of actions) {
      if (action.do === 'work' || action.do === 'judge') {
        const job = attempt(action).then(() => {
          busy.delete(action.frame);
          moves++;
          watch.nudge();
        });
        busy.set(action.frame, job);
      } else if (await attempt(action)) moves++;
      // What was decided earlier may no longer hold.
      if (moves !== before) return;
    }
  }

  signal.addEventListener('abort', watch.nudge);
  try {
    while (!signal.aborted) {
      obeyMail(run);
      if (state.aborted) break;
      const before = moves;
      const actions = decide(state, run.bundle, new Set(busy.keys()));
      await advance(actions);
      if (moves !== before) continue;
      if (busy.size === 0 && (!wait() || actions.length === 0)) break;
      if (busy.size === 0) run.ledger.flush();
      onIdle?.(watch.nudge);
      await watch.wait(foldersToWatch(run));
    }
  } finally {
    ending.abort();
    await Promise.all([...busy.values(), watch.close()]);
  }
  if (!run.signal.aborted) tidyUp(run);
}

/** Pauses and aborts apply at once. A decision waits for its step, unless its question is no longer open. */
export function obeyMail(run: Run): void {
  const { state } = run;
  for (const { path, message } of readMail(run.folder)) {
    if (!isOver(state)) {
      const isOpen = (request: string) =>
        activeFrames(state.root).some(({ attempt }) => attempt?.question?.request === request);
      if (message.kind === 'decision' && isOpen(message.request)) continue;
      if (message.kind === 'abort') run.append({ type: 'run.aborted', why: message.why });
      if (message.kind === 'pause' && !state.parked) {
        run.append({ type: 'run.parked', cause: 'paused', reason: 'Paused by the operator.' });
      }
      run.ledger.flush();
    }
    remove(path);
  }
}

const foldersToWatch = (run: Run): string[] => [
  makeFolder(mailFolder(run.folder)),
  ...activeFrames(run.state.root).flatMap(({ attempt }) =>
    attempt?.question?.kind === 'inbox' ? attempt.question.answerIn : [],
  ),
];
