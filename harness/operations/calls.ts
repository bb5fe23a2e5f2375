import type { AgentStamp, Entry, Usage } from '../workflow/events.ts';
import { apply, fold } from '../workflow/fold.ts';
import type { Frame } from '../workflow/state.ts';

/** One agent's turn at one attempt. */
export interface Call {
  run: string;
  task: string | null;
  step: string;
  attempt: number;
  agent: string;
  model: string | null;
  family: string;
  /** The step's outcome, "refused", a kind of trouble, or "unfinished". */
  result: string;
  /** Undefined if its review came from the cache. */
  usage?: Usage;
}

/** Every call in a ledger, in order. An answer by inbox is no call. */
export function callsIn(entries: Entry[]): Call[] {
  const state = fold(entries.slice(0, 1));
  const calls: Call[] = [];
  const open = new Map<string, Call>();

  function begin(id: string, { name, model, family }: AgentStamp, usage?: Usage): void {
    const { scope, step, attempt } = state.frames.get(id) as Frame;
    const place = { run: state.start.run, task: scope.item?.id ?? null, step, attempt: attempt?.number ?? 1 };
    const call = { ...place, agent: name, model: model ?? null, family, result: 'unfinished', usage };
    calls.push(call);
    open.set(id, call);
  }
  function update(id: string, changes: Partial<Call>): void {
    Object.assign(open.get(id) ?? {}, changes);
    if (changes.result) open.delete(id);
  }

  for (const entry of entries.slice(1)) {
    apply(state, entry);
    switch (entry.type) {
      case 'step.called':
        if (entry.product.agent && !entry.question) begin(entry.frame, entry.product.agent, {});
        else open.delete(entry.frame);
        break;
      case 'step.worked':
        if (entry.product.agent && entry.product.cache?.hit) begin(entry.frame, entry.product.agent);
        break;
      case 'step.metered':
      case 'step.spent': {
        const { frame, usage } = entry;
        update(frame, { usage, ...(usage.model && { model: usage.model }) });
        if (entry.type === 'step.spent' && entry.trouble) update(frame, { result: entry.trouble });
        break;
      }
      case 'step.refused':
        update(entry.frame, { result: 'refused' });
        break;
      case 'step.passed':
        update(entry.frame, { result: entry.receipt.outcome });
    }
  }
  return calls;
}
