import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parseBriefing } from '../harness/artifacts/briefing.ts';
import { parseReview } from '../harness/artifacts/review.ts';
import { parseTasks } from '../harness/artifacts/tasks.ts';
import { briefing, makeProject, ROOT, review } from './support/project.ts';

const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const examples = (page, language) =>
  [...read(page).matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs'))].map(([, text]) => text);

test('every link, and every file that the rules name, exists', () => {
  const pages = ['.', 'docs', 'auditors', 'personas']
    .flatMap((folder) => readdirSync(join(ROOT, folder)).map((name) => join(folder, name)))
    .filter((path) => path.endsWith('.md'));
  const linked = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\(([^)#:]+)[)#]/g)].map(([, to]) => join(dirname(page), to)),
  );
  const named = read('personas/RULES.md').match(/[\w/-]+\.(ts|sh|yaml)\b/g);
  expect([...linked, ...named].filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
});

test('the example artifacts are well-formed', () => {
  const [tasks, account, verdict] = examples('PROCESS.md', 'markdown');
  expect(parseTasks(tasks)).toMatchObject([{ id: 'T2', flags: ['audit'], needs: ['T1'] }]);
  expect(parseBriefing(account).status).toBe('done');
  expect(parseReview(verdict, ['VETOED']).findings).toMatchObject([{ line: 41 }]);
});

test('the example workflow, persona and gate land a change', async () => {
  const forge = `mkdir -p docs; echo Words >docs/page.md\n${briefing()}`;
  const project = makeProject({ agents: { forge, editor: review('APPROVED') } });
  project.write('.factory/workflows/docs.yaml', examples('docs/workflows.md', 'yaml')[1]);
  project.write('.factory/gates/prose-verdict.sh', examples('docs/workflows.md', 'sh')[0]);
  project.write('.factory/personas/editor/protocol.md', 'Review the prose.');
  expect(await project.json('run', 'Goal', '--workflow', 'docs')).toMatchObject({ state: 'waiting', step: 'read' });
  expect(project.filesOn((await project.json('approve')).branch)).toContain('docs/page.md');
});
