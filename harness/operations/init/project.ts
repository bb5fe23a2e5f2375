import { cargo } from './languages/cargo.ts';
import { go } from './languages/go.ts';
import { javascript } from './languages/javascript/index.ts';
import { gradle, maven } from './languages/jvm.ts';
import type { Language, Project } from './languages/language.ts';
import { make } from './languages/make.ts';
import { python } from './languages/python/index.ts';
import { readRepoFiles } from './repo-files.ts';

export type { Project };

const LANGUAGES: Language[] = [javascript, python, go, cargo, maven, gradle];

/** How to prepare and test a clean checkout, judged from its files alone. Undefined if it has no test command. */
export function detectProject(repoDir: string): Project | undefined {
  const files = readRepoFiles(repoDir);
  const [main, ...others] = LANGUAGES.toSorted(
    (a, b) => files.matching(b.sources).length - files.matching(a.sources).length,
  ).flatMap((language) => language.detect(files) ?? []);
  const project = main ?? make(files);
  if (!project) return undefined;

  for (const other of others) {
    project.notes.push(`There is also a ${other.language} project here. Add its tests to verify if they should count.`);
  }
  if (files.has('.gitmodules')) {
    project.setup = ['git submodule update --init --recursive', project.setup].filter(Boolean).join(' && ');
  }
  return project;
}
