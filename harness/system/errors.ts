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

/** An expected error, or one from the system such as a full disk, explains itself. A crash needs its stack. */
export const describeError = (error: unknown): string =>
  error instanceof ExpectedError || (error as NodeJS.ErrnoException).syscall
    ? messageOf(error)
    : `dark-factory failed unexpectedly:\n${(error as Error).stack ?? error}`;

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;
