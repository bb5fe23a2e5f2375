import type { RepoFiles } from '../repo-files.ts';
import { type Project, uncountedNote } from './language.ts';

export function make(files: RepoFiles): Project | undefined {
  const makefile = ['GNUmakefile', 'makefile', 'Makefile'].map(files.read).find(Boolean) ?? '';
  const targets = [...makefile.matchAll(/^([^\s#:=][^#:=\n]*)::?(?![:=])/gm)].flatMap((rule) => rule[1]?.split(/\s+/));
  const target = ['test', 'tests', 'check'].find((name) => targets.includes(name));
  if (!target) return undefined;
  return { language: 'Make', verify: [`make ${target}`], notes: [uncountedNote(`make ${target}`)] };
}
