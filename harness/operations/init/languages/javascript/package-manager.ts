import { findOnPath } from '../../../../system/path.ts';
import type { RepoFiles } from '../../repo-files.ts';
import type { Manifest } from './manifest.ts';

export interface PackageManager {
  name: string;
  /** Its name, or a command that fetches it when it is not installed. */
  command: string;
  install: string;
  /** Runs a program that a dependency provides. */
  exec: string;
  /** Yarn's Plug'n'Play has no node_modules, so only its own `node` can load dependencies. */
  node: string;
}

const LOCKFILES = {
  pnpm: ['pnpm-lock.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
  npm: ['package-lock.json', 'npm-shrinkwrap.json'],
};
type Name = keyof typeof LOCKFILES;
const NAMES = Object.keys(LOCKFILES) as Name[];

export function findPackageManager(files: RepoFiles, manifest: Manifest): PackageManager {
  const [, declared, version] = /^(\w+)@(\d+\.\d+\.\d+)/.exec(manifest.packageManager ?? '') ?? [];
  const isLocked = (name: Name) => LOCKFILES[name].some(files.has);
  const name = NAMES.find((name) => name === declared) ?? NAMES.find(isLocked) ?? 'npm';
  const locked = isLocked(name);
  const manager = (fetched: string, install: string, exec: string): PackageManager => {
    const command = findOnPath(name) ? name : fetched;
    return { name, command, install: `${command} ${install}`, exec: `${command} ${exec}`, node: 'node' };
  };

  switch (name) {
    case 'npm': {
      const install = `${locked ? 'npm ci' : 'npm install --no-package-lock'} --no-audit --no-fund`;
      return { name, command: name, install, exec: 'npx --no-install', node: 'node' };
    }
    case 'pnpm': {
      const install = locked ? 'install --frozen-lockfile' : 'install --no-frozen-lockfile';
      return manager(`npx --yes pnpm@${version ?? pnpmMajor(files)}`, install, 'exec');
    }
    case 'bun':
      return manager(
        `npx --yes bun@${version ?? 1}`,
        locked ? 'install --frozen-lockfile' : 'install --no-save',
        'run',
      );
    case 'yarn': {
      const isClassic = version ? version.startsWith('1.') : !files.read('yarn.lock').includes('__metadata:');
      if (isClassic)
        return manager('npx --yes yarn@1', `install --${locked ? 'frozen' : 'no'}-lockfile`, '--silent run');
      const berry = manager('corepack yarn', locked ? 'install --immutable' : 'install --no-immutable', 'run');
      return { ...berry, node: `${berry.command} node` };
    }
  }
}

function pnpmMajor(files: RepoFiles): number {
  const format = /^lockfileVersion: '?(\d+)/.exec(files.read('pnpm-lock.yaml'))?.[1];
  if (format === '5') return 7;
  return format === '6' ? 8 : 10;
}
