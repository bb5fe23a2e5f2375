import { dirname } from 'node:path';
import type { Agent } from '../../agents/agent.ts';
import { inRealHome, isWithin } from '../../agents/home/real-home.ts';
import type { Confinable } from '../../agents/readiness.ts';
import type { Site } from '../line/site.ts';
import { type Cell, cellFor } from '../sandbox/policy.ts';
import { loginFiles, settingsFiles } from '../sandbox/toolchains.ts';

type Place = Pick<Site, 'line' | 'config' | 'repository'>;

/** What one call may touch, in a run or in a trial. Its private home is added where that is made. */
export function agentCell(site: Place, { workspace, out, inputs }: Confinable, agent: Agent): Cell {
  return cellFor(withRegistryLogins(site, ('login' in agent && agent.login) || []), {
    kind: 'agent',
    home: dirname(workspace),
    readable: [inputs],
    writable: [workspace, dirname(out)],
    lines: 'run' in agent ? [agent.run] : ('args' in agent && agent.args) || [],
  });
}

/** A confined toolchain is pointed past the private home, so a copy of .npmrc there would never be read. */
function withRegistryLogins({ line, config, repository }: Place, logins: string[]): Place {
  const { sandbox } = config;
  if (sandbox === 'none') return { line, config, repository };
  const given = [...settingsFiles(repository.root), ...loginFiles()]
    .map(({ real }) => real)
    .filter((real) => logins.some((login) => isWithin(real, inRealHome(login))));
  return {
    line,
    repository,
    config: { ...config, sandbox: { ...sandbox, readable: [...sandbox.readable, ...given] } },
  };
}
