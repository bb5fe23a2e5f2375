import picomatch from 'picomatch';
import { git, records } from '../../system/git.ts';
import { fromProject } from '../../system/repository.ts';
import { SUBMODULE } from '../../system/tree-edit.ts';
import type { Site } from '../line/site.ts';

const MANIFESTS = `package.json package-lock.json npm-shrinkwrap.json yarn.lock pnpm-*.yaml bun.lock* .npmrc .yarnrc*
  .nvmrc *.patch pyproject.toml setup.py setup.cfg *requirements*.{txt,in} requirements/* constraints*.txt Pipfile*
  *.lock .python-version environment.y*ml go.{mod,sum,work} Cargo.toml rust-toolchain* pom.xml *.gradle* Gemfile
  *.gemspec composer.json mix.exs *.csproj Makefile .tool-versions .gitmodules`
  .split(/\s+/)
  .map((name) => `**/${name}`);

// Every step prepares a checkout, and most ask about the commit that the step before did.
let last: { config: Site['config']; commit: string; entries: string[] } | undefined;

/** The entries of `commit` that `setup` depends on: manifests, lockfiles, submodules, files that it names, and `setup_inputs`. */
export async function setupInputs({ config, repository }: Site, commit: string): Promise<string[]> {
  if (last?.config === config && last.commit === commit) return last.entries;
  const named = new Set(config.setup?.split(/[\s;&|'"=]+/).map((word) => word.replace(/^\.\//, '')));
  const [isManifest, isListed] = [picomatch(MANIFESTS, { dot: true }), picomatch(config.setup_inputs, { dot: true })];
  const entries = records(await git(repository.root, ['ls-tree', '-r', '-z', commit])).filter((entry) => {
    const path = entry.slice(entry.indexOf('\t') + 1);
    const own = fromProject(repository, path);
    // A submodule may hold manifests of its own.
    return entry.startsWith(SUBMODULE) || isManifest(path) || named.has(own) || isListed(own);
  });
  last = { config, commit, entries };
  return entries;
}
