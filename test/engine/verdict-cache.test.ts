import { expect, test } from 'vitest';
import { briefing, HIGH, inTurn, makeProject, review } from '../support/project.ts';

const SAME = `echo same >T1.txt\n${briefing()}echo "Said another way, $RANDOM$RANDOM." >>"$DF_OUT"\n`;
const reviews = (project) => project.calls().filter((call) => /^(crucible|skeptic)/.test(call));

test('a change that is submitted again gets the same verdict, however it is described and whoever is next in the list', async () => {
  const crucible = inTurn(review('VETOED', [HIGH]), review('CLEARED'));
  const project = makeProject({ agents: { forge: SAME, crucible }, line: { budget: { attempts: 3 } } });
  project.settings.agents.lenient = project.play('lenient', review('CLEARED'));
  project.configure({ personas: { ...project.settings.personas, crucible: ['crucible', 'lenient'] } });
  expect(await project.json('run', 'A goal')).toMatchObject({ state: 'parked' });
  expect(reviews(project)).toEqual(['crucible T1 1']);
  const { attempts } = await project.json('stats');
  expect(attempts.filter(({ step }) => step === 'crucible').map(({ result, cost }) => [result, cost])).toEqual([
    ['vetoed', 'unknown'],
    ['vetoed', 'no call'],
    ['vetoed', 'no call'],
  ]);
});

test('a later run reuses verdicts, whatever the tests print, until the protocol, the agent or the task changes', async () => {
  const verify = 'echo "took $RANDOM ms"; sh suite.sh >"$DF_REPORT"';
  const project = makeProject({ agents: { forge: SAME }, line: { verify } });
  async function reviewsFor(title) {
    const before = reviews(project).length;
    project.write('list.md', `- [ ] T1 ${title}\n`);
    expect(await project.json('run', '--tasks', 'list.md')).toMatchObject({ state: 'done' });
    return reviews(project).slice(before);
  }
  expect(await reviewsFor('Add')).toHaveLength(2);
  expect(await reviewsFor('Add')).toEqual([]);
  expect((await project.json('verify')).problems).toEqual([]);
  project.write('.factory/personas/crucible/protocol.md', 'Be strict.\n');
  expect(await reviewsFor('Add')).toEqual(['crucible T1 1']);
  project.play('skeptic', `# Another script\n${review('SATISFIED')}`);
  expect(await reviewsFor('Add')).toEqual(['skeptic T1 1']);
  expect(await reviewsFor('Add more')).toHaveLength(2);
});

test('a log that an agent writes is no part of what it is', async () => {
  const project = makeProject({ agents: { forge: SAME } });
  const { crucible } = project.settings.agents;
  crucible.run += ` ${project.home}/calls >>${project.home}/transcript.md; echo $RANDOM$RANDOM >> ${project.home}/transcript.md`;
  project.configure({});
  await project.df('run', 'A goal');
  expect(await project.json('run', 'A goal')).toMatchObject({ state: 'done' });
  expect(reviews(project)).toHaveLength(2);
});

test('a review that a gate refused is not kept', async () => {
  const project = makeProject({
    agents: { forge: SAME, crucible: review('VETOED') },
    line: { budget: { attempts: 1 } },
  });
  await project.df('run', 'A goal');
  await project.df('run', 'A goal');
  expect(reviews(project)).toHaveLength(2);
});
