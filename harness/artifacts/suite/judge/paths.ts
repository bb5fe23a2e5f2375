/** Empty for the root. */
export const folderOf = (path: string) => path.slice(0, Math.max(path.lastIndexOf('/'), 0));
export const withoutExtension = (path: string) => path.replace(/(?<=[^/])\.\w+$/, '');
export const isUnder = (path: string, folder: string) => folder === '' || path.startsWith(`${folder}/`);

/** The folders above a path, nearest first, ending with the root. */
export function foldersAbove(path: string): string[] {
  const folder = folderOf(path);
  return folder === '' ? [''] : [folder, ...foldersAbove(folder)];
}

/** A path that leaves the tree keeps its `..`, and so names nothing in it. */
export function joined(folder: string, relative: string): string {
  const steps: string[] = [];
  for (const step of `${folder}/${relative}`.split('/')) {
    if (step === '..' && steps.length > 0 && steps.at(-1) !== '..') steps.pop();
    else if (step !== '' && step !== '.') steps.push(step);
  }
  return steps.join('/');
}

export function globPattern(glob: string): RegExp {
  const wild: Record<string, string> = { '**/': '(.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' };
  return new RegExp(`^${glob.replace(/\*\*\/?|[^\w/]/g, (mark) => wild[mark] ?? `\\${mark}`)}$`);
}

export function memoized<Value>(work: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, work(key));
    return known.get(key) as Value;
  };
}
