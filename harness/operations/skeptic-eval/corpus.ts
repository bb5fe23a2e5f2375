import * as z from 'zod';
import { refusalOf } from '../../engine/line/files.ts';
import { ExpectedError, UsageError } from '../../system/errors.ts';
import { listFolder, readText } from '../../system/files.ts';
import { installed } from '../../system/installation.ts';
import { suggest } from '../../workflow/nearest.ts';
import { readYaml } from '../../workflow/yaml-source.ts';

const DIFFICULTIES = ['easy', 'medium', 'hard'] as const;
const files = z.record(z.string(), z.string());

const pairSchema = z.strictObject({
  lens: z.enum(['hawk', 'inspector', 'advocate', 'monkey']),
  difficulty: z.enum(DIFFICULTIES),
  task: z.string(),
  before: files,
  /** The files that the clean change writes. */
  after: files,
  bug: z.strictObject({
    what: z.string(),
    edits: z.array(z.strictObject({ file: z.string(), clean: z.string(), buggy: z.string() })).min(1),
    /** Other places that a finding about this bug may fairly cite. */
    also: z.array(z.strictObject({ file: z.string(), text: z.string() })).default([]),
    /** A module, given `assert`, that fails only with the bug. No reviewer sees it. */
    proof: z.string(),
  }),
});

export type Files = z.output<typeof files>;

export interface Span {
  file: string;
  from: number;
  to: number;
}

/** One task done twice, well and with a bug, so that nothing but the bug tells the two changes apart. */
export interface Pair extends Omit<z.output<typeof pairSchema>, 'after'> {
  name: string;
  clean: Files;
  buggy: Files;
  /** Where the bug is in `buggy`. */
  spans: Span[];
}

/** The lenses take turns, easy pairs first, so that the first few are a fair sample of what can be asked. */
export function readCorpus(): Pair[] {
  const pairs = listFolder(installed('skeptic', 'eval'))
    .filter((file) => file.endsWith('.yaml'))
    .map(readPair)
    .sort((a, b) => DIFFICULTIES.indexOf(a.difficulty) - DIFFICULTIES.indexOf(b.difficulty));
  const turnOf = (pair: Pair) => pairs.filter(({ lens }) => lens === pair.lens).indexOf(pair);
  return pairs.toSorted((a, b) => turnOf(a) - turnOf(b));
}

/** The pairs that have one of `labels` as their name, lens or difficulty. */
export function selectPairs(pairs: Pair[], labels: string[]): Pair[] {
  const labelsOf = ({ name, lens, difficulty }: Pair) => [name, lens, difficulty];
  const known = [...new Set(pairs.flatMap(labelsOf))];
  const unknown = labels.find((label) => !known.includes(label));
  if (unknown !== undefined)
    throw new UsageError(`No pair, lens or difficulty is called "${unknown}". ${suggest(unknown, known)}`);
  return pairs.filter((pair) => labelsOf(pair).some((label) => labels.includes(label)));
}

function readPair(fileName: string): Pair {
  const path = installed('skeptic', 'eval', fileName);
  const { value, problems } = readYaml(path, readText(path), pairSchema);
  if (!value) throw refusalOf(problems);
  const { after, ...pair } = value;

  function split(within: Files, file: string, text: string): [string, string] {
    const parts = within[file]?.split(text);
    if (parts?.length !== 2) throw new ExpectedError(`${path}: ${file} must hold "${text}" exactly once.`);
    return parts as [string, string];
  }
  const clean = { ...pair.before, ...after };
  const buggy = { ...clean };
  for (const edit of pair.bug.edits) buggy[edit.file] = split(buggy, edit.file, edit.clean).join(edit.buggy);
  const places = [...pair.bug.edits.map(({ file, buggy: text }) => ({ file, text })), ...pair.bug.also];
  const spans = places.map(({ file, text }) => {
    const from = split(buggy, file, text)[0].split('\n').length;
    return { file, from, to: from + text.split('\n').length - 1 };
  });
  return { ...pair, name: fileName.replace(/\.yaml$/, ''), clean, buggy, spans };
}
