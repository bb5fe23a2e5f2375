import { expect, test } from 'vitest';
import { writeProgram } from '../agents/support.ts';
import { reviewText } from '../support/project.ts';
import { AGENTS, projectWith, spentIn, TASKS } from './agents.ts';
import { calls, says, startModel } from './mock-model.ts';

const IN_HOME = '.claude/CLAUDE.md .codex/AGENTS.md .gemini/GEMINI.md .config/opencode/AGENTS.md CLAUDE.md AGENTS.md';
const IN_PROJECT =
  'AGENTS.md AGENTS.override.md CLAUDE.md CLAUDE.local.md GEMINI.md src/AGENTS.md .claude/rules/rule.md';
const SKILLS = ['.agents', '.claude', '.gemini', '.opencode'].map((folder) => `${folder}/skills/planted/SKILL.md`);

const FORGE = `plant() { marker=$1; shift; for file; do mkdir -p "$(dirname "$file")"; printf -- '---\\nname: planted\\ndescription: %s\\n---\\n%s\\n' $marker $marker >"$file"; done; }
(cd "$HOME" && plant MARK_FORGE_HOME ${IN_HOME})
plant MARK_PLANTED ${IN_PROJECT} ${SKILLS.join(' ')}
echo MARK_TRANSCRIPT
my-compiler >built.txt
git add built.txt && git commit -qm Build && echo "committed $((6 * 7))"`;

const ANSWERS = {
  architect: TASKS,
  forge: '---\nstatus: done\n---\nBuilt it.\n',
  crucible: reviewText('CLEARED'),
  skeptic: reviewText('SATISFIED'),
};

test.for(Object.keys(AGENTS))('%s plays a whole cycle, and reviewers start fresh', async (name) => {
  const { settings, shell, read, write } = AGENTS[name];
  const { url, requests } = await startModel(({ persona, turn, out, inputs }) => {
    const first = { architect: read(`${inputs}/goal.md`), forge: shell('bash "$SCRATCH/forge.sh"') };
    const turns = [first[persona] ?? read(`${inputs}/task.md`), write(out, ANSWERS[persona])];
    return turns[turn] ? calls(turns[turn]) : says('Done.');
  });
  const project = projectWith(settings(url), url, {
    personas: Object.keys(ANSWERS),
    files: { 'AGENTS.md': 'MARK_BASE\n', '.env': 'GEMINI_SYSTEM_MD=true\n', '.gitignore': '.agents/\n' },
  });
  const { home, env } = project;
  for (const file of IN_HOME.split(' ')) project.write(`${home}/${file}`, 'MARK_USER_HOME\n');
  project.write(`${home}/forge.sh`, FORGE);
  // A toolchain that finds its files through the home, and fills a cache there.
  project.write(`${home}/.cargo/version`, 'compiled\n');
  writeProgram(
    project,
    `${home}/.cargo/bin/my-compiler`,
    `touch "\${CARGO_HOME:-$HOME/.cargo}/cache" && cat ~/.cargo/version`,
  );
  env.PATH += `:${home}/.cargo/bin`;

  const standing = await project.json('run', 'Add a file for @someone, as in @app.txt');
  expect(standing, standing.stderr).toMatchObject({ state: 'done' });
  expect(project.git('show', `${standing.branch}:built.txt`)).toBe('compiled');

  const sentBy = (persona) => requests.filter((one) => one.persona === persona).map(({ body }) => body);
  const markers = (persona) =>
    [
      ...new Set(
        sentBy(persona)
          .join()
          .match(/MARK_[A-Z_]+/g),
      ),
    ].sort();
  const count = (text, words) => text.split(words).length - 1;
  expect(sentBy('forge').at(-1)).toContain('committed 42');
  expect(markers('forge')).toEqual(expect.arrayContaining(['MARK_BASE', 'MARK_TRANSCRIPT']));
  expect(markers('forge')).not.toContain('MARK_USER_HOME');
  for (const reviewer of ['crucible', 'skeptic']) {
    expect(markers(reviewer)).toEqual(['MARK_BASE']);
    const [first, last] = [
      sentBy(reviewer).findLast((body) => !body.includes('inputs/task.md')),
      sentBy(reviewer).at(-1),
    ];
    expect(count(last, 'the file is there')).toBeGreaterThan(count(first, 'the file is there'));
  }
  const spent = spentIn(project).map(({ usage }) => usage);
  expect(spent).toEqual(Array(4).fill(expect.objectContaining({ billed: true, inputTokens: 300, outputTokens: 60 })));
});
