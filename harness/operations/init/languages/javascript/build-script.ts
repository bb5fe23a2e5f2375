import type { RepoFiles } from '../../repo-files.ts';
import type { Manifest } from './manifest.ts';

export const TEST_FILE = /(^|\/)(tests?|__tests__|spec)\/.*\.[cm]?[jt]sx?$|(^|[/.])(test|spec)\.[cm]?[jt]sx?$/;
const BUILDS = /\b(build|compile|tsc|tshy|tsup|tsdown|unbuild|rollup|babel|webpack|esbuild|node-gyp)\b/;

/** The script to run before the tests, if they load built files: what an install built goes stale. */
export function findBuildScript(files: RepoFiles, manifest: Manifest): string | undefined {
  const { scripts } = manifest;
  const onInstall = ['prepare', 'postinstall', 'install'].find((name) => BUILDS.test(scripts[name] ?? ''));
  if (onInstall) return onInstall;
  return scripts.build && testsLoadBuiltFiles(files, manifest) ? 'build' : undefined;
}

function testsLoadBuiltFiles(files: RepoFiles, { name, main, exports }: Manifest): boolean {
  const folder = /"(?:\.\/)?([\w-]+)\//.exec(JSON.stringify([main, exports]))?.[1];
  if (!folder || files.paths.some((path) => path.startsWith(`${folder}/`))) return false;
  const isBuilt = (specifier = '') =>
    specifier === name || /^\.\.?(\/\.\.)*\/?$/.test(specifier) || `${specifier}/`.includes(`./${folder}/`);
  return files
    .matching(TEST_FILE)
    .some((path) =>
      [...files.read(path).matchAll(/(?:from |require\(|import\()['"](.+?)['"]/g)].some((m) => isBuilt(m[1])),
    );
}
