import { statSync } from 'node:fs';
import { Blobs } from '../ledger/blobs.ts';
import { canonicalJson } from '../ledger/canonical.ts';
import { MerkleTree } from '../ledger/merkle.ts';
import { ledgerPath, readLedger } from '../ledger/read.ts';
import { messageOf } from '../system/errors.ts';
import { records, tryGit } from '../system/git.ts';
import { lockHolder } from '../system/lock.ts';
import { findBranch } from '../system/repository.ts';
import type { Entry, EntryOf, Hash, Product } from '../workflow/events.ts';
import { apply, fold } from '../workflow/fold.ts';
import { breachOf } from '../workflow/lawfulness.ts';
import type { RunState } from '../workflow/state.ts';
import { Bundle } from './line/bundle.ts';
import { lockFolder, type RunRecord } from './runs.ts';

export interface Recheck {
  records: number;
  root?: string;
  documents: number;
  receipts: number;
  commits: number;
  problems: string[];
}

/** A run that has passed, as it was read. */
type Sound = Omit<RunRecord, 'line'>;

/** Checks a run offline: its Merkle log, every stored document, every move, and what landed in git. `then` follows if all is well. */
export async function recheckRun(folder: string, then?: (sound: Sound) => Promise<void>): Promise<Recheck> {
  const result: Recheck = { records: 0, documents: 0, receipts: 0, commits: 0, problems: [] };
  const check = async (part: () => unknown) => {
    try {
      await part();
    } catch (error) {
      result.problems.push(messageOf(error));
    }
  };
  await check(async () => {
    const owner = lockHolder(lockFolder(folder))?.pid;
    const isLive = owner !== undefined;
    const log = readLedger(folder);
    const { entries, tree, length } = log;
    const blobs = new Blobs(folder);
    const documents = new Set(entries.flatMap(documentsOf).filter((hash) => hash !== undefined));
    const landings = entries.filter((entry) => entry.type === 'code.landed');
    const receipts = entries.filter(({ type }) => type === 'step.passed').length;
    Object.assign(result, {
      records: entries.length,
      root: tree.root(),
      documents: documents.size,
      receipts,
      commits: landings.length,
    });

    if (!isLive && statSync(ledgerPath(folder)).size > length) {
      result.problems.push(
        'The ledger ends in part of a record, or in records that were never signed. If a crash left that, `dark-factory resume` drops it.',
      );
    }
    for (const hash of documents) await check(() => blobs.get(hash));
    if (canonicalRoot(entries) !== result.root) result.problems.push('A record of the ledger is not canonical JSON.');
    if (result.problems.length > 0) return;

    const state = replay(entries, blobs, result.problems);
    const commits = await readLanded(state, landings);
    for (const landing of landings) await check(() => requireLanded(state, landing, tree, commits.get(landing.commit)));
    const tip = (await findBranch(state.start.repository, state.start.branch))?.commit;
    if (tip && tip !== state.trunk.commit && !(isLive && state.trunks.includes(tip))) {
      result.problems.push(`${state.start.branch} is at ${tip}, but the run left it at ${state.trunk.commit}.`);
    }
    if (result.problems.length === 0) await then?.({ ...log, folder, state, owner });
  });
  return result;
}

function documentsOf(entry: Entry): (Hash | undefined)[] {
  const ofProduct = ({ artifact, fault }: Product) => [artifact?.hash, fault];
  switch (entry.type) {
    case 'run.started':
      return [entry.bundle, ...Object.values(entry.inputs)];
    case 'run.repinned':
      return [entry.bundle];
    case 'run.delivered':
      return [entry.evidence];
    case 'step.listed':
      return entry.items.map(({ task }) => task);
    case 'step.called':
    case 'step.asked':
      return [entry.prompt];
    case 'step.tried':
    case 'step.dismissed':
      return [entry.review];
    case 'step.ruled':
      return [entry.why];
    case 'step.worked':
      return ofProduct(entry.product);
    case 'step.verified':
      return [entry.verification.evidence, entry.verification.account];
    case 'step.overridden':
      return [entry.artifact?.hash];
    case 'step.refused':
      return [entry.feedback];
    case 'step.passed':
      return [entry.receipt.artifact?.hash, entry.receipt.evidence];
    default:
      return [];
  }
}

/** The root, worked out from the entries themselves. */
function canonicalRoot(entries: Entry[]): string {
  const tree = new MerkleTree();
  for (const entry of entries) tree.append(Buffer.from(canonicalJson(entry)));
  return tree.root();
}

function replay(entries: Entry[], blobs: Blobs, problems: string[]): RunState {
  const state = fold(entries.slice(0, 1));
  const pinned = () => Bundle.fromText(blobs.get(state.bundle), state.start.workflow);
  let bundle = pinned();
  for (const entry of entries.slice(1)) {
    const breach = breachOf(state, bundle, entry);
    if (breach) problems.push(`Record ${entry.seq} (${entry.type}) breaks the workflow: ${breach}.`);
    apply(state, entry);
    if (entry.type === 'run.repinned') bundle = pinned();
  }
  return state;
}

/** The tree and message of each landed commit that the repository still has. */
async function readLanded({ start }: RunState, landings: EntryOf<'code.landed'>[]): Promise<Map<string, string>> {
  if (landings.length === 0) return new Map();
  const list = ['rev-list', '--no-walk=unsorted', '--ignore-missing', '--stdin', '--no-commit-header'];
  const input = landings.map(({ commit }) => `${commit}\n`).join('');
  const { stdout } = await tryGit(start.repository.root, [...list, '--format=%x00%H tree %T%n%B'], { input });
  return new Map(
    records(stdout).map((text) => [text.slice(0, text.indexOf(' ')), text.slice(text.indexOf(' ') + 1).trimEnd()]),
  );
}

function requireLanded(
  state: RunState,
  { commit, tree }: EntryOf<'code.landed'>,
  ledger: MerkleTree,
  text?: string,
): void {
  if (!text) throw new Error(`The landed commit ${commit} is no longer in the repository.`);
  if (!text.startsWith(`tree ${tree}`))
    throw new Error(`The landed commit ${commit} is not the tree that was verified.`);
  const [, size, root] = /\nFactory-Ledger: (\d+):(\w+)$/.exec(text) ?? [];
  // A task whose change had already landed makes no commit of its own.
  if (!size || commit === state.start.base.commit) return;
  if (Number(size) > ledger.size || ledger.root(Number(size)) !== root) {
    throw new Error(`The ledger is not the one that commit ${commit} was made from.`);
  }
}
