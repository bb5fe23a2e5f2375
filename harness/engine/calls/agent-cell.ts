import { dirname } from 'node:path';
import type { Agent } from '../../agents/agent.ts';
import { inRealHome } from '../../agents/home/real-home.ts';
import type { Confinable } from '../../agents/readiness.ts';
import { isWithin } from '../../system/sandbox/paths.ts';
import type { Site } from '../line/site.ts';
import { type Cell, cellFor } from '../sandbox/policy.ts';
import { loginFiles, settingsFiles } from '../sandbox/toolchains.ts';

type Place = Pick<Site, 'line' | 'config' | 'repository'>;

/** What one call may touch, in a run or in a trial. Its private home is added where that is made. */
export function agentCell(site: Place, { workspace, out, inputs }: Confinable, agent: Agent): Cell {
  return cellFor(withOwnLogins(site, ('login' in agent && agent.login) || []), {
    kind: 'agent',
    home: dirname(workspace),
    readable: [inputs],
    writable: [workspace, dirname(out)],
    lines: 'run' in agent ? [agent.run] : ('args' in agent && agent.args) || [],
  });
}

/** The copies in its home are not always enough: toolchains are pointed past them, and a CLI may live beside its login. */
function withOwnLogins({ line, config, repository }: Place, logins: string[]): Place {
  const { sandbox } = config;
  if (sandbox === 'none') return { line, config, repository };
  const own = logins.map(inRealHome);
  const registries = [...settingsFiles(repository.root), ...loginFiles()]
    .map(({ real }) => real)
    .filter((real) => own.some((login) => isWithin(real, login)));
  const readable = [...sandbox.readable, ...own, ...registries];
  return { line, repository, config: { ...config, sandbox: { ...sandbox, readable } } };
}
