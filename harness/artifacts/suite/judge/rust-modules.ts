import { isCfgTest, type RustItem, rustItems } from '../rust-lexing.ts';
import { nameOf } from '../tree.ts';
import { folderOf, joined } from './paths.ts';

type Read = (path: string) => string;

function declarationOf(path: string, read: Read): { parent: string; item: RustItem } | undefined {
  const module = path.replace(/(\/mod)?\.rs$/, '');
  const folder = folderOf(module);
  const parents = [`${folder}.rs`, ...['mod.rs', 'lib.rs', 'main.rs'].map((name) => joined(folder, name))];
  const declares = ({ keyword, name, body, attributes }: RustItem) =>
    keyword === 'mod' && !body && (name === nameOf(module) || attributes.includes(`path="${nameOf(path)}"`));
  for (const parent of parents.filter((one) => one !== path && read(one).includes(nameOf(module)))) {
    const item = rustItems(read(parent)).find(declares);
    if (item) return { parent, item };
  }
  return undefined;
}

/** Whether the file is compiled for tests alone. Undefined if no module declares it. */
export function isRustTestModule(path: string, read: Read): boolean | undefined {
  if (/^#!\[cfg\(test\)\]/m.test(read(path))) return true;
  const declaration = /(^|\/)(lib|main)\.rs$/.test(path) ? undefined : declarationOf(path, read);
  return declaration && (isCfgTest(declaration.item) || isRustTestModule(declaration.parent, read) === true);
}
