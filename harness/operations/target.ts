import { findLine } from '../engine/line/folders.ts';
import { tellOfMove } from '../engine/line/other-lines.ts';
import { findRun, type RunRecord, readRun } from '../engine/runs.ts';
import { UsageError } from '../system/errors.ts';
import { activeFrames, type Frame, type RunState } from '../workflow/state.ts';
import type { Surface } from './operation.ts';

/** The run that a verb's input names, or the latest. */
export function targetRun({ line: named, run }: { line?: string; run?: string }, surface: Surface): RunRecord {
  const line = findLine(surface.cwd, named);
  tellOfMove(line, surface);
  const record = readRun(line, findRun(line, run));
  const { run: id, branch } = record.state.start;
  if (run && !/^\d+$/.test(run) && !id.startsWith(run) && run !== branch) {
    throw new UsageError(`This line has no run "${run}". Did you mean "${id}"?`);
  }
  return record;
}

export function requireTask({ tasks }: RunState, id: string) {
  const task = [...tasks.values()].findLast(({ item }) => item.id === id);
  if (task) return task;
  const ids = [...tasks.values()].map(({ item }) => item.id);
  throw new UsageError(
    `The run has no task "${id}". ${ids.length > 0 ? `It has ${ids.join(', ')}.` : 'It has none yet.'}`,
  );
}

/** Where the run stands, or where one task of it does. */
export function framesOf(state: RunState, task?: string): Frame[] {
  const frame = task ? requireTask(state, task).frame : state.root;
  return frame && !state.aborted ? activeFrames(frame) : [];
}
