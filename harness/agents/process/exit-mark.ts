import { dirname, join } from 'node:path';

/** The file that appears beside the answer once an agent has exited 0, whether or not its engine is there to see it. */
export const exitMarkOf = (out: string): string => join(dirname(out), '.exited');

export const markingExit = (command: string[], out: string): [string, ...string[]] => [
  '/bin/sh',
  '-c',
  // With the trap it waits for an agent that has been told to stop, and leaves no mark of that.
  `trap 'exit 143' TERM; "$@" && : >"$0"`,
  exitMarkOf(out),
  ...command,
];
