import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { execaSync } from 'execa';

/** The files that a clean checkout will have. An ignored lockfile in the operator's folder is not one of them. */
export interface RepoFiles {
  paths: string[];
  has(path: string): boolean;
  matching(pattern: RegExp): string[];
  /** Empty when there is no such file. */
  read(path: string): string;
  /** The folders above it in its repository, nearest first, each with the ways from it to this one and back. */
  above(): { files: RepoFiles; down: string; up: string }[];
}

export function readRepoFiles(repoDir: string, top = repoDir): RepoFiles {
  const tracked = trackedPaths(repoDir);
  const paths = tracked.length > 0 ? tracked : pathsOnDisk(repoDir);
  const known = new Set(paths);
  return {
    paths,
    has: (path) => known.has(path),
    matching: (pattern) => paths.filter((path) => pattern.test(path)),
    read: (path) => (known.has(path) ? readOrEmpty(join(repoDir, path)) : ''),
    above: () =>
      foldersUpTo(top, repoDir)
        .slice(1)
        .map((folder) => ({
          files: readRepoFiles(folder, top),
          down: relative(folder, repoDir),
          up: relative(repoDir, folder),
        })),
  };
}

/** `folder` and each one above it, as far as `top`. */
export const foldersUpTo = (top: string, folder: string): string[] =>
  folder.length > top.length ? [folder, ...foldersUpTo(top, dirname(folder))] : [top];

function trackedPaths(repoDir: string): string[] {
  const listing = execaSync('git', ['-c', 'core.fsmonitor=false', 'ls-files', '-z'], { cwd: repoDir, reject: false });
  return listing.failed ? [] : listing.stdout.split('\0').filter(Boolean);
}

function pathsOnDisk(repoDir: string): string[] {
  return readdirSync(repoDir, { recursive: true, encoding: 'utf8' }).filter(
    (path) => !/(^|\/)(\.git|node_modules|\.?venv)(\/|$)/.test(path),
  );
}

// A tracked path may be a submodule, a dangling link or deleted since the last commit.
function readOrEmpty(file: string): string {
  try {
    return readFileSync(file, 'utf8').replace(/^\uFEFF/, '');
  } catch {
    return '';
  }
}
