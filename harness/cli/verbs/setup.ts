import { EXIT } from '../../system/errors.ts';
import { shellWord } from '../../system/text.ts';
import { showCheck, showRecheck } from '../show/checks.ts';
import { showCleaning } from '../show/clean.ts';
import { showNext, showTasks } from '../show/standing.ts';
import { columns, paragraphs } from '../style.ts';
import { exitByOk, verb } from '../verb.ts';

export const SETUP_VERBS = [
  verb({
    usage: 'init',
    summary: 'Write .factory/line.yaml for this repository, and try its test command',
    example: 'init --verify "make test"',
    options: {
      '--verify <command>': 'the test command, instead of the one that is found',
      '--setup <command>': 'the command that prepares a fresh checkout',
      '--no-local-model': 'do not use an installed model server as the Skeptic',
      '-y, --yes': 'ask nothing',
      '--force': 'replace an existing line.yaml',
    },
    load: () => import('../../operations/init.ts'),
    show: ({ ok, language, personas, server, notes, check, error, path }, terminal) =>
      paragraphs(
        `Set up for a ${language} project. Commit line.yaml to share it, or leave it untracked.\n${columns(Object.entries(personas))}`,
        server && `The Skeptic needs ${server.name} running: ${server.start}`,
        notes.join('\n'),
        check ? showCheck(check) : error,
        ok &&
          !check?.ok &&
          'Work lands only when every test passes, so have the run fix these, or list them under known_failures.',
        showNext(
          [
            ok
              ? { command: 'run "GOAL"', why: 'build something' }
              : { command: 'check', why: check ? `once you have corrected ${path}` : 'once you have done either' },
          ],
          terminal,
        ),
      ),
    exit: (result) => (result.error ? EXIT.usage : exitByOk(result)),
  }),
  verb({
    usage: 'doctor',
    summary: 'Check the tools, the line and its agents, proving each login with one small call',
    example: 'doctor',
    options: {
      '--offline': 'make no model call',
      '--workflow <name>': 'the workflow whose personas must be cast (default: piv-standard)',
    },
    load: () => import('../../operations/doctor.ts'),
    show: ({ checks }) =>
      columns(
        checks.map(({ status, name, detail }) => [status, name, detail]),
        '',
      ),
    exit: exitByOk,
  }),
  verb({
    usage: 'check',
    summary: "Run the line's verify commands on a clean checkout of HEAD",
    example: 'check --json',
    load: () => import('../../operations/check.ts'),
    show: showCheck,
    exit: exitByOk,
  }),
  verb({
    usage: 'clean',
    summary: 'Show what the line holds on disk, and free all but unmerged work and records',
    example: 'clean --dry-run',
    options: {
      '--dry-run': 'only show what would be freed',
      '--discard <runs...>': "also remove these finished runs' unmerged work and logs, for good",
    },
    load: () => import('../../operations/clean.ts'),
    show: showCleaning,
    exit: exitByOk,
  }),
  verb({
    usage: 'demo [name]',
    summary: 'Watch scripted agents build a small project in a temporary folder',
    example: 'demo',
    load: () => import('../../operations/demo.ts'),
    show: (demo) =>
      paragraphs(
        `\nRun ${demo.run} is ${demo.state}, on the branch ${demo.branch}.\n${showTasks(demo)}`,
        demo.reason,
        showRecheck(demo.verified),
        `To look around:\n  cd ${shellWord(demo.project)} && git log ${demo.branch}\n  XDG_STATE_HOME=${shellWord(demo.stateHome)} dark-factory log`,
        'To use it on your own repository:\n  dark-factory init',
      ),
    exit: exitByOk,
  }),
];
