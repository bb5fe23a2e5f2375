import type { Edits, Files } from './files.ts';

/** Edits after which the same commands spend time only on the tests in `keep`. Undefined if that cannot be arranged. */
export function narrowTo(_files: Files, _keep: string[], _commands: string[]): Edits | undefined {
  return undefined;
}
