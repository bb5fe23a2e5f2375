import type { RepoFiles } from '../repo-files.ts';

export interface Project {
  language: string;
  /** Installs dependencies. It is rerun only when manifests change, so builds belong in `verify`. */
  setup?: string;
  verify: string[];
  /** What the operator should know about these commands, a sentence or two each. */
  notes: string[];
}

export interface Language {
  /** In a repository of several languages, the one with the most source files wins. */
  sources: RegExp;
  detect(files: RepoFiles): Project | undefined;
}

export function uncountedNote(command: string): string {
  return `\`${command}\` writes no report, so tests will not be counted: only its exit code is judged. To count them, have it write JUnit XML or TAP to "$DF_REPORT".`;
}
