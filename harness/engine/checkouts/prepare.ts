import { readdirSync, statSync } from 'node:fs';
import type { Checkout } from '../../system/checkout.ts';
import type { Ending } from '../../system/process.ts';
import { fromTop } from '../../system/repository.ts';
import { sha256 } from '../../system/text.ts';
import { copySource, type Site } from '../line/site.ts';
import { dropCaches, keepDownloads } from '../sandbox/cache-layers.ts';
import { keepLineSecrets } from '../secrets/of-line.ts';
import { copyIn } from './copy-in.ts';
import { runProjectCommand } from './project-command.ts';

/** Makes `checkout` a clean copy of `commit` with `copy` and `setup` applied. Returns how `setup` ended, if it failed. */
export async function prepare(site: Site, checkout: Checkout, commit: string): Promise<Ending | undefined> {
  keepLineSecrets(site);
  const { repository } = site;
  const { setup, sandbox } = site.config;
  const copy = site.config.copy.map((path) => fromTop(repository, path));
  const inputs = setup && (await (await import('./setup-inputs.ts')).setupInputs(site, commit));
  const sources = site.config.copy.map((path) => copySource(repository, path));
  // A confined `setup` downloads to other caches than an unconfined one.
  const key = sha256(
    JSON.stringify([setup, inputs, sources.map(namesWithin), sandbox === 'none']) + (repository.project ?? ''),
  );
  const isWarm = checkout.notes.setup === key;
  if (!isWarm) checkout.note({ kept: [], setup: undefined });
  await checkout.reset(commit);
  for (const [index, source] of sources.entries()) copyIn(source, checkout.folder, copy[index] as string);
  dropCaches(site, checkout, !isWarm);

  const runsSetup = setup && !isWarm;
  if (runsSetup) site.notice('running setup in a fresh checkout');
  const ending = runsSetup
    ? await runProjectCommand(site, checkout, { line: setup, log: site.logFor('setup'), isSetup: true })
    : undefined;
  const failed = ending && ending.exitCode !== 0 ? ending : undefined;
  if (runsSetup && !failed) await keepDownloads(site, checkout, commit);
  const wasAddedTo = runsSetup || copy.length > 0;
  if (!isWarm)
    checkout.note({ kept: wasAddedTo ? await checkout.untracked(copy) : [], setup: failed ? undefined : key });
  // Tracked files are the commit's, whatever was copied over them or rewritten by setup.
  if (wasAddedTo) await checkout.reset(commit);
  return failed;
}

const namesWithin = (path: string) => [
  path,
  ...(statSync(path).isDirectory() ? readdirSync(path, { recursive: true }) : []),
];
