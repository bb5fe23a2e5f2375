import { nameOf } from '../tree.ts';
import { languageOf } from './conventions.ts';
import { folderOf, foldersAbove, globPattern, isUnder, joined, withoutExtension } from './paths.ts';

const COMMENT_LINE = /^[ \t]*(\/\/(?!go:embed)|#(?!\s*include)|\/?\*).*/gm;
const LITERAL = /"([^"\n]{1,200})"|'([^'\n]{1,200})'|`([^`\n]{1,200})`|go:embed (\S+)/g;
/** Between two steps of one path: `join('a', 'b')` or `Path('a') / 'b'`. */
const NEXT_STEP = /^\)?\s*[,/]\s*$/;
const OPENS_PATHS =
  /(path|join|resolve|dir|glob|read|open|file|walk|url|load)\w*!?\((?:[^()\n]|\([^()\n]*\))*$|[\w)\]] \/ $/i;
const IMPORTS = /(\b(from|import|require(_relative|_once)?|include(_once)?)\s*\(?\s*)$/;

export interface Mention {
  text: string;
  /** The 200 characters before it. */
  before: string;
}

/** The strings in a source, and the paths that neighbouring ones spell. */
export function mentionsIn(source: string): Mention[] {
  const code = source.replace(COMMENT_LINE, '');
  const mentions: Mention[] = [];
  let end = 0;
  for (const found of code.matchAll(LITERAL)) {
    const text = found[1] ?? found[2] ?? found[3] ?? found[4] ?? '';
    const last = mentions.at(-1);
    mentions.push({ text, before: code.slice(Math.max(found.index - 200, 0), found.index) });
    if (last && last.text.length < 200 && NEXT_STEP.test(code.slice(end, found.index))) {
      mentions.push({ text: `${last.text}/${text}`, before: last.before });
    }
    end = found.index + found[0].length;
  }
  return mentions;
}

export const isImport = ({ before }: Mention) => IMPORTS.test(before);

/** Where a string in `from` could point: a program may run from any folder above its source. */
function placesOf(from: string, text: string): string[] {
  const relative = text.replace(/^(\$?\{[^}]*\}|<rootDir>|[@~])\/|^#/, '');
  return foldersAbove(from).map((folder) => joined(folder, relative));
}

const moduleOf = (path: string) => withoutExtension(path).replace(/\/(index|__init__)$/, '');

function pythonModules(from: string, source: string): string[] {
  const statements = source.matchAll(/^[ \t]*(?:from\s+(\.*)([\w.]*)\s+)?import\s+(\([^)]*\)|.*)/gm);
  return [...statements].flatMap(([, dots = '', parent = '', names = '']) => {
    const roots = dots ? [joined(from, '../'.repeat(dots.length))] : [...foldersAbove(from), 'src'];
    const modules = [parent, ...names.split(',').map((name) => `${parent}.${/[\w.]+/.exec(name)?.[0]}`)];
    return roots.flatMap((root) => modules.map((one) => joined(root, one.replaceAll('.', '/'))));
  });
}

/** Whether the source at `from` imports `path`. */
export function imports(from: string, source: string, path: string): boolean {
  const language = languageOf(path);
  const module = language === 'go' ? folderOf(path) : moduleOf(path);
  if (language === 'python') {
    const isWanted = (one: string) => one === module || (path.endsWith('/__init__.py') && isUnder(one, module));
    return source.includes(nameOf(module)) && pythonModules(from, source).some(isWanted);
  }
  if (language === 'go') return module !== '' && source.includes(`/${module}"`);
  if (!source.includes(nameOf(module))) return false;
  if (language === 'shell') {
    const sourced = [...source.matchAll(/^\s*(?:\.|source)\s+(.*)/gm)].map(([, line = '']) =>
      line.replace(/["']|.*\$[^/]*\//g, ''),
    );
    return sourced.some((text) => placesOf(from, text.trim()).includes(path));
  }
  if (/\.(java|kt|scala|groovy|php|cs)$/.test(path)) {
    const steps = module.split('/').slice(-2);
    if (source.includes(steps.join('.')) || source.includes(steps.join('\\'))) return true;
  }
  const isWanted = (place: string) =>
    place === module || moduleOf(place) === module || place === withoutExtension(path);
  return mentionsIn(source).some((mention) => {
    const { text } = mention;
    if (!isImport(mention)) return text.startsWith('.') && joined(folderOf(from), text) === path;
    if (text.startsWith('.')) return isWanted(joined(folderOf(from), text));
    return (language !== 'script' || text.includes('/')) && placesOf(from, text).some(isWanted);
  });
}

/** Whether the source at `from` spells out the path of a data file. */
export function namesFile(from: string, source: string, path: string): boolean {
  if (!source.includes(withoutExtension(nameOf(path)))) return false;
  const isWanted = (mention: Mention) => (place: string) =>
    place === path || (isImport(mention) && `${place}.json` === path);
  return mentionsIn(source).some((mention) => placesOf(from, mention.text).some(isWanted(mention)));
}

/** Whether it names the file at all: by path, by bare name, by a pattern or by a folder. */
export function mayRead(
  from: string,
  source: string,
  path: string,
  folderIn: 'a path' | 'any string' = 'a path',
): boolean {
  const matches = ({ text }: Mention) =>
    /\*.*\.\w+$/.test(text) && globPattern(joined(folderOf(from), text)).test(path);
  if (source.includes(`*${path.slice(withoutExtension(path).length)}`) && mentionsIn(source).some(matches)) return true;
  const folders = foldersAbove(path).filter((folder) => folder !== '' && !isUnder(from, folder));
  if (![withoutExtension(path), ...folders].some((one) => source.includes(nameOf(one)))) return false;
  const opensFolder = ({ text, before }: Mention) =>
    (folderIn === 'any string' || text.includes('/') || OPENS_PATHS.test(before)) &&
    placesOf(from, text.replace(/(?<=.)\/[^/]*[*{%].*/, '')).some((place) => folders.includes(place));
  const isWhole = (mention: Mention, next?: Mention, after?: Mention) =>
    !(after?.text === `${mention.text}/${next?.text}` && /^[\w./-]+\.\w+$/.test(after.text));
  return (
    namesFile(from, source, path) ||
    mentionsIn(source).some(
      (mention, at, all) =>
        nameOf(mention.text) === nameOf(path) || (opensFolder(mention) && isWhole(mention, all[at + 1], all[at + 2])),
    )
  );
}
