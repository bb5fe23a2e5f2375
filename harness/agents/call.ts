import type { Supervision } from '../system/process.ts';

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
  /** The file to write the artifact in. */
  out: string;
  /** The folder that holds `documents`. */
  inputs: string;
  workspace: string;
  /** An empty folder of this call's own, removed afterwards. */
  scratch: string;
  /** A folder that all the user's lines share, for what agents keep between calls. */
  shared: string;
  env: Record<string, string>;
  log: string;
  /** What is left of the budget, which binds only an agent that bills a key. */
  usdLeft: number;
  notice(text: string): void;
  /** Reports the call's totals so far. Call it early and often: a call that is cut short is charged the last report. */
  meter(totals: Metered): void;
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
  /** The model that really answered, if the agent says. */
  model?: string;
}

/** Why an agent could not do its work, through no fault of that work. It costs no attempt. */
export type Trouble =
  /** Only the operator can mend it: a missing program, a refused login or setting, a model that gives no answer. */
  | { kind: 'setup'; message: string }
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
