import { homedir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { UsageError } from '../../system/errors.ts';
import { isWithin, placeOf } from '../../system/sandbox/paths.ts';
import { isSocket, socketFolders } from '../../system/sandbox/sockets.ts';
import { type Line, stateRootIn } from '../line/folders.ts';
import type { SandboxSettings } from '../line/sandbox-settings.ts';
import { correspondence, isCorrespondence } from './project.ts';

type Key = 'readable' | 'writable' | 'logins' | 'sockets';

const VARIABLE = /^[A-Z_][A-Z\d_]*$/;

export const stateRoots = (line: Line): string[] =>
  [...new Set([line.stateRoot, stateRootIn(), stateRootIn(join(homedir(), '.local', 'state'))])].map(placeOf);

/** What line.yaml opens, as full paths. A path that would open the run's own records is refused. */
export function openingsOf(line: Line, settings: SandboxSettings) {
  const locate = (key: Key, written = settings[key]) =>
    written.map((text) => {
      const path = /^~(\/|$)/.test(text) ? join(homedir(), text.slice(1)) : resolve(line.folder, text);
      const why = whyClosed(line, placeOf(path), key);
      if (!why) return resolve(path);
      throw new UsageError(`"sandbox.${key}" in line.yaml names ${text}, which ${why}. Remove it from that list.`);
    });
  const isVariable = (text: string) => VARIABLE.test(text);
  return {
    readable: locate('readable'),
    writable: locate('writable'),
    sockets: locate('sockets'),
    logins: locate(
      'logins',
      settings.logins.filter((text) => !isVariable(text)),
    ),
    loginVariables: settings.logins.filter(isVariable),
  };
}

function whyClosed(line: Line, path: string, key: Key): string | undefined {
  if (stateRoots(line).some((root) => isWithin(path, root)))
    return 'is in the state folder, where ledgers and keys are';
  if (path === '/' || isWithin(path, '/proc') || isWithin(path, '/dev')) return 'would undo the sandbox';
  if (key !== 'sockets' && (isSocket(path) || socketFolders().map(placeOf).includes(path)))
    return 'would open a socket that no receipt shows. Sockets go under "sandbox.sockets"';
  const isInLine = isWithin(path, line.folder);
  const isMail =
    isInLine && (path === line.folder || isCorrespondence(relative(line.folder, path).split('/')[0] ?? ''));
  if (isMail || correspondence(line).some((folder) => isWithin(path, placeOf(folder))))
    return "would open the line's inboxes and views";
  if (
    isInLine &&
    key === 'writable' &&
    /^(line\.yaml|(gates|workflows|personas)(\/.*)?)$/.test(relative(line.folder, path))
  )
    return 'would let agents rewrite their own rules';
  return undefined;
}
