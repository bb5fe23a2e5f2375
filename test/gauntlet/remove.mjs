import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';

/** Go's module cache, for one, is read-only. */
export function remove(path) {
  spawnSync('chmod', ['-R', 'u+w', path]);
  rmSync(path, { recursive: true, force: true, maxRetries: 3 });
}
