import type { PresetAgent } from '../agent.ts';
import type { AgentCall, Metered } from '../call.ts';
import type { KeyCommand } from '../home/key-command.ts';
import type { Failure } from '../trouble/classify.ts';

export const LOOKS_LIKE_A_KEY = /API_?KEY$|_AUTH_TOKEN$/;

export type Tokens = Pick<Metered, 'inputTokens' | 'cachedTokens' | 'cacheWriteTokens' | 'outputTokens' | 'usd'>;

/** What one line of a CLI's output says. */
export interface Reading {
  /** The usage of one request. A later reading replaces it, and one with no `id` belongs to the latest request. */
  request?: Tokens & { id?: string };
  /** The usage of the whole call. */
  totals?: Tokens;
  model?: string;
  /** The model is answering. */
  working?: boolean;
  said?: string;
  /** A failure that the CLI means to try again. */
  retry?: Failure;
  failure?: Failure;
  /** When a limit that has been reached resets. */
  resetAt?: number;
  outOfBudget?: boolean;
  /** Something that the operator should know. */
  notice?: string;
  /** "likely" is for a CLI with no closing event. */
  ended?: 'surely' | 'likely';
}

/** An agent's settings, and the environment that it is given. */
export interface Settings extends Pick<PresetAgent, 'model' | 'effort' | 'url' | 'price'> {
  env: Record<string, string>;
  /** The variables that line.yaml names for this agent alone. */
  named: string[];
  /** The variable in `env` that holds one of the preset's `keys`. */
  key?: string;
  /** Whether a `run` line starts the CLI, so that its retries are not seen and it must cut them short itself. */
  unwatched: boolean;
}

export interface Places extends Pick<AgentCall, 'workspace' | 'out' | 'inputs'> {
  home: string;
  /** Whether the engine's sandbox is on. A CLI's own must then be off, as sandboxes do not always nest. */
  isConfined: boolean;
}

/** A coding agent's CLI, described for the one process driver. */
export interface Preset<Event = never> {
  title: string;
  program: string;
  /** Its npm package. */
  install: string;
  /** The programs and packages by which a `run` line starts this CLI or its ACP adapter. */
  names: string[];

  /** Files under the home. They are left out when a key is given. */
  logins: string[];
  howToLogIn: string;
  /** Variables that make it bill a key, the usual one first. They are passed only when line.yaml names them. */
  keys: string[];
  /** Taken from the shell along with a key, since a gateway's key must never go to the default host. */
  withKey: string[];
  /** Taken from the shell when there is no key. */
  withLogin: string[];
  /** Where it finds a key to bill when none of `keys` is given, if it does. */
  otherKey(settings: Settings): string | undefined;
  /** Whether its login is a subscription, for a CLI that has other ways to pay without a key. */
  subscribes?(settings: Settings): boolean;

  /** What it needs in its environment and its home. Of the user's own settings, only those for model and provider. */
  furnish(
    settings: Settings,
    places: Places,
  ): {
    env?: Record<string, string | undefined>;
    files: Record<string, string | undefined>;
    /** What it must read among the user's own files, in folders that a sandbox hides. */
    readable?: string[];
    keyCommand?: KeyCommand;
  };
  /** A `run` line that starts it, with its own sandbox off, for when the engine's is on. */
  withoutOwnSandbox?(line: string): string;
  /** The words before any flag. */
  subcommand: string[];
  /** The flags that it must take, and their values. `true` is a flag alone, and an undefined one is left out. */
  flags(
    settings: Settings,
    call: Omit<Places, 'isConfined'> & { usdLeft?: number },
  ): Record<string, string | string[] | true | undefined>;

  read(event: Event): Reading | undefined;
  /** For a line that is not JSON. */
  readText?(line: string): Reading | undefined;
  /** For a CLI that prints its usage only at the end: the folder under its home where it logs each request at once. */
  journal?: { folder: string; read(entry: Event, file: string): Reading | undefined };
  /** The efforts that the model takes, or undefined if that is not known. `ask` runs the CLI. */
  efforts(
    settings: Settings,
    ask: (args: string[]) => Promise<string>,
  ): Promise<string[] | undefined> | string[] | undefined;
}
