import type { TestCase } from '../test-case.ts';
import type { Absences } from './absences.ts';
import type { Files } from './files.ts';
import { examplesOf, PYTHON, RUST } from './judge/mixed/doc-examples.ts';
import { stemOf } from './tree.ts';

interface Change {
  base: Files;
  candidate: Files;
  changed: string[];
}

/** What stays of a test's name when its code moves: `before` reads the base's name, and `matches` a later one. */
interface Move {
  before(name: string): string | undefined;
  matches(kept: string, name: string): boolean;
}

const RUST_EXAMPLE = /\.rs - (?:.*::)?(\w+(?: - compile.*)?)$/;
const PYTHON_EXAMPLE = /^(?:\w+\.)+(\w+)$/;

/** A doc test is named after its item's file. It has only moved if the changed files have lost no example. */
function ofExamples({ base, candidate, changed }: Change): Move[] {
  const languages = [
    { extension: '.rs', dialect: RUST, pattern: RUST_EXAMPLE },
    { extension: '.py', dialect: PYTHON, pattern: PYTHON_EXAMPLE },
  ];
  return languages.flatMap(({ extension, dialect, pattern }) => {
    const paths = changed.filter((path) => path.endsWith(extension));
    const examplesIn = (files: Files) => paths.flatMap((path) => examplesOf(files.read(path), dialect));
    const [had, has] = [examplesIn(base), new Set(examplesIn(candidate))];
    if (had.length === 0 || !had.every((example) => has.has(example))) return [];
    const itemOf = (name: string) => pattern.exec(name)?.[1];
    return { before: itemOf, matches: (item, name) => itemOf(name) === item };
  });
}

/** With the base's judge, a renamed Rust module holds the base's tests, under its new name. */
function ofModules({ candidate, changed }: Change): Move[] {
  return changed
    .filter((path) => path.endsWith('.rs') && !candidate.has(path))
    .map((path) => `::${stemOf(path.replace(/\/mod\.rs$/, '.rs'))}::`)
    .map((module) => ({
      before: (name) => (name.includes(' - ') && name.includes('.rs') ? undefined : `::${name}`.split(module)[1]),
      matches: (rest, name) => name.endsWith(`::${rest}`),
    }));
}

/** Takes out the tests that live in the product's sources, and that passed under a new name because their code moved. */
export function withoutMoves(found: Absences, change: Change): Absences {
  if (found.missing.length === 0 || found.added.length === 0) return found;
  const moves = [...ofExamples(change), ...ofModules(change)];
  const added = [...found.added];
  const hasMoved = ({ name }: TestCase) =>
    moves.some(({ before, matches }) => {
      const kept = before(name);
      const at = kept ? added.findIndex((one) => one.status === 'passed' && matches(kept, one.name)) : -1;
      return at >= 0 && added.splice(at, 1).length > 0;
    });
  return { ...found, missing: found.missing.filter((one) => !hasMoved(one)), added };
}
