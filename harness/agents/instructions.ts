import { posix } from 'node:path';
import { git } from '../system/git.ts';
import { fromTop, type Repository } from '../system/repository.ts';

const ROOT_FILES = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'GEMINI.md', '.github/copilot-instructions.md'];

// In any folder. macOS would find them in any case, too.
const LOADED_BY_AGENTS = new RegExp(
  `(^|/)(${[
    String.raw`(AGENTS|AGENTS\.override|CLAUDE|CLAUDE\.local|GEMINI|QWEN|CRUSH)\.md$`,
    String.raw`(?<=/)CONTEXT\.md$`,
    String.raw`\.(claude|codex|gemini|opencode|agents|cursor|qwen|clinerules|windsurf|roo|junie)(/|$)`,
    String.raw`(\.geminiignore|\.cursorrules|\.windsurfrules|\.goosehints|\.mcp\.json|opencode\.jsonc?)$`,
    String.raw`\.github/(copilot-instructions\.md$|instructions(/|$))`,
  ].join('|')})`,
  process.platform === 'darwin' ? 'i' : '',
);

const IMPORT = /(?<=^|\s)@((?:\.{1,2}\/)*\w[\w./-]*\.\w+)/g;
const DEEPEST_IMPORT = 3;

/** Whether an agent may take the file at `path` as instructions or settings without being asked to. */
export const isInstructionFile = (path: string): boolean => LOADED_BY_AGENTS.test(path);

const MOST_KNOWN = 16;
const known = new Map<string, Promise<Map<string, string>>>();

/** The instruction files at the top of `commit` and of the project, by path, with each "@path" import replaced by that file. */
export function readInstructions(repository: Repository, commit: string): Promise<Map<string, string>> {
  const paths = [...new Set([...ROOT_FILES, ...ROOT_FILES.map((path) => fromTop(repository, path))])];
  const key = commit + paths.at(-1);
  const found = known.get(key) ?? readWithImports(repository, commit, paths, []);
  known.set(key, found);
  if (known.size > MOST_KNOWN) known.delete(known.keys().next().value as string);
  return found;
}

async function readWithImports(repository: Repository, commit: string, paths: string[], importers: string[]) {
  const files = new Map<string, string>();
  if (paths.length === 0) return files;
  const input = paths.map((path) => `${commit}:${path}\n`).join('');
  const format = '--batch-check=%(objecttype) %(objectname)';
  const listed = await git(repository.root, ['cat-file', format, '--follow-symlinks'], { input });
  // A link that leads nowhere, or out of the tree, takes a second line.
  const rows = listed.replace(/^(symlink|dangling|loop|notdir) \d+\n/gm, '').split('\n');
  for (const [index, path] of paths.entries()) {
    const blob = /^blob (\w+)$/.exec(rows[index] ?? '')?.[1];
    if (!blob) continue;
    const text = await git(repository.root, ['cat-file', 'blob', blob]);
    const chain = [...importers, path];
    const named = [...text.matchAll(IMPORT)].map(([, name]) => posix.join(posix.dirname(path), name as string));
    const wanted = [...new Set(named)].filter((name) => !name.startsWith('..') && !chain.includes(name));
    const imported = await readWithImports(repository, commit, chain.length > DEEPEST_IMPORT ? [] : wanted, chain);
    const inlined = (mention: string, name: string) => imported.get(posix.join(posix.dirname(path), name)) ?? mention;
    files.set(path, text.replace(IMPORT, inlined));
  }
  return files;
}
