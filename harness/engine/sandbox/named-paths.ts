import { TEMPORARY } from '../../system/sandbox/confinement.ts';
import { isWithin, placeOf } from '../../system/sandbox/paths.ts';

// Quoted, or a word in which a backslash keeps a space.
const FULL_PATH = /"(\/[^"]+)"|'(\/[^']+)'|(?<![\w.~}/-])(?:file:\/\/)?(\/(?:\\.|[^\s"'`;&|<>():,])+)/g;
// Shown read-only, a file that an unconfined command once left in /tmp could not be written again.
const REDIRECTION = />\s*["']?\//g;

/** The full paths that a command line or the value of a variable may be naming. */
export function pathsNamedIn(text: string): string[] {
  return [...text.replace(REDIRECTION, '').matchAll(FULL_PATH)].flatMap(([, double, single, bare]) => {
    const quoted = double ?? single;
    return quoted ? [quoted, ...pathsNamedIn(quoted)] : (bare as string).replace(/\\(.)/g, '$1');
  });
}

/** For a path in a temporary folder, the entry of that folder which holds it: a script needs its neighbours. */
export function temporaryEntryOf(path: string): string[] {
  return [path, placeOf(path)].flatMap((one) => {
    const folder = TEMPORARY.find((temporary) => isWithin(one, temporary));
    const name = folder && one.slice(folder.length + 1).split('/')[0];
    return name && !/^\.\.?$/.test(name) ? `${folder}/${name}` : [];
  });
}
