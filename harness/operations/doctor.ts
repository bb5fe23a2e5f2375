import type { Agent } from '../agents/agent.ts';
import { familyOf, isKin } from '../agents/family.ts';
import { recoverLeftHomes } from '../agents/home/left-homes.ts';
import { type Examination, probeAgent } from '../agents/probe.ts';
import { formatOf } from '../artifacts/formats.ts';
import { Bundle } from '../engine/line/bundle.ts';
import { castOf } from '../engine/line/cast.ts';
import { readSources } from '../engine/line/files.ts';
import { requireFit } from '../engine/line/fitness.ts';
import { findLine } from '../engine/line/folders.ts';
import { repositoryOf } from '../engine/line/site.ts';
import { ExpectedError } from '../system/errors.ts';
import { git } from '../system/git.ts';
import { findOnPath } from '../system/path.ts';
import { projectIn } from '../system/repository.ts';
import { stepsWithin } from '../workflow/flow.ts';
import { castingProblems, surroundingsOf } from './casting.ts';
import { examineSandbox } from './doctor-sandbox.ts';
import { missingGuarantees } from './guarantees.ts';
import lint from './lint.ts';
import { flag, inLine, operation, optionalText, type Surface } from './operation.ts';
import { baseOf, DEFAULT_WORKFLOW } from './start/plan.ts';

interface Finding {
  name: string;
  status: 'ok' | 'note' | 'fail';
  detail: string;
}

const finding = (name: string, ok: boolean, detail: string, otherwise: Finding['status'] = 'fail'): Finding => ({
  name,
  status: ok ? 'ok' : otherwise,
  detail,
});

export default operation({ ...inLine, workflow: optionalText, offline: flag }, async (input, surface) => {
  const checks: Finding[] = [];
  try {
    for await (const one of examine(input, surface)) checks.push(one);
  } catch (error) {
    if (!(error instanceof ExpectedError)) throw error;
    checks.push(finding('line', false, error.message));
  }
  return { ok: checks.every(({ status }) => status !== 'fail'), checks };
});

async function* examine(
  input: { line?: string; workflow?: string; offline: boolean },
  surface: Surface,
): AsyncGenerator<Finding> {
  const version = await git(surface.cwd, ['--version']);
  const [major = 0, minor = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  const isRecent = major > 2 || minor >= 38;
  yield finding('git', isRecent, isRecent ? version : `${version} is too old. Install 2.38 or later.`);
  const missing = ['bash', 'awk', 'tsort'].filter((program) => !findOnPath(program));
  yield finding(
    'shell',
    missing.length === 0,
    missing.length > 0 ? `Gates need ${missing.join(', ')} on PATH.` : 'bash, awk and tsort',
  );

  const line = findLine(surface.cwd, input.line);
  recoverLeftHomes({ shared: line.agents, notice: surface.notice });
  const { ok, problems } = await lint.perform(input, surface);
  yield finding('line', ok, ok ? line.folder : problems.map(({ text }) => text).join('\n'));
  if (!ok) return;

  const bundle = new Bundle(readSources(line.folder), input.workflow ?? DEFAULT_WORKFLOW);
  const { config } = bundle;
  const repository = await repositoryOf(line, config);
  const { branch, commit } = await baseOf(repository, config.base);
  const start = { root: projectIn(repository), commit };
  const remarks = await requireFit(repository, commit, config);
  yield finding('repository', true, `${start.root}, on ${branch}`);
  for (const remark of remarks) yield finding('repository', false, remark, 'note');
  const uncast = await castingProblems(line, bundle, start);
  yield finding(
    'personas',
    uncast.length === 0,
    uncast.join('\n') || `an agent for each persona of ${bundle.flow.name}`,
  );
  const { signal, notice } = surface;
  yield* await examineAgents(bundle, {
    ...surroundingsOf(line, config, start),
    offline: input.offline,
    signal,
    notice,
  });
  yield* sharedFamilies(bundle);
  const unset = config.env.filter((name) => !process.env[name]);
  if (unset.length > 0) yield finding('env', false, `named in line.yaml, but not set: ${unset.join(', ')}`, 'note');
  const missed = await missingGuarantees(config, repository, commit);
  for (const detail of missed) yield finding('tests', false, detail, 'note');
  if (missed.length === 0) yield finding('tests', true, 'verify writes a report; `dark-factory check` tries it');
  for (const remark of await examineSandbox({ line, config })) yield { name: 'sandbox', ...remark };
  yield finding('state', true, line.runs);
}

async function examineAgents({ config }: Bundle, examination: Examination): Promise<Finding[]> {
  const cast = new Set(Object.keys(config.personas).flatMap((persona) => castOf(config, persona)));
  const findings: Finding[] = [];
  // In turn, as two agents may share a login that the first one refreshes.
  for (const [name, agent] of Object.entries(config.agents).filter(([name]) => cast.has(name))) {
    const { ok, detail, notes } = await probeAgent(agent, examination);
    findings.push(
      finding(`agent ${name}`, ok, detail),
      ...notes.map((note) => finding(`agent ${name}`, false, note, 'note')),
    );
  }
  return findings;
}

function sharedFamilies({ flow, config }: Bundle): Finding[] {
  const steps = stepsWithin(flow);
  const playing = (some: typeof steps) =>
    [...new Set(some.flatMap(({ persona }) => persona ?? []))].flatMap((persona) =>
      castOf(config, persona).map((name) => {
        const agent = config.agents[name] as Agent;
        return { persona, name, use: agent.use, family: familyOf(agent) };
      }),
    );
  const builders = playing(steps.filter(({ edits }) => edits.length > 0));
  const reviewers = playing(
    steps.filter(({ edits, writes }) => edits.length === 0 && formatOf(writes ?? '').kind === 'review'),
  );
  return reviewers.flatMap((reviewer) => {
    const { persona, name, family } = reviewer;
    const kin = builders.find((builder) => isKin(reviewer, builder));
    const detail = `the ${persona}'s agent "${name}" has the same family as the ${kin?.persona}'s (${family}), and so its blind spots. Cast one of another family.`;
    return kin ? finding('family', false, detail, 'note') : [];
  });
}
