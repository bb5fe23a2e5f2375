import type { Supervision } from '../system/process.ts';
import type { Confinement } from '../system/sandbox/confinement.ts';

export interface AgentCall extends Supervision {
  /** The file that holds the whole prompt. */
  prompt: string;
  protocol: string;
  documents: Record<string, string>;
  /** The project's instruction files, as the prompt gives them. */
  instructions?: string;
  /** The name of the artifact, such as "briefing", if the step writes one. */
  writes?: string;
  /** Whether changes to the workspace are kept. */
  edits: boolean;
  /** The file to write the artifact in. No part of this path, or of `scratch`, is a link. */
  out: string;
  /** The folder that holds `documents`. */
  inputs: string;
  workspace: string;
  /** An empty folder of this call's own, removed afterwards. A confined agent sees only the home in it. */
  scratch: string;
  /** A folder that all the user's lines share, for what agents keep between calls. */
  shared: string;
  env: Record<string, string>;
  /** Undefined under `sandbox: none`. */
  confinement?: Confinement;
  log: string;
  /** What is left of the budget, which binds only an agent that bills a key. */
  usdLeft: number;
  notice(text: string): void;
  /** Reports the call's totals so far. Call it early and often: a call that is cut short is charged the last report. */
  meter(totals: Metered): void;
  /** Whether the run is still within its caps, given all that has been metered. Ask before each request, if you can. */
  mayGoOn(): Promise<boolean>;
  /** Has `stop` called once the run has nothing left to do for now. */
  afterwards(stop: () => Promise<void>): void;
}

export interface Metered {
  /** True for a key, false for a subscription or a server that takes no key. */
  billed: boolean;
  /** Every prompt token, those read from or written to a cache included. */
  inputTokens?: number;
  cachedTokens?: number;
  cacheWriteTokens?: number;
  /** Reasoning included. */
  outputTokens?: number;
  /** Only a cost that the agent knows. Otherwise the tokens are priced for it. */
  usd?: number;
  /** The tokens were worked out from the size of the text, as the service gave no counts. */
  estimated?: boolean;
  /** The model that really answered, if the agent says. */
  model?: string;
}

/** Why an agent could not do its work, through no fault of that work. */
export type Trouble =
  /** Only the operator can mend it: a missing program, or a refused login or setting. */
  | { kind: 'setup'; message: string }
  /** The model is too weak or too small for this step. A later agent in the persona's list may not be. */
  | { kind: 'unfit'; message: string }
  /** The service is failing or cannot be reached. */
  | { kind: 'outage'; message: string }
  /** A rate limit or a quota. `resetAt` is in epoch milliseconds. */
  | { kind: 'limit'; message: string; resetAt?: number }
  /** It stopped, or did not start, because `usdLeft` ran out. */
  | { kind: 'budget' };

export interface AgentResult {
  /** How the agent ended, for when it left no artifact. */
  account: string;
  trouble?: Trouble;
}
