import * as fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { eventually } from '../support/project.ts';
import { kill, makeWatched, quick } from '../support/watching.ts';

const [DROPS, KILLS] = process.env.DF_EXHAUSTIVE ? [2000, 40] : [24, 3];

/** Drops them all in one burst, in four ways, and returns what finishes those that are only half written. */
function flood(project, goals) {
  return goals.flatMap((goal, at) => {
    const [path, text] = [project.at(`inbox/${at}.md`), quick(goal)];
    const [start, rest] = [text.slice(0, -8), text.slice(-8)];
    if (at % 8 === 1) {
      fs.writeFileSync(path, start);
      return () => fs.appendFileSync(path, rest);
    }
    if (at % 8 === 5) {
      const file = fs.openSync(path, 'w');
      fs.writeSync(file, start);
      return () => {
        fs.writeSync(file, rest);
        fs.closeSync(file);
      };
    }
    fs.writeFileSync(at % 2 ? path : `${path}.tmp`, text);
    if (at % 2 === 0) fs.renameSync(`${path}.tmp`, path);
    return [];
  });
}

test(`${DROPS} drops at once, some in halves, each get one run, in order, though \`watch\` is killed ${KILLS} times`, {
  timeout: 60_000 + DROPS * 1500,
}, async () => {
  const project = makeWatched();
  const goals = Array.from({ length: DROPS }, (_, at) => `Goal ${at}, to its very end`);
  let watching = await project.watch();
  await eventually(() => project.exists(project.at('inbox')));
  const finishers = flood(project, goals);
  await sleep(300);
  for (const finish of finishers) finish();

  const filed = () => DROPS - project.left().length;
  async function untilFiled(count) {
    while (filed() < count) {
      const before = filed();
      await eventually(() => filed() > before);
    }
  }
  for (let life = 1; life <= KILLS; life++) {
    await untilFiled((life * DROPS) / (KILLS + 1));
    await sleep((life * 37) % 200);
    await kill(watching);
    watching = await project.watch();
  }
  await untilFiled(DROPS);
  await eventually(async () => (await project.json('status')).state === 'done');
  expect(project.titles()).toEqual(goals);
  expect(await project.states()).toEqual(goals.map(() => 'done'));
  expect(fs.readdirSync(project.at('inbox/read'))).toHaveLength(DROPS);
});
