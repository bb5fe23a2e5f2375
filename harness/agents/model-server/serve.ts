import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { operatorEnvironment } from '../../system/environment.ts';
import { makeFolder } from '../../system/files.ts';
import { type Ending, runProcess } from '../../system/process.ts';
import { slug } from '../../system/text.ts';
import type { AgentCall } from '../call.ts';
import type { Endpoint } from './endpoint.ts';
import { ModelFailure } from './failure.ts';

const POLL_MS = 100;
const ANSWER_TIMEOUT_MS = 5000;

export interface Host extends Pick<AgentCall, 'signal' | 'groups' | 'notice' | 'afterwards'> {
  lineFolder: string;
  logFolder: string;
}

interface Started {
  command: string;
  log: string;
  holders: number;
  stopper: AbortController;
  ended: Promise<unknown>;
  ending?: Pick<Ending, 'how' | 'output'>;
}

/** The servers that this process started, by origin. No other is ever stopped. */
const started = new Map<string, Started>();

/** Returns once the server is ready, having run `command` if nothing was listening. */
export async function ensureServing(command: string, endpoint: Endpoint, host: Host): Promise<void> {
  const { origin } = new URL(endpoint.url);
  const deadline = Date.now() + endpoint.idle_ms;
  let held: Started | undefined;
  for (;;) {
    const ending = held?.ending;
    const state = await stateOf(endpoint);
    host.signal.throwIfAborted();
    const running = started.get(origin);
    if (running?.stopper.signal.aborted) {
      await running.ended;
      continue;
    }
    if (!held && (running || state === 'absent')) held = hold(running ?? start(command, origin, host), command, host);
    if (state === 'ready') return;
    // If something listens all the same, another run won the port, and its server will do.
    if (ending && state === 'absent') {
      throw new ModelFailure(
        `its \`serve\` command ${ending.how} before the server was ready`,
        `Correct the command, which must stay in the foreground. Its output ended:\n${ending.output.slice(-1500)}`,
      );
    }
    if (Date.now() > deadline) {
      const fix = `Check that \`serve\` listens on the port in \`url\`, or raise \`idle\`.${held ? ` See ${held.log}.` : ''}`;
      throw new ModelFailure('it was not ready within `idle`', fix);
    }
    await sleep(POLL_MS);
  }
}

async function stateOf({ url }: Endpoint): Promise<'ready' | 'loading' | 'absent'> {
  try {
    const response = await fetch(`${url}/models`, { signal: AbortSignal.timeout(ANSWER_TIMEOUT_MS) });
    await response.body?.cancel();
    return response.status < 500 ? 'ready' : 'loading';
  } catch (error) {
    return (error as Error).name === 'TimeoutError' ? 'loading' : 'absent';
  }
}

function start(command: string, origin: string, { lineFolder, logFolder, groups, notice }: Host): Started {
  const log = join(makeFolder(logFolder), `serve-${slug(origin)}.log`);
  notice(`Starting the model server at ${origin}. Its log is ${log}.`);
  const stopper = new AbortController();
  // The command is the operator's own, and needs their home for its weights and their variables for its GPU.
  const env = { ...operatorEnvironment(), DF_LINE: lineFolder };
  const request = { cwd: lineFolder, env, log, groups, signal: stopper.signal };
  const ended = runProcess({ ...request, command: ['bash', '--norc', '-c', command] })
    .catch((error) => ({ how: 'was stopped', output: String(error) }))
    .then((ending) => {
      server.ending = ending;
      started.delete(origin);
    });
  const server: Started = { command, log, holders: 0, stopper, ended };
  started.set(origin, server);
  return server;
}

function hold(server: Started, command: string, { afterwards }: Host): Started {
  if (server.command !== command) {
    throw new ModelFailure("another agent's `serve` command is running there", 'Give each server a port of its own.');
  }
  server.holders++;
  afterwards(async () => {
    if (--server.holders > 0) return;
    server.stopper.abort();
    await server.ended;
  });
  return server;
}
