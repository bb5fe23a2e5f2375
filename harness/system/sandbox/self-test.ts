import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { makeFolder, remove } from '../files.ts';
import { bubblewrapOptions } from './bubblewrap.ts';
import { MECHANISM } from './confinement.ts';
import { sandboxProgram } from './launch.ts';
import { seatbeltOptions } from './seatbelt.ts';

export interface SandboxFault {
  cause: string;
  fix: string;
}

const ATTEMPTS = '(read -r word <hidden/secret; echo "$word"); (: >forbidden); : >open/allowed';

const INSTALL =
  'Install it: `sudo apt install bubblewrap`, `sudo dnf install bubblewrap` or `sudo pacman -S bubblewrap`.';
const APPARMOR = 'kernel.apparmor_restrict_unprivileged_userns';

/** Tries a forbidden read, a forbidden write and an allowed write. Returns what is wrong, if anything is. */
export async function testSandbox(): Promise<SandboxFault | undefined> {
  const program = sandboxProgram();
  if (!program) return { cause: 'bubblewrap (bwrap) is not on PATH.', fix: INSTALL };
  const folder = mkdtempSync(join(tmpdir(), 'dark-factory-trial-'));
  try {
    const [hidden, open] = [makeFolder(join(folder, 'hidden')), makeFolder(join(folder, 'open'))];
    writeFileSync(join(hidden, 'secret'), 'secret\n');
    const confinement = { hidden: [hidden], readable: [folder], writable: [open], sockets: [], network: true };
    const options = (MECHANISM === 'bubblewrap' ? bubblewrapOptions : seatbeltOptions)(confinement);
    const { read, errors } = await new Promise<{ read: string; errors: string }>((resolve) =>
      execFile(
        program,
        [...options, '--', '/bin/sh', '-c', ATTEMPTS],
        { cwd: folder, env: {}, timeout: 30_000 },
        (error, read, errors) =>
          resolve({ read, errors: errors.trim() || `it failed (${error?.code ?? error?.signal})` }),
      ),
    );
    const breach = read.includes('secret') ? 'read' : existsSync(join(folder, 'forbidden')) && 'write';
    if (breach) return { cause: `${program} let a forbidden ${breach} through.`, fix: `Reinstall ${MECHANISM}.` };
    if (existsSync(join(open, 'allowed'))) return undefined;
    return { cause: `${MECHANISM} could not start: ${errors}`, fix: fixFor(errors) };
  } finally {
    remove(folder);
  }
}

/** What lets the sandbox start, given what it said and the kernel's settings. */
export function fixFor(words: string, setting = sysctl): string {
  if (MECHANISM === 'sandbox-exec') return 'Run Dark Factory outside any other sandbox: macOS does not nest them.';
  if (/Unknown option/.test(words)) return 'Upgrade bubblewrap to 0.5 or later.';
  const allow = (assignment: string) =>
    `run \`sudo sysctl -w ${assignment}\`, and put that setting in /etc/sysctl.d/ to keep it.`;
  if (setting(APPARMOR) === '1')
    return `AppArmor restricts user namespaces, as on Ubuntu 24.04: ${allow(`${APPARMOR}=0`)}`;
  if (setting('kernel.unprivileged_userns_clone') === '0')
    return `User namespaces are off: ${allow('kernel.unprivileged_userns_clone=1')}`;
  if (setting('user.max_user_namespaces') === '0')
    return `User namespaces are off: ${allow('user.max_user_namespaces=15000')}`;
  const container = ['seccomp', 'apparmor', 'systempaths'].map((name) => `--security-opt ${name}=unconfined`).join(' ');
  return `It needs user namespaces. In a container, start that with \`${container}\`. On Ubuntu 24.04, ${allow(`${APPARMOR}=0`)}`;
}

function sysctl(name: string): string | undefined {
  const path = `/proc/sys/${name.replace('.', '/')}`;
  return existsSync(path) ? readFileSync(path, 'utf8').trim() : undefined;
}
