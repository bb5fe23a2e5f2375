import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { Bundle } from '../engine/line/bundle.ts';
import { readSources } from '../engine/line/files.ts';
import { findLine } from '../engine/line/folders.ts';
import { repositoryOf } from '../engine/line/site.ts';
import { answerFrom, recordWork } from '../engine/product.ts';
import { requireSandbox } from '../engine/sandbox/require.ts';
import { itemOf } from '../engine/steps/each.ts';
import { runGates } from '../engine/steps/judge.ts';
import { UsageError } from '../system/errors.ts';
import { remove } from '../system/files.ts';
import { findRevision } from '../system/repository.ts';
import { gateFile, gateHeader, gateOutcomes, workflowFile } from '../workflow/flow.ts';
import { suggest } from '../workflow/nearest.ts';
import { stepOf } from '../workflow/receipts.ts';
import { namesIn } from '../workflow/resolve.ts';
import { closing } from './carry-on.ts';
import { readDocument } from './documents.ts';
import { inLine, operation, optionalText } from './operation.ts';
import { openLedger } from './start/begin.ts';
import { resolveRange } from './start/range.ts';
import { findTask, readTaskList } from './start/task-list.ts';

const pair = z.string().regex(/^[A-Za-z][\w-]*=/, 'it must be KEY=VALUE.');
const shape = {
  ...inLine,
  name: z.string(),
  artifact: optionalText,
  range: optionalText,
  tasks: optionalText,
  task: optionalText,
  with: z.array(pair).default([]),
};

/** Runs one gate just as a run would, as the only step of a throwaway run. */
export default operation(shape, async (input, surface) => {
  const { cwd } = surface;
  const line = findLine(cwd, input.line);
  const sources = readSources(line.folder);
  const name = input.name.replace(/\.sh$/, '');
  const script = sources.files[gateFile(name)];
  if (script === undefined)
    throw new UsageError(`There is no gate "${name}". ${suggest(name, namesIn(sources.files, gateFile))}`);
  const [judges] = gateHeader(script, 'artifact') ?? [];
  if (judges && !input.artifact) throw new UsageError(`${name} judges a ${judges} file. Give it with --artifact FILE.`);
  if (input.task && !input.tasks) throw new UsageError('--task picks from a list. Name the list with --tasks FILE.');

  const next = Object.fromEntries(gateOutcomes(script).map((outcome) => [outcome, '$done']));
  const given = Object.fromEntries(input.with.map((text) => text.split(/=(.*)/s, 2)));
  const step = {
    gate: name,
    with: given,
    reads: ['diff', ...(input.tasks ? ['task'] : [])],
    next,
    ...(input.artifact && { persona: 'forge', writes: judges ?? 'artifact' }),
  };
  sources.files[workflowFile('by-hand')] = JSON.stringify({
    name: 'by-hand',
    inputs: ['task'],
    steps: { [name]: step },
  });
  const bundle = new Bundle(sources, 'by-hand');
  const repository = await repositoryOf(line, bundle.config);
  await requireSandbox({ line, config: bundle.config });
  const hasParent = await findRevision(repository, 'HEAD^');
  const candidate = await resolveRange(repository, input.range ?? (hasParent ? 'HEAD' : 'HEAD..HEAD'));
  const base = { branch: 'HEAD', commit: candidate.commit, tree: candidate.tree };

  const task = input.tasks ? await chosenTask(cwd, input.tasks, input.task) : undefined;
  const inputs: Record<string, string> = task ? { task: task.source } : {};
  const folder = mkdtempSync(join(tmpdir(), 'dark-factory-gate-'));
  const plan = { line, bundle, repository, base, candidate, jobs: 1, title: name, inputs };
  try {
    return await closing(await openLedger(plan, folder, '0-by-hand', { ...surface, onEntry() {} }), async (run) => {
      const frame = run.state.root;
      const turn = { run, frame, site: run.siteFor(frame, run.signal), step: stepOf(bundle, frame) };
      if (task) frame.scope.item = itemOf(run.blobs, task);
      run.append({ type: 'step.started', frame: frame.id, step: name, attempt: 1 });
      if (input.artifact) await recordWork(turn, {}, answerFrom(turn, (await readDocument(cwd, input.artifact)).text));
      const judgement = await runGates(turn);
      return {
        gate: name,
        ok: judgement.passed,
        outcome: judgement.passed ? judgement.outcome : null,
        output: judgement.output,
      };
    });
  } finally {
    remove(folder);
  }
});

async function chosenTask(cwd: string, file: string, id?: string) {
  const { tasks } = await readTaskList(cwd, file);
  return id ? findTask(tasks, id) : tasks[0];
}
