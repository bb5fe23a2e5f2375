/** The regular files of one tree. */
export interface Files {
  paths: readonly string[];
  has(path: string): boolean;
  /** Empty for a file that is missing, binary or huge. */
  read(path: string): string;
}

/** For each path, its new text, or null to remove it. */
export type Edits = Map<string, string | null>;
