import type { Files } from '../../files.ts';
import { folderOf, joinPath, nameOf, type Tree } from '../../tree.ts';
import type { Loads } from '../dialect.ts';

const SPECIFIER =
  /(?:\bfrom|\bimport|\b(?:import|require|require\.resolve|requireActual|importActual|mock|doMock)\s*\()\s*['"`]([^'"`\n]+)['"`]/g;
const UNSEEN =
  /\b(?:import|require)\s*\((?!\s*['"][^'"\n]*['"]\s*[,)])|import\.meta\.glob|require\.context|\bnew Worker\(/;
/** With these, a file can run any other. */
const REACHING =
  /^(node:)?(child_process|worker_threads|cluster|vm)$|^(execa|zx|cross-spawn|tinyexec|shelljs|proxyquire|rewire|esmock)$/;
const BUILT_IN =
  /^(node|bun):|^(assert|buffer|crypto|dns|events|fs|http|http2|https|module|net|os|path|perf_hooks|process|querystring|readline|stream|string_decoder|timers|tls|tty|url|util|zlib)(\/|$)/;
const EXTENSIONS = ['', '.js', '.ts', '.jsx', '.tsx', '.mjs', '.cjs', '.mts', '.cts', '.json'];

/** The packages that a manifest takes from a registry, and with a `!`, its own name. */
function packagesOf(path: string, files: Files): string[] {
  if (nameOf(path) !== 'package.json') return [];
  try {
    const { name, dependencies, devDependencies, peerDependencies } = JSON.parse(files.read(path).trim());
    const all = Object.entries({ ...dependencies, ...devDependencies, ...peerDependencies });
    return [`!${name}`, ...all.filter(([, range]) => !/^(file|link|workspace):/.test(`${range}`)).map(([key]) => key)];
  } catch {
    return [];
  }
}

export function javaScriptLoads(path: string, text: string, tree: Tree): Loads {
  const paths: string[] = [];
  let isOpen = UNSEEN.test(text);
  for (const [, specifier = ''] of text.matchAll(SPECIFIER)) {
    if (specifier.startsWith('.')) {
      const target = joinPath(folderOf(path), specifier.replace(/\?.*/, ''));
      const found = [target, target.replace(/\.[cm]?jsx?$/, ''), joinPath(target, 'index')]
        .flatMap((stem) => EXTENSIONS.map((extension) => stem + extension))
        .filter((each) => tree.files.has(each));
      paths.push(...found);
      isOpen ||= found.length === 0 || tree.files.has(joinPath(target, 'package.json'));
    } else {
      const [name = ''] = /^(@[^/]*\/)?[^/]*/.exec(specifier) ?? [];
      const isForeign = tree.find(packagesOf, name).length > 0 && tree.find(packagesOf, `!${name}`).length === 0;
      isOpen ||= REACHING.test(specifier) || !(isForeign || BUILT_IN.test(specifier) || name === '@jest/globals');
    }
  }
  return { paths, isOpen };
}
