import type { Files } from './files.ts';

export interface Change {
  base: Files;
  candidate: Files;
  /** Every path that differs, links and submodules included. */
  changed: string[];
  /** The line's `verify` commands. */
  verify: string[];
  /** The task's `check` commands. */
  checks: string[];
  /** The operator's word on a path: true for the judge's, false for the code's. */
  ruling(path: string): boolean | undefined;
}

/** A changed path that judges the code, and is not the code itself. */
export interface JudgeChange {
  path: string;
  /** `test` holds tests; `support` is their helpers and data; `runner` is scripts and configuration. */
  kind: 'test' | 'support' | 'runner';
  /** Set for a file that is part code and part judge, such as package.json: each side's code with the other's judge. */
  mixed?: { withBaseJudge: string; withBaseCode: string };
}

export function judgeChanges(_change: Change): JudgeChange[] {
  return [];
}
