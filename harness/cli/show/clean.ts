import type { Cleaning } from '../../operations/clean.ts';
import { columns, paragraphs } from '../style.ts';
import type { Terminal } from '../terminal.ts';

const HOLDS: Record<Cleaning['kinds'][number]['kind'], string> = {
  workspaces: "builders' clones",
  checkouts: 'warm checkouts',
  caches: 'downloads, lent history and test results',
  logs: 'the output of agents and commands',
  ledgers: 'ledgers and stored documents, which always stay',
  verdicts: 'reviews that were paid for, which always stay',
  views: "readable copies in the line's folder, which always stay",
  agents: "agents' files, for all your lines",
  stranded: 'the state of projects that are gone',
};

const UNITS = ['kB', 'MB', 'GB', 'TB'];

function size(bytes: number): string {
  if (bytes === 0) return '-';
  const power = Math.min(UNITS.length, Math.max(1, Math.floor(Math.log10(bytes) / 3)));
  const amount = bytes / 1000 ** power;
  return `${amount.toFixed(amount < 10 ? 1 : 0)} ${UNITS[power - 1]}`;
}

function showKept({ kind, what, why, bytes, paths, see, discard }: Cleaning['kept'][number], terminal: Terminal) {
  return [
    `  ${what}${bytes > 0 ? ` (${size(bytes)})` : ''}: ${why}`,
    kind === 'workspaces' && discard && bytes > 0 && `in ${paths[0]}`,
    see && ('git' in see ? see.git : terminal.command(see.command)),
  ]
    .filter(Boolean)
    .join('\n    ');
}

export function showCleaning({ dryRun, freed, left, kinds, kept, problems }: Cleaning, terminal: Terminal): string {
  const rows = kinds
    .filter((one) => one.freed + one.left > 0)
    .map((one) => [one.kind, size(one.freed), size(one.left), HOLDS[one.kind]]);
  if (rows.length === 0) return 'This line holds nothing on disk.';
  return paragraphs(
    columns([['', dryRun ? 'To free' : 'Freed', 'Left'], ...rows, ['In all', size(freed), size(left)]], ''),
    kept.length > 0 && `Kept:\n${kept.map((one) => showKept(one, terminal)).join('\n')}`,
    kept.some(({ discard }) => discard) &&
      `To let go of a run's unmerged work, and its logs: ${terminal.command('clean --discard RUN')}`,
    problems.join('\n'),
    dryRun && 'Nothing was removed, as this was a dry run.',
  );
}
