import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { TestCase } from '../../artifacts/test-case.ts';
import { readCache } from '../../system/cache-file.ts';
import { listFolder, remove, writeWhole } from '../../system/files.ts';
import { findRevision } from '../../system/repository.ts';
import { sha256 } from '../../system/text.ts';
import { CHECKS_PART, SANDBOX_PART } from '../line/bundle.ts';
import type { Run } from '../run.ts';
import { shareCaches } from '../sandbox/cache-layers.ts';
import type { CommandResult } from '../verification.ts';
import { rewrittenBy } from './rewritten.ts';
import type { Rig } from './rig.ts';

const KEPT_TREES = 20;

/** How the line's `verify` commands end on one tree. */
export interface Results {
  commands: { isGreen: boolean; cases?: TestCase[] }[];
  /** Folders of what `setup` installed that they write to. */
  touched: string[];
  /** Committed files that they write to. */
  rewritten: string[];
}

export const casesOf = (commands: { cases?: TestCase[] }[]): TestCase[] => commands.flatMap(({ cases }) => cases ?? []);

const nameOf = ({ bundle, repository: { project = '' } }: Run, tree: string) =>
  sha256(JSON.stringify([tree + project, bundle.hashOf(CHECKS_PART), bundle.hashOf(SANDBOX_PART)]));

// A red result may be the fault of a service that was down, so only its own run believes it.
const folderFor = (run: Run, isGreen: boolean) => (isGreen ? run.line.results : join(run.folder, 'results'));

export function rememberResults(
  run: Run,
  tree: string,
  commands: CommandResult[],
  writes: Omit<Results, 'commands'>,
): Results {
  const results = {
    commands: commands.map(({ problem, cases }) => ({
      isGreen: !problem,
      cases: cases?.map(({ id, name, status }) => ({ id, name, status })),
    })),
    ...writes,
  };
  const isGreen = results.commands.every((command) => command.isGreen);
  const folder = folderFor(run, isGreen);
  writeWhole(join(folder, nameOf(run, tree)), JSON.stringify(results));
  const ageOf = (name: string) => statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const newestFirst = listFolder(folder).sort((a, b) => ageOf(b) - ageOf(a));
  for (const name of newestFirst.slice(KEPT_TREES)) remove(join(folder, name));
  return results;
}

function recallResults(run: Run, tree: string): Results | undefined {
  const [green, red] = [true, false].map((isGreen) => join(folderFor(run, isGreen), nameOf(run, tree)));
  return readCache<Results>(green as string) ?? readCache<Results>(red as string);
}

const underWay = new Map<string, Promise<Results>>();

/** The results of a commit that work starts from. `withRig` is called only if its tree has never been run. */
export async function resultsOf(run: Run, commit: string, withRig: <T>(use: (rig: Rig) => Promise<T>) => Promise<T>) {
  // A commit on the branch that no task landed only ticks a box.
  const isTick =
    run.state.trunks.indexOf(commit) > 0 &&
    ![...run.state.scopes.values()].some(({ landed }) => landed?.commit === commit);
  const tree = (await findRevision(run.repository, isTick ? `${commit}^` : commit))?.tree as string;
  const key = run.folder + nameOf(run, tree);
  const known = recallResults(run, tree) ?? underWay.get(key);
  if (known) return known;
  const measuring = withRig(async (rig): Promise<Results> => {
    if (await rig.lay(commit))
      return { commands: rig.verify.map(() => ({ isGreen: false })), touched: [], rewritten: [] };
    const { setup } = rig.checkout.notes;
    rig.site.notice('running the checks on the base');
    const commands = await rig.run({ name: 'base', commit, dependencies: commit });
    // The base's own code is trusted with its dependencies and caches.
    rig.checkout.note({ setup });
    await shareCaches(rig.site, rig.checkout, commit);
    return rememberResults(run, tree, commands, {
      touched: rig.guard.touched,
      rewritten: await rewrittenBy(commands, rig, commit),
    });
  }).finally(() => underWay.delete(key));
  underWay.set(key, measuring);
  return measuring;
}
