import { EXIT } from '../../system/errors.ts';
import { columns, paragraphs } from '../style.ts';
import { exitByOk, verb } from '../verb.ts';

export const TOOL_VERBS = [
  verb({
    usage: 'tasks <file>',
    summary: 'Read and check a task list',
    example: 'tasks TASKS.md --json',
    load: () => import('../../operations/tasks.ts'),
    show: ({ tasks }) =>
      columns(
        tasks.map(({ id, done, title, flags, needs }) => [
          done ? '[x]' : '[ ]',
          id,
          [title, ...flags.map((flag) => `[${flag}]`)].join(' '),
          needs.length > 0 ? `needs ${needs.join(', ')}` : '',
        ]),
        '',
      ),
  }),
  verb({
    usage: 'lint',
    summary: 'Check line.yaml and every workflow',
    example: 'lint',
    load: () => import('../../operations/lint.ts'),
    show: ({ problems, workflows, line }) =>
      problems.map(({ text }) => text).join('\n') ||
      (line
        ? `No problems in line.yaml, ${workflows.join(', ')}.`
        : 'No .factory/line.yaml was found, so only the built-in workflows were checked. They have no problems.'),
    exit: ({ ok }) => (ok ? EXIT.done : EXIT.usage),
  }),
  verb({
    usage: 'graph [name]',
    summary: "Draw a workflow's state machine",
    example: 'graph piv-hotfix --mermaid',
    options: { '--workflow <name>': 'the same as giving the name', '--mermaid': 'print a Mermaid state diagram' },
    load: () => import('../../operations/graph.ts'),
    show: ({ drawing }) => drawing,
  }),
  verb({
    usage: 'gate <name>',
    summary: 'Run one gate by hand, on a clean checkout',
    example: 'gate crucible-pre-verdict --artifact review.md --range main..HEAD',
    options: {
      '--artifact <path>': 'the file for the gate to judge',
      '--range <a..b>': 'the change to judge (default: the last commit)',
      '--tasks <path>': 'a task list, whose first task is the one being judged',
      '--task <id>': 'another task of that list',
      '--with <key=value...>': "the step's parameters",
    },
    load: () => import('../../operations/gate.ts'),
    show: ({ gate, ok, outcome, output }) =>
      paragraphs(output, ok ? `${gate} passed, with the outcome "${outcome}".` : `${gate} refused.`),
    exit: exitByOk,
  }),
  verb({
    usage: 'eject <name>',
    summary: 'Copy a built-in workflow, gate, persona or action into the line, to edit',
    example: 'eject piv-standard',
    options: { '--force': "replace the line's own copy" },
    load: () => import('../../operations/eject.ts'),
    show: ({ path }, terminal) => `Wrote ${path}. New runs use it. After you edit it: ${terminal.command('lint')}`,
  }),
];
