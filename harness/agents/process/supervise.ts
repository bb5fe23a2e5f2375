import { writeFileSync } from 'node:fs';
import { type Ending, outputIn, type ProcessRequest, runProcess } from '../../system/process.ts';
import type { AgentCall } from '../call.ts';
import type { Common } from '../settings.ts';
import { markingExit } from './exit-mark.ts';
import { Pulse } from './pulse.ts';

const POLL_MS = 200;
const DEFAULT_IDLE_MS = 20 * 60_000;

export interface Launch extends Pick<ProcessRequest, 'command' | 'env' | 'input' | 'serve'> {
  /** Takes in what the agent has reported. It is called often, and once more however the process ends. */
  gather?(): void;
  /** Why the process should be stopped now, if it should: "it did not exit after its result". */
  whyStop(pulse: Pulse): string | undefined;
}

/** The one driver of every agent that is a process. Nothing that the agent started outlives it. */
export async function superviseAgent(agent: Common, call: AgentCall, launch: Launch): Promise<Ending> {
  const { idle = DEFAULT_IDLE_MS } = agent;
  const { gather, whyStop, ...request } = launch;
  const { log, groups, confinement, workspace: cwd } = call;
  const stop = new AbortController();
  const pulse = new Pulse(call);
  const stalled = () =>
    pulse.stillFor(idle) ? `it showed no sign of life for its \`idle\` time, ${idle / 1000} s` : undefined;
  let why: string | undefined;
  writeFileSync(log, '');
  const timer = setInterval(() => {
    try {
      pulse.take();
      gather?.();
      why ??= whyStop(pulse) ?? stalled();
      if (why) stop.abort();
    } catch (error) {
      stop.abort(error);
    }
  }, POLL_MS);
  try {
    const signal = AbortSignal.any([call.signal, stop.signal]);
    const command = request.serve ? request.command : markingExit(request.command, call.out);
    return await runProcess({ ...request, command, cwd, log, groups, signal, confinement, wholeTree: true });
  } catch (error) {
    if (!why || error !== stop.signal.reason) throw error;
    return { how: `was stopped, as ${why}`, output: outputIn(log), stopped: true };
  } finally {
    clearInterval(timer);
    gather?.();
  }
}

/** The shell's codes for a program that is missing or cannot be run. */
export const couldNotRun = ({ exitCode, stopped, how }: Ending): boolean =>
  !stopped && (exitCode === 126 || exitCode === 127 || how.startsWith('could not start'));

export const accountOf = (who: string, how: string, words: string): string =>
  `${who} ${how}.${words && ` Its output ended:\n${words.slice(-1500)}`}`;
