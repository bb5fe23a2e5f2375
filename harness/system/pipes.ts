import { spawnSync } from 'node:child_process';

/** Git would wait for ever on a named pipe called .gitignore or .gitattributes. It never looks in the `kept` paths. */
export function removePipes(folder: string, kept: string[]): void {
  const asPattern = (path: string) => `./${path.replace(/\/$/, '').replace(/[\\*?[]/g, '\\$&')}`;
  const skipped = kept.slice(0, 100).flatMap((path) => ['-path', asPattern(path), '-prune', '-o']);
  const search = ['.', ...skipped, '-type', 'p', '-exec', 'rm', '-f', '{}', '+'];
  const sweep = () => spawnSync('find', search, { cwd: folder, stdio: 'ignore' }).status;
  if (!sweep()) return;
  spawnSync('chmod', ['-R', 'u+rwX', folder], { stdio: 'ignore' });
  sweep();
}
