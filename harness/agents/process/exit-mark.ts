import { dirname, join } from 'node:path';

/** The file that appears beside the answer once an agent has exited 0, whether or not its engine is there to see it. */
export const exitMarkOf = (out: string): string => join(dirname(out), '.exited');

export const markingExit = (command: string[], out: string): [string, ...string[]] => [
  '/bin/sh',
  '-c',
  '"$@" && : >"$0"',
  exitMarkOf(out),
  ...command,
];
