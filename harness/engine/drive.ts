import { setTimeout as sleep } from 'node:timers/promises';
import { TakenOver } from '../ledger/fence.ts';
import { describeError } from '../system/errors.ts';
import { makeFolder } from '../system/files.ts';
import { FolderWatch } from '../system/folder-watch.ts';
import { type Action, decide } from '../workflow/decide.ts';
import type { RunEvent } from '../workflow/events.ts';
import { type Frame, openQuestions, placeOf } from '../workflow/state.ts';
import { wakesSoon } from './calls/deferral.ts';
import { TimeUp, withinDeadline } from './deadline.ts';
import { mailFolder } from './mail.ts';
import { obeyMail } from './obey-mail.ts';
import { perform } from './perform.ts';
import { fullDiskBehind } from './room.ts';
import type { Run } from './run.ts';
import { tidyUp } from './tidy-up.ts';

const SIGNAL_LAG_MS = 20;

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
      return await withinDeadline(action, run.bundle.config, signal, (limited) =>
        perform(run, run.siteFor(frame, limited), action),
      );
    } catch (error) {
      // Ctrl-C can end a child a moment before this process hears of it.
      await sleep(SIGNAL_LAG_MS);
      if (signal.aborted) return true;
      if (error instanceof TakenOver) throw error;
      const parking = parkingFor(run, frame, error);
      // A full disk stops every task in flight, and is one stop.
      if (parking.reason !== state.parked?.reason) run.append(parking);
      return true;
    }
  }

  async function advance(actions: Action[]): Promise<void> {
    const before = moves;
    for (const action of actions) {
      if (action.do === 'work' || action.do === 'judge') {
        // It rejects only if even parking failed, as on a full disk.
        const job = attempt(action)
          .catch((error) => ending.abort(error))
          .then(() => {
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
      if (busy.size === 0) {
        const isBrief = wakesSoon(state);
        if (actions.length === 0 || !(isBrief || wait())) break;
        run.ledger.flush();
        if (!isBrief) await run.afterwards.stopAll();
      }
      onIdle?.(watch.nudge);
      await watch.wait(foldersToWatch(run));
    }
    ending.signal.throwIfAborted();
  } finally {
    ending.abort();
    // Node keeps a signal made by `any` for as long as it has a listener.
    signal.removeEventListener('abort', watch.nudge);
    await Promise.all([...busy.values(), watch.close()]);
    await run.afterwards.stopAll();
  }
  if (!run.signal.aborted) await tidyUp(run);
}

function parkingFor(run: Run, frame: Frame, error: unknown): Extract<RunEvent, { type: 'run.parked' }> {
  const full = fullDiskBehind(run, error);
  if (full) return { type: 'run.parked', cause: 'disk', reason: full };
  const cause = error instanceof TimeUp ? 'time' : 'fault';
  return { type: 'run.parked', cause, reason: `${placeOf(frame)}: ${describeError(error)}`, frame: frame.id };
}

const foldersToWatch = (run: Run): string[] => [
  makeFolder(mailFolder(run.folder)),
  ...openQuestions(run.state).flatMap(({ question }) => (question.kind === 'inbox' ? question.answerIn : [])),
];
