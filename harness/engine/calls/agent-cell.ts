import { dirname } from 'node:path';
import type { Agent } from '../../agents/agent.ts';
import type { Confinable } from '../../agents/readiness.ts';
import { type Cell, cellFor } from '../sandbox/policy.ts';

/** What one call may touch, in a run or in a trial. Its private home is added where that is made. */
export function agentCell(
  site: Parameters<typeof cellFor>[0],
  { workspace, out, inputs }: Confinable,
  agent: Agent,
): Cell {
  return cellFor(site, {
    kind: 'agent',
    home: dirname(workspace),
    readable: [inputs],
    writable: [workspace, dirname(out)],
    lines: 'run' in agent ? [agent.run] : ('args' in agent && agent.args) || [],
  });
}
