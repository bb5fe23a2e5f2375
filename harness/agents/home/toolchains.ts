import { existsSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeFolder } from '../../system/files.ts';
import { inRealHome } from './real-home.ts';

const under = (folder: string, names: string) => names.split(/\s+/).map((name) => `${folder}${name}`);

const inCaches = (names: string) => ['.cache/', 'Library/Caches/'].flatMap((caches) => under(caches, names));

const DOWNLOADS = inCaches('pip uv pypoetry go-build node yarn pnpm deno mise ccache');

// Compilers, version managers and download caches. No agent reads instructions or memory from any of them.
const TOOLCHAINS = [
  ...under(
    '',
    `.cargo .rustup .pyenv .conda .nvm .volta .fnm .nodenv .npm .bun .deno .pnpm-store .yarn go sdk .goenv .gradle .m2
    .ivy2 .sbt .sdkman .jenv .rbenv .rvm .gem .asdf .tool-versions .dotnet .nuget .ghcup .cabal .stack .opam .mix .hex
    .pub-cache .swiftly .julia .nix-profile`,
  ),
  ...under('.local/', 'bin lib pipx state/mise'),
  ...under('.local/share/', 'mise uv pnpm fnm pipx gem virtualenvs'),
  ...under('.config/', 'mise go'),
  ...DOWNLOADS,
  ...inCaches('ms-playwright Cypress'),
  ...under('Library/', 'Python pnpm Developer'),
];

let found: string[] | undefined;

/** The toolchains that this user has, as paths under the home. A sandbox would make download caches read-only, and so useless. */
export function toolchains(isConfined = false): string[] {
  found ??= TOOLCHAINS.filter((path) => existsSync(inRealHome(path)));
  return found.filter((path) => !isConfined || !DOWNLOADS.includes(path));
}

/** Links each of these paths in `home` to the user's own, unless something is there already. */
export function linkInto(home: string, paths: string[]): void {
  for (const path of paths) {
    const link = join(home, path);
    if (existsSync(link)) continue;
    makeFolder(dirname(link));
    symlinkSync(inRealHome(path), link);
  }
}
