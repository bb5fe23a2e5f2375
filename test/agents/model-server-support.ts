import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { callModelServer } from '../../harness/agents/model-server/call.ts';
import { makeFolder } from '../skeptic/support.ts';
import { scratch } from '../system/support.ts';

export const agentAt = ({ url }, settings = {}) => ({ use: 'openai-compatible', url, env: [], ...settings });

/** Calls the driver as the engine does: by default, for a builder's briefing. */
export async function callDriver(agent, changes = {}) {
  const folder = scratch();
  const seen = { notices: [], meters: [], stops: [] };
  const stop = () => Promise.all(seen.stops.splice(0).map((one) => one()));
  onTestFinished(stop);
  const call = {
    ...{ writes: 'briefing', edits: true, protocol: 'Build.', documents: {}, usdLeft: 5 },
    ...{ prompt: join(folder, 'prompt'), out: join(folder, 'out'), log: join(folder, 'log') },
    ...{ scratch: folder, shared: folder, inputs: folder, workspace: changes.workspace ?? makeFolder({}) },
    env: { PATH: process.env.PATH, HOME: folder, DF_LINE: folder },
    signal: new AbortController().signal,
    notice: (text) => seen.notices.push(text),
    meter: (totals) => seen.meters.push(totals),
    mayGoOn: async () => true,
    afterwards: (one) => seen.stops.push(one),
    ...changes,
  };
  writeFileSync(call.prompt, `Add a greeting.\n\n# Your answer\n\nWrite it to the file ${call.out}.\n`);
  const result = await callModelServer(agent, call);
  return { ...result, ...seen, stop, call, answer: existsSync(call.out) ? readFileSync(call.out, 'utf8') : undefined };
}
