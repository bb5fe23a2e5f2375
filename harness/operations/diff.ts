import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Bundle } from '../engine/line/bundle.ts';
import { keepLineSecrets } from '../engine/secrets/of-line.ts';
import { workspaceName } from '../engine/view-paths.ts';
import { Blobs } from '../ledger/blobs.ts';
import { changedFiles, patch } from '../system/diff.ts';
import { ExpectedError } from '../system/errors.ts';
import { mask } from '../system/mask.ts';
import { findRevision } from '../system/repository.ts';
import { hasLanded, type RunState, type Scope } from '../workflow/state.ts';
import { flag, ofRun, operation, optionalText } from './operation.ts';
import { requireTask, targetRun } from './target.ts';

/** Shows a named task; else the one change that is in flight; else all that has landed. */
export default operation({ ...ofRun, task: optionalText, stat: flag }, async (input, surface) => {
  const { state, line, folder } = targetRun(input, surface);
  const { repository, run } = state.start;
  const unlanded = [...state.scopes.values()].filter((scope) => isUnlanded(state, scope));
  const only = unlanded.length === 1 && !(state.root.end && hasLanded(state)) ? unlanded[0] : undefined;
  const scope = input.task ? requireTask(state, input.task).frame?.scope : only;
  const { from, to, of } = rangeOf(state, scope, input.task);
  const [files, exact] = await Promise.all([
    changedFiles(repository, from, to),
    patch(repository, from, to, [input.stat ? '--stat' : '--patch']),
  ]).catch(async (error) => {
    if (await findRevision(repository, to)) throw error;
    throw new ExpectedError(
      `The work on ${of} is no longer in the repository: it was discarded, and git has pruned it.`,
    );
  });
  const { config } = Bundle.fromText(new Blobs(folder).get(state.bundle), state.start.workflow);
  keepLineSecrets({ config, repository });
  const diff = mask(exact);
  if (diff !== exact) surface.notice(`Secrets are masked here. For a patch that applies: git diff ${from} ${to}`);
  const workspace = scope && join(line.workspaces, run, workspaceName(scope), 'code');
  return {
    run,
    of,
    from,
    to,
    files,
    diff,
    /** The builder's clone, which also holds whatever it had not yet submitted. */
    workspace: workspace && existsSync(workspace) ? workspace : null,
    /** Tasks whose work has not landed and is not shown. */
    others: scope ? [] : unlanded.flatMap(({ item }) => item?.id ?? []),
  };
});

const isUnlanded = (state: RunState, { item, landed, candidate, origin }: Scope) =>
  item ? !landed && candidate.commit !== candidate.fork : candidate.commit !== origin || state.start.inputs.range;

function rangeOf({ start, trunk }: RunState, scope?: Scope, task?: string) {
  if (!scope) return { of: task ?? start.branch, from: task ? trunk.commit : start.base.commit, to: trunk.commit };
  const name = scope.item?.id ?? start.title;
  if (scope.landed) return { of: name, from: scope.landed.onto, to: scope.landed.commit };
  return { of: `${name} (not landed)`, from: scope.candidate.fork, to: scope.candidate.commit };
}
