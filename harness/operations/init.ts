import { existsSync, realpathSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import * as z from 'zod';
import { goalInboxOf, inboxOf } from '../agents/inbox.ts';
import { emptySubmodules } from '../engine/line/fitness.ts';
import { DEFAULT_LINE, LINE_FILE } from '../engine/line/folders.ts';
import { sandboxFault } from '../engine/sandbox/require.ts';
import { messageOf, UsageError } from '../system/errors.ts';
import { makeFolder, makeIgnoredFolder, writeWhole } from '../system/files.ts';
import { findRevision, openRepository } from '../system/repository.ts';
import check from './check.ts';
import { findAgents, findModelServers, type ModelServer } from './init/agents.ts';
import { castPersonas } from './init/casting.ts';
import { lineText } from './init/line-text.ts';
import { detectProject, type Project, projectFolder } from './init/project.ts';
import { flag, inLine, type Operator, operation, optionalText } from './operation.ts';

const shape = {
  ...inLine,
  verify: optionalText,
  setup: optionalText,
  force: flag,
  yes: flag,
  localModel: z.boolean().default(true),
};

export default operation(shape, async (input, surface) => {
  const operator = input.yes ? undefined : surface.operator;
  const repository = await openRepository(surface.cwd);
  const { root } = repository;
  const hasTests = (folder: string) => Boolean(input.verify ?? detectProject(folder, root));
  const home = projectFolder(realpathSync.native(surface.cwd), root, hasTests);
  const folder = input.line ? resolve(surface.cwd, input.line) : join(home, DEFAULT_LINE);
  const path = join(folder, LINE_FILE);
  if (existsSync(path) && !input.force)
    throw new UsageError(`${path} already exists. Edit it, or add --force to write it afresh.`);
  const head = await findRevision(repository, 'HEAD');
  if (!head) {
    throw new UsageError('The repository has no commits yet. Work starts from committed files, so commit first.');
  }

  const project = await projectOf(detectProject(home, root), input, operator);
  if (
    !input.setup &&
    existsSync(join(home, '.gitmodules')) &&
    (await emptySubmodules(repository, head.commit)).length > 0
  )
    project.setup = ['git submodule update --init --recursive', project.setup].filter(Boolean).join(' && ');
  const agents = findAgents();
  const server = input.localModel ? await offerServer(operator) : undefined;
  const repo = relative(realpathSync(makeFolder(folder)), home) || '.';
  writeWhole(path, lineText({ project, agents, server, repo: repo === '..' ? undefined : repo }));
  const inboxes = ['crucible', 'auditor'].flatMap((persona) => Object.values(inboxOf(folder, persona)));
  for (const inbox of [goalInboxOf(folder), ...inboxes]) makeIgnoredFolder(inbox);
  surface.notice(`Wrote ${path}.`);

  const written = { path, ...project, personas: castPersonas(agents, server), server: server ?? null };
  const tried = await check.perform({ line: folder }, surface).catch(async (error) => {
    if (await sandboxFault()) return messageOf(error);
    throw error;
  });
  if (typeof tried === 'string') return { ok: false, ...written, check: null, error: tried };
  // Failing tests are ordinary work for a run. Commands that got no test to run are a faulty set-up.
  const ok = tried.ok || tried.tests.failed > 0;
  return { ok, ...written, check: tried, error: undefined };
});

async function projectOf(
  found: Project | undefined,
  given: { verify?: string; setup?: string },
  operator?: Operator,
): Promise<Project> {
  const verify = given.verify ?? (found ? undefined : await operator?.type("Which command runs this project's tests?"));
  const setup = given.setup ?? found?.setup;
  if (verify) return { language: found?.language ?? 'software', setup, verify: [verify], notes: [] };
  if (found) return { ...found, setup };
  throw new UsageError(
    'No test command was found among the committed files. Name it: dark-factory init --verify "COMMAND"',
  );
}

async function offerServer(operator?: Operator): Promise<ModelServer | undefined> {
  for (const server of findModelServers()) {
    if (!operator || (await operator.confirm(`${server.name} is installed. Use its model as the Skeptic?`)))
      return server;
  }
  return undefined;
}
