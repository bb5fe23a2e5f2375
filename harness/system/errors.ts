export const EXIT = { done: 0, failed: 1, usage: 2, waiting: 3 } as const;

/** A failure whose message names the cause and the fix. Any other error is a crash. */
export class ExpectedError extends Error {
  readonly exitCode: number = EXIT.failed;
}

/** Bad usage or configuration. */
export class UsageError extends ExpectedError {
  override readonly exitCode = EXIT.usage;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const NO_ROOM = /No space left on device|Dis[ck] quota exceeded|\b(ENOSPC|EDQUOT|EFBIG)\b/i;

export class DiskFull extends ExpectedError {
  override readonly exitCode = EXIT.waiting;

  constructor(path?: string) {
    const fix =
      'Free some space (`dark-factory clean` may help), then try again, or `dark-factory resume` a run that it stopped. Nothing is lost.';
    super(`The disk${path ? ` that holds ${path}` : ''} is full. ${fix}`);
  }
}

/** Whether one of this process's own writes found no room. */
export const isDiskFull = (error: unknown): boolean =>
  error instanceof DiskFull || ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(codeOf(error) ?? '');

/** An expected error, or one from the system, explains itself. A crash needs its stack. */
export function describeError(error: unknown): string {
  const { syscall, path, stack } = error as NodeJS.ErrnoException;
  if (error instanceof ExpectedError) return error.message;
  if (isDiskFull(error)) return new DiskFull(path).message;
  return syscall ? messageOf(error) : `dark-factory failed unexpectedly:\n${stack ?? error}`;
}

export function exitCodeOf(error: unknown): number {
  if (error instanceof ExpectedError) return error.exitCode;
  return isDiskFull(error) ? EXIT.waiting : EXIT.failed;
}

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;
