import type { Confinement } from './confinement.ts';
import { placeOf } from './paths.ts';
import { type Rule, rulesOf } from './rules.ts';

// The last rule that matches decides.
const BASE = `(version 1)
(allow default)
(deny file-write*)
(allow file-write* (regex #"^/dev/(null|zero|tty|ptmx|dtracehelper|ttys[0-9]+|fd/[0-9]+)$"))
(deny signal)
(allow signal (target same-sandbox))
(deny appleevent-send)
(deny lsopen)
(deny job-creation)
(deny network-outbound (remote unix-socket))`;

const ONLINE = '(allow network-outbound (remote unix-socket (path-literal "/private/var/run/mDNSResponder")))';
const OFFLINE = '(deny network-outbound (remote ip))\n(allow network-outbound (remote ip "localhost:*"))';

/** The options that make sandbox-exec enforce `confinement`. Paths are parameters, never part of the profile's text. */
export function seatbeltOptions(confinement: Confinement): string[] {
  const paths: string[] = [];
  const parameter = (path: string) => `(param "P${paths.push(path) - 1}")`;
  const lines = [BASE, confinement.network ? ONLINE : OFFLINE];
  const rules = rulesOf(confinement, placeOf);
  for (const { path, access } of rules) lines.push(...linesFor(access, `(subpath ${parameter(path)})`));
  for (const folder of guardedFolders(rules)) lines.push(`(deny file-write-unlink (literal ${parameter(folder)}))`);
  for (const socket of confinement.sockets)
    lines.push(`(allow network-outbound (remote unix-socket (path-literal ${parameter(placeOf(socket))})))`);
  return [...paths.flatMap((path, index) => ['-D', `P${index}=${path}`]), '-p', lines.join('\n')];
}

function linesFor(access: Rule['access'], where: string): string[] {
  const connecting = `network-outbound (remote unix-socket ${where})`;
  // Names can still be looked up, as a workspace is reached through the hidden state folder.
  if (access === 'hidden') return [`(deny file-read-data file-write* ${where})`, `(deny ${connecting})`];
  if (access === 'readable') return [`(allow file-read-data ${where})`, `(deny file-write* ${where})`];
  return [`(allow file-read-data file-write* ${where})`, `(allow ${connecting})`];
}

/** Rules go by path, so renaming any folder above a rule's path would move it out from under the rule. */
function guardedFolders(rules: Rule[]): Set<string> {
  const writable = rules.filter(({ access }) => access === 'writable').map(({ path }) => path);
  const upTo = (path: string) => [...`${path}/`.matchAll(/(?<=.)\//g)].map(({ index }) => path.slice(0, index));
  return new Set(
    rules.flatMap(({ path }) => upTo(path)).filter((folder) => upTo(folder).some((one) => writable.includes(one))),
  );
}
