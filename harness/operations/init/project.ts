import { cargo } from './languages/cargo.ts';
import { go } from './languages/go.ts';
import { javascript } from './languages/javascript/index.ts';
import { gradle, maven } from './languages/jvm.ts';
import type { Language, Project } from './languages/language.ts';
import { make } from './languages/make.ts';
import { python } from './languages/python/index.ts';
import { foldersUpTo, readRepoFiles } from './repo-files.ts';

export type { Project };

const LANGUAGES: Language[] = [javascript, python, go, cargo, maven, gradle];

const MANIFEST =
  /^(package\.json|pyproject\.toml|setup\.py|manage\.py|go\.mod|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?)$/;

/** The nearest folder at or above `folder` that has a committed manifest and `isWanted`, or else `top`. */
export const projectFolder = (folder: string, top: string, isWanted: (folder: string) => boolean): string =>
  foldersUpTo(top, folder).find(
    (one) => one === top || (readRepoFiles(one).matching(MANIFEST).length > 0 && isWanted(one)),
  ) as string;

/** How to prepare and test a clean checkout, judged from its files alone. Undefined if it has no test command. */
export function detectProject(folder: string, top = folder): Project | undefined {
  const files = readRepoFiles(folder, top);
  const [main, ...others] = LANGUAGES.toSorted(
    (a, b) => files.matching(b.sources).length - files.matching(a.sources).length,
  ).flatMap((language) => language.detect(files) ?? []);
  const project = main ?? make(files);
  if (!project) return undefined;

  for (const other of others) {
    project.notes.push(`There is also a ${other.language} project here. Add its tests to verify if they should count.`);
  }
  return project;
}
