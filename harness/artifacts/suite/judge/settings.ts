import { nameOf } from '../tree.ts';
import { isInProductFolder, languageOf, looksLikeCheck } from './conventions.ts';
import { imports } from './mentions.ts';
import { folderOf, joined, withoutExtension } from './paths.ts';

/** A key or option whose value a test tool loads as part of itself. A bundler's `entry` is none. */
const LOADS =
  /setup|teardown|^-*(require|import|r|p)$|reporter|environment|extends|preset|plugins|transform|resolver|runner|serializer|sequencer|processor|loader|config(location|file)?$|suite|suppress|filterfile|ruleset|^projects$/i;
const KEY = /([\w-]+)["']?\s*[:=]|<([\w-]+)>|(?:^|[\s"'])(--?[a-z][\w-]*)/g;
const VALUE = /(?:<rootDir>\/|\$\{[\w.]+\}\/)?[\p{L}\d_./@-]+/gu;

/** Whether the settings at `from` have a tool load `path`. */
export function settingsLoad(from: string, text: string, path: string): boolean {
  const module = withoutExtension(path);
  if (!text.includes(nameOf(module))) return false;
  const isOwn = !isInProductFolder(path) || looksLikeCheck(path);
  if (isOwn && /\.[cm]?[jt]s$/.test(from) && imports(from, text, path)) return true;

  return [...text.matchAll(VALUE)].some(({ 0: value, index }) => {
    const relative = value.replace(/^(<rootDir>|\$\{.*\})\//, '');
    const place = joined(
      folderOf(from),
      path.endsWith('.py') ? relative.replace(/\.py$/, '').replaceAll('.', '/') : relative,
    );
    const isModule = place === module && (path.endsWith('.py') || (languageOf(path) && value.includes('/')));
    if (place !== path && !isModule) return false;
    const key = [...text.slice(Math.max(index - 300, 0), index).matchAll(KEY)].at(-1);
    const name = key?.[1] ?? key?.[2] ?? key?.[3] ?? '';
    // To a bundler, `file` is what it writes.
    return LOADS.test(name) || (/^-*file$/.test(name) && /mocha|\.xml$/.test(from));
  });
}
