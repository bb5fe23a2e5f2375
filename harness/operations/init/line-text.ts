import { stringify } from 'yaml';
import type { FoundAgent, ModelServer } from './agents.ts';
import { type Casting, castPersonas, LOCAL_MODEL, PERSON } from './casting.ts';
import type { Project } from './project.ts';

interface Findings {
  project: Project;
  agents: FoundAgent[];
  server?: ModelServer;
  repo?: string;
}

const OPTIONAL_KEYS = `# The rest is optional, and shown with its defaults.
# autonomy: supervised              # asks about the plan and the audit; manual: every step; dark: only where a rule demands it
# deliver: manual                   # auto: merge a finished run without being asked
# budget: { usd: 5, attempts: 5 }   # key-billed money per run; attempts per step of a task
# known_failures: []                # ids of tests that may keep failing
# setup_inputs: []                  # globs whose change reruns setup, besides manifests and lockfiles
# env: []                           # variables passed on to agents and commands, besides PATH, HOME and the like
# copy: []                          # ignored files that a checkout needs, such as .env.test
# sandbox: required                 # or none, or what to open: { readable, writable, logins, sockets, network }

# Before you leave it unattended, add \`daily: 40\` to budget to cap a day's money, and a \`notify\` command,
# which gets the run as JSON on stdin whenever it stops.`;

/** A commented line.yaml that works as written. */
export function lineText({ project, agents, server, repo }: Findings): string {
  const sections = [
    [
      `# The Dark Factory line for this ${project.language} project.`,
      '# After an edit, `dark-factory lint` checks this file and `dark-factory check` tries its commands.',
    ],
    [
      '# The repository, relative to this file, and the branch to build on (by default, the one checked out).',
      repo === undefined ? '# repo: ..' : entry('repo', repo),
      '# base: main',
    ],
    commandLines(project),
    ['agents:', ...indent([...agents.flatMap(agentLines), ...serverLines(server), ...PERSON_LINES])],
    personaLines(castPersonas(agents, server), agents),
    [OPTIONAL_KEYS],
  ];
  return `${sections.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}

function commandLines({ setup, verify, notes }: Project): string[] {
  return [
    '# Prepares a clean checkout of committed files. It is rerun only when manifests or lockfiles change,',
    '# so install dependencies here and build in verify.',
    setup ? entry('setup', setup) : '# setup: ./install-dependencies.sh',
    '',
    '# Bash commands that must all exit 0. One that names $DF_REPORT must write JUnit XML or TAP there.',
    ...notes.flatMap(comment),
    entry(
      'verify',
      verify.map((run) => ({ run })),
    ),
  ];
}

const EXAMPLE_MODELS: Record<FoundAgent['use'], string> = {
  'claude-code': 'opus',
  codex: 'gpt-5.5',
  'gemini-cli': 'gemini-2.5-pro',
  opencode: 'anthropic/claude-sonnet-4-6',
};

function agentLines({ name, use, family, keyVariable }: FoundAgent): string[] {
  return [
    `${name}:`,
    ...indent([
      `use: ${use}`,
      `# model: ${EXAMPLE_MODELS[use]}  # by default, the one that you use it with${family ? '' : '; naming it tells its family'}`,
      '# effort: high',
      `# env: [${keyVariable}]  # a key is passed only if named here, so a subscriber is never billed by accident`,
    ]),
  ];
}

function serverLines(server?: ModelServer): string[] {
  if (!server) {
    return [
      '# A local model can play any persona: start its server, and name it under personas.',
      `# ${LOCAL_MODEL}: { use: openai-compatible, url: "http://127.0.0.1:8000/v1" }`,
    ];
  }
  return [
    `# ${server.name}. Start it with \`${server.start}\`; a run parks while it cannot be reached.`,
    `${LOCAL_MODEL}:`,
    ...indent([
      'use: openai-compatible',
      entry('url', server.url),
      '# model: NAME  # one that can call tools; by default, the first that the server lists',
    ]),
  ];
}

const PERSON_LINES = [
  '# You, or an agent in another terminal: `dark-factory next` prints the request and where to answer.',
  `${PERSON}:`,
  '  use: inbox',
];

function personaLines(casting: Casting, agents: FoundAgent[]): string[] {
  const duties: Casting = {
    architect: 'turns the goal into tasks',
    forge: 'builds each task',
    crucible: 'reviews the change',
    skeptic: 'challenges it, seeing only the task, the diff and the evidence',
    auditor: 'has the last word, when called',
  };
  const lines = (Object.keys(duties) as (keyof Casting)[]).map(
    (persona) => `${`${persona}: ${casting[persona]}`.padEnd(22)}# ${duties[persona]}`,
  );
  const advice: string[] = [];
  if (agents.length === 0) {
    advice.push(
      'No coding agent was found on PATH. Once one is installed, add it under agents, such as `claude: { use: claude-code }`, and name it here.',
    );
  } else if (casting.crucible === casting.forge) {
    advice.push(
      "Each persona is a fresh process, but a review by the Forge's own model family shares its blind spots, and is stamped as same-family on its receipt. A second agent or a local model avoids that.",
    );
  }
  return [...advice.flatMap(comment), 'personas:', ...indent(lines)];
}

function entry(key: string, value: unknown): string {
  return stringify({ [key]: value }, { lineWidth: 0 }).trimEnd();
}

function comment(text: string): string[] {
  return (text.match(/\S.{0,107}(?=\s|$)|\S+/g) ?? []).map((line) => `# ${line}`);
}

function indent(lines: string[]): string[] {
  return lines.map((line) => line.replace(/^/gm, '  '));
}
