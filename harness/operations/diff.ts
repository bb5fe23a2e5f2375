import { changedFiles, patch } from '../system/diff.ts';
import type { RunState } from '../workflow/state.ts';
import { flag, ofRun, operation, optionalText } from './operation.ts';
import { requireTask, targetRun } from './target.ts';

export default operation({ ...ofRun, task: optionalText, stat: flag }, async (input, surface) => {
  const { state } = targetRun(input, surface);
  const { repository, run } = state.start;
  const { from, to, of } = rangeOf(state, input.task);
  const [files, diff] = await Promise.all([
    changedFiles(repository, from, to),
    patch(repository, from, to, [input.stat ? '--stat' : '--patch']),
  ]);
  return { run, of, from, to, files, diff };
});

/** A named task; else the one change that is in flight; else all that has landed. */
function rangeOf(state: RunState, id?: string) {
  const inFlight = [...state.scopes.values()].filter(({ candidate, landed, item, origin }) =>
    item ? !landed && candidate.commit !== candidate.fork : candidate.commit !== origin || state.start.inputs.range,
  );
  const isOver = state.root.end && state.trunks.length > 1;
  const scope = id ? requireTask(state, id).frame?.scope : !isOver && inFlight.length === 1 && inFlight[0];
  if (!scope)
    return {
      of: id ?? state.start.branch,
      from: id ? state.trunk.commit : state.start.base.commit,
      to: state.trunk.commit,
    };
  const name = scope.item?.id ?? state.start.title;
  if (scope.landed) return { of: name, from: scope.landed.onto, to: scope.landed.commit };
  return { of: `${name}, which has not landed`, from: scope.candidate.fork, to: scope.candidate.commit };
}
