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

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;
