import { mask } from '../../system/mask.ts';
import type { Ending } from '../../system/process.ts';
import type { Verification } from '../../workflow/events.ts';
import { subjectOf } from '../../workflow/state.ts';
import { describeCommand, renderEvidence } from '../evidence.ts';
import { CHECKS_PART, SANDBOX_PART } from '../line/bundle.ts';
import type { Turn } from '../perform.ts';
import { secretsAdded } from '../secrets/in-diff.ts';
import { type CommandResult, runVerification, summarise } from '../verification.ts';
import { Difference } from './difference.ts';
import { describeFlaky, flipsIn, greenIn, redIn } from './flaky.ts';
import { inquire } from './inquiry.ts';
import { rememberResults, resultsOf } from './known-results.ts';
import { rerunNewTests } from './rerun.ts';
import { rewrittenBy } from './rewritten.ts';
import type { Rig } from './rig.ts';

const MOST_RED = 200;
const LEAST_PATIENCE_MS = 30_000;

/** A verification before its evidence is written. */
interface Findings extends Partial<Omit<Verification, 'account'>> {
  problems: string[];
  commands: CommandResult[];
  account?: string;
}

/** All that `engine verify` finds out about the code under judgement. */
export async function verifyChange(turn: Turn, rig: Rig, failedSetup?: Ending): Promise<Verification> {
  const { run, frame } = turn;
  const { fork, commit, tree } = subjectOf(frame.scope);
  const checks = run.bundle.hashOf(CHECKS_PART) as string;
  const sandbox = run.bundle.hashOf(SANDBOX_PART);
  const { overrides, candidate } = frame.scope;
  const verifications = frame.scope.verifications.filter((one) => one.checks === checks && one.sandbox === sandbox);
  const earlier = verifications.filter((one) => one.tree === tree);
  const waived = new Set(overrides.filter((one) => one.tree === candidate.tree).flatMap((one) => one.waived));
  const standing = (problems: string[]) => [...new Set(problems.map(mask))].filter((problem) => !waived.has(problem));

  const { commands, account, ...found } = await examine(turn, rig, { earlier, standing, failedSetup });
  if (!failedSetup) await rig.lay(commit);
  const problems = standing(found.problems);
  const tests = found.tests ?? summarise(commands).tests;
  // A test that has flipped is not mended just because the next version of the code passes it.
  const green = new Set(greenIn(commands));
  const unsteady = verifications
    .filter((one) => one.tree !== tree)
    .flatMap(({ flaky = [] }) => flaky.filter((name) => green.has(name)));
  const lingering = unsteady.length > 0 ? [`Earlier in this task, ${describeFlaky([...new Set(unsteady)])}`] : [];
  const doubts = [...new Set([...(found.doubts ?? []), ...lingering].map(mask))];
  const overridden = found.problems.map(mask).filter((problem) => waived.has(problem));
  const evidence = renderEvidence(
    tree,
    { ok: problems.length === 0, tests, commands },
    { problems, doubts, overridden, account },
  );
  return {
    ...found,
    ...{ tree, fork, checks, sandbox, tests, problems, doubts },
    evidence: run.blobs.put(mask(evidence)),
    account: account === undefined ? undefined : run.blobs.put(mask(account)),
  };
}

interface Setting {
  earlier: Verification[];
  /** Those of the problems that the operator has not overridden. */
  standing(problems: string[]): string[];
  failedSetup?: Ending;
}

async function examine(turn: Turn, rig: Rig, { earlier, standing, failedSetup }: Setting): Promise<Findings> {
  const { run, site, frame } = turn;
  const { fork, commit, tree } = subjectOf(frame.scope);
  const settled = earlier.findLast((one) => one.account && one.fork === fork && one.problems.length === 0);
  const secrets = settled ? [] : await secretsAdded(site, fork, commit);
  const wasFlaky = [...new Set(earlier.flatMap(({ flaky }) => flaky ?? []))];
  const known = [
    ...secrets.map((place) => `the change adds a secret at ${place}. Take it out, and read it from the environment`),
    ...(wasFlaky.length > 0 ? [describeFlaky(wasFlaky)] : []),
  ];
  // No run could make these good.
  if (standing(known).length > 0) return { problems: known, commands: [] };

  // With no change, there is nothing to hold against the base.
  const base = failedSetup || commit === fork ? undefined : await resultsOf(run, fork, (use) => use(rig));
  rig.guard.usual = base?.touched ?? [];
  const unready = failedSetup ?? (await rig.lay(commit));
  const checks = (frame.scope.item?.checks ?? []).filter((check) => !rig.verify.includes(check));
  const demands = { checks, confirmed: frame.scope.confirmed, commit };
  const tolerant = { ...site.config, known_failures: [...site.config.known_failures, ...wasFlaky] };
  // With a changed judge the suite has had its two runs on this code.
  const isRepeat = settled?.judge !== undefined && !unready;
  const config = isRepeat ? { ...tolerant, verify: [] } : tolerant;
  let { commands } = await rig.guard.around(() => runVerification({ ...site, config }, rig.checkout, unready, demands));
  if (isRepeat)
    commands = [...((await rerunNewTests(await Difference.between(rig, fork, commit, checks))) ?? []), ...commands];

  const flaky = flipsIn(commands, earlier).filter((name) => !wasFlaky.includes(name));
  const problems = [
    ...known,
    ...(flaky.length > 0 ? [describeFlaky(flaky)] : []),
    ...commands.filter(({ problem }) => problem).map(describeCommand),
  ];
  const measured = { problems, commands, flaky, red: unready ? undefined : redIn(commands).slice(0, MOST_RED) };
  if (!base || unready || standing(problems).length > 0)
    return { ...measured, tests: isRepeat ? settled.tests : undefined };
  if (settled) {
    const { doubts, missing, judge, tests, account } = settled;
    return {
      ...measured,
      doubts,
      missing,
      judge,
      tests: isRepeat ? tests : undefined,
      account: run.blobs.get(account as string),
    };
  }

  const own = commands.filter(({ role }) => role === 'verify');
  rig.patienceMs = LEAST_PATIENCE_MS + 4 * (Date.now() - (own[0]?.startedAt ?? 0));
  const [difference, rewritten] = await Promise.all([
    Difference.between(rig, fork, commit, checks),
    rewrittenBy(own, rig, commit),
  ]);
  const found = await inquire(
    { rig, difference, base, own, rewritten, checks, repros: frame.scope.confirmed.length },
    run.state,
    tree !== frame.scope.candidate.tree,
  );
  if (found.problems.length === 0) rememberResults(run, tree, own, { touched: base.touched, rewritten });
  return { ...measured, ...found, problems: [...problems, ...found.problems] };
}
