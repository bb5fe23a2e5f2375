import { EXIT } from '../../system/errors.ts';
import { exitByState, showDraft, showNext, showStanding } from '../show/standing.ts';
import { showStats } from '../show/stats.ts';
import { columns, paragraphs } from '../style.ts';
import { verb } from '../verb.ts';

const WAIT = { '--wait': 'stay for answers instead of exiting 3 (the default at a terminal)' };
const TASK = { '--task <id>': 'which task, when several are in flight' };
const CARRIES_ON = { show: showStanding, exit: exitByState };

export const RUN_VERBS = [
  verb({
    usage: 'run [goal]',
    summary: 'Start a run: a goal in, a gated and reviewed branch out',
    example: 'run "Reject expired tokens"',
    options: {
      '--file <path>': 'read the goal from a file',
      '--tasks <path>': "build this task list instead of the Architect's",
      '--task <id>': 'build one task of that list, or of TASKS.md',
      '--workflow <name>': 'piv-standard (the default), piv-hotfix, audit-only or your own',
      '--range <a..b>': 'the commits for audit-only',
      '--jobs <n>': 'how many tasks may be in flight at once (default: 1)',
      '--dry-run': 'check everything and show what would run, starting nothing',
      ...WAIT,
    },
    load: () => import('../../operations/run.ts'),
    show: (report, terminal) =>
      'dryRun' in report
        ? paragraphs(
            `Would run ${report.workflow} on ${report.base} (${report.autonomy}): ${report.title}`,
            columns([
              ...Object.entries(report.personas),
              ...report.verify.map((command) => ['verify', command]),
            ] as string[][]),
            columns(report.tasks.map(({ id, done, title }) => [id, done ? 'done' : 'open', title])),
            `To see its steps: ${terminal.command(`graph ${report.workflow}`)}`,
          )
        : showStanding(report, terminal),
    exit: (report) => ('dryRun' in report ? EXIT.done : exitByState(report)),
  }),
  verb({
    usage: 'status [run]',
    summary: 'Show where a run stands, and what to type next',
    example: 'status 3 --json',
    options: { '--all': 'list every run of the line' },
    load: () => import('../../operations/status.ts'),
    show(report, terminal) {
      if ('next' in report) return showStanding(report, terminal);
      const rows = report.runs?.map(({ run, state, delivered, title }) => [
        run,
        delivered ? 'delivered' : state,
        title,
      ]);
      return columns(rows ?? [], '') || `No runs yet. Start one: ${terminal.command('run "GOAL"')}`;
    },
  }),
  verb({
    usage: 'next [run]',
    summary: "Print the active persona's protocol and inputs, or what a decision is about",
    example: 'next',
    options: TASK,
    load: () => import('../../operations/next.ts'),
    show({ prompt, question, ...standing }, terminal) {
      if (!prompt) return showStanding(standing, terminal);
      if (question?.kind !== 'decision') return prompt.trimEnd();
      return paragraphs(
        showDraft(question) ?? prompt.trimEnd(),
        standing.reason,
        showNext(
          standing.next.filter(({ command }) => !command.startsWith('next')),
          terminal,
        ),
      );
    },
  }),
  verb({
    usage: 'approve [run]',
    summary: 'Approve the waiting decision, and carry on',
    example: 'approve',
    options: { ...TASK, ...WAIT },
    load: () => import('../../operations/approve.ts'),
    ...CARRIES_ON,
  }),
  verb({
    usage: 'reject [run]',
    summary: 'Send the plan or the change back with your reason, and carry on',
    example: 'reject --why "Keep the old flag working"',
    options: { '--why <text>': 'what must change (required)', ...TASK, ...WAIT },
    load: () => import('../../operations/reject.ts'),
    ...CARRIES_ON,
  }),
  verb({
    usage: 'audit [run]',
    summary: 'Send the waiting task to the Auditor, and carry on',
    example: 'audit --wait',
    options: { ...TASK, ...WAIT },
    load: () => import('../../operations/audit.ts'),
    ...CARRIES_ON,
  }),
  verb({
    usage: 'override [run]',
    summary: 'Pass the step that holds a task up, whatever its gates or reviewer say. It is signed into the proof',
    example: 'override --why "The key in test/keys is a fixture"',
    options: {
      '--why <text>': 'your reason, for the record (required)',
      '--outcome <name>': "the step's outcome (default: the first that its gate declares)",
      ...TASK,
      ...WAIT,
    },
    load: () => import('../../operations/override.ts'),
    ...CARRIES_ON,
  }),
  verb({
    usage: 'auditor <agent> [args...]',
    summary: 'Start a separate Auditor session: claude-code, codex or gemini-cli',
    example: 'auditor claude-code --model opus',
    passesOptionsOn: true,
    load: () => import('../../operations/auditor.ts'),
    show: () => '',
    exit: ({ exitCode }) => exitCode,
  }),
  verb({
    usage: 'resume [run]',
    summary: 'Carry on a waiting, parked or interrupted run',
    example: 'resume --attempts 7',
    options: {
      '--repin': 'adopt line.yaml, workflows, gates and personas as they are now',
      '--attempts <n>': 'raise the cap on attempts at each step',
      '--usd <n>': "raise the run's budget of money",
      '--tokens <n>': 'raise its budget of tokens',
      '--time <time>': "raise its budget of agents' working time, such as 4h",
      ...WAIT,
    },
    load: () => import('../../operations/resume.ts'),
    ...CARRIES_ON,
  }),
  verb({
    usage: 'pause [run]',
    summary: 'Hold a run once its present work ends',
    example: 'pause',
    load: () => import('../../operations/pause.ts'),
    show: showStanding,
  }),
  verb({
    usage: 'abort [run]',
    summary: 'End a run now. Its branch and unlanded work are kept',
    example: 'abort --why "Wrong goal"',
    options: { '--why <text>': 'a reason, for the record' },
    load: () => import('../../operations/abort.ts'),
    show: showStanding,
  }),
  verb({
    usage: 'watch',
    summary: 'Work unattended: start a run for each goal dropped in inbox/, and carry on every run that can move',
    example: 'watch',
    load: () => import('../../operations/watch.ts'),
    show: (_report, terminal) => `Stopped, with nothing lost. To carry on: ${terminal.command('watch')}`,
  }),
  verb({
    usage: 'stats [run]',
    summary: 'Show the tokens, time and cost of each attempt, step and agent',
    example: 'stats --all',
    options: { '--all': "add up all of the line's runs" },
    load: () => import('../../operations/stats.ts'),
    show: showStats,
  }),
  verb({
    usage: 'log [run]',
    summary: "List a run's events",
    example: 'log 3',
    load: () => import('../../operations/log.ts'),
    show: ({ events, output }) =>
      paragraphs(
        events
          .flatMap(({ at, text }) =>
            text ? `${new Date(at).toTimeString().slice(0, 8)}  ${text.replaceAll('\n', '\n            ')}` : [],
          )
          .join('\n'),
        `The full output of each agent, gate and command is in ${output}`,
      ),
  }),
  verb({
    usage: 'diff [run]',
    summary: 'Show the change in flight, or else all that has landed',
    example: 'diff --task T2 --stat',
    options: { '--task <id>': "one task's change", '--stat': 'list the files only' },
    load: () => import('../../operations/diff.ts'),
    show({ run, diff, of, workspace, others }, terminal) {
      terminal.printError(diff ? `The change of ${of}:` : `No change is recorded for ${of}.`);
      if (workspace) terminal.printError(`Its workspace is ${workspace}`);
      for (const task of others) terminal.printError(`Not landed: ${terminal.command(`diff ${run} --task ${task}`)}`);
      terminal.print(diff, true);
      return '';
    },
  }),
  verb({
    usage: 'deliver [run]',
    summary: 'Merge a finished run into its base branch',
    example: 'deliver',
    load: () => import('../../operations/deliver.ts'),
    show: showStanding,
  }),
];
