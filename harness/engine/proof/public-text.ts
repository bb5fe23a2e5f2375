import { homedir, tmpdir } from 'node:os';
import { mask } from '../../system/mask.ts';
import { asText } from '../../system/text.ts';
import type { Run } from '../run.ts';

const MAX_LENGTH = 500;

export type Publish = (text: string) => string;

/** Makes free text fit to leave this machine: one short line, with no secret and none of the user's folders. */
export function publisherFor({ line, repository }: Pick<Run, 'line' | 'repository'>): Publish {
  const names = {
    [tmpdir()]: '$TMPDIR',
    [homedir()]: '~',
    [line.stateRoot]: '$STATE',
    [line.folder]: '$LINE',
    [repository.root]: '.',
  };
  const folders = Object.keys(names)
    .filter((folder) => folder.length > 1)
    .sort((a, b) => b.length - a.length)
    .map((folder) => folder.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const local = new RegExp(`(?<![\\w.-])(${folders.join('|')})(?![\\w-])`, 'g');
  return (text) => {
    const whole = mask(text).replace(local, (folder) => names[folder] as string);
    const flat = asText(whole.replace(/\s+/g, ' ').trim());
    return flat.length > MAX_LENGTH ? `${flat.slice(0, MAX_LENGTH)}…` : flat;
  };
}
