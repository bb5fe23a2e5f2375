import fc from 'fast-check';
import { expect } from 'vitest';
import { asTitle, cleanGoal, headlineOf } from '../../harness/artifacts/goal.ts';
import { MalformedError } from '../../harness/artifacts/malformed.ts';
import { taskListProblems } from '../../harness/artifacts/task-graph.ts';
import { goalAsTasks, parseTasks, tickTasks } from '../../harness/artifacts/tasks.ts';
import { asTyped, dressed, dressing, spelling } from './dressing.ts';
import { awkward, damaged, holds, joined, junk, listOf, maybe, oneOf, orRefusal, words } from './support.ts';

const tasks = fc
  .tuple(
    oneOf('T', 'AUTH-', 'Étape-', 'Т', '課題-'),
    listOf(
      fc.record({
        title: fc.oneof(
          words,
          awkward.map((text) => `Do ${text}`),
        ),
        done: fc.boolean(),
        flags: fc.subarray(['audit', 'skip-skeptic']),
        accept: listOf(words, 2),
        check: listOf(
          awkward.map((text) => `echo ${text}`),
          2,
        ),
        needs: fc.uniqueArray(fc.nat(4), { maxLength: 2 }),
        files: fc.subarray(['src/**', '**/*.{ts,js}', 'docs/文書 a.md']),
        priority: maybe(fc.nat(9)),
      }),
      5,
      1,
    ),
  )
  .map(([prefix, all]) =>
    all.map((task, at) => ({
      ...task,
      id: `${prefix}${at + 1}`,
      needs: task.needs.filter((need) => need < at).map((need) => `${prefix}${need + 1}`),
    })),
  );

function listText(all, spell = asTyped, form = 'NFC') {
  const lines = all.flatMap(({ id, title, done, flags, accept, check, needs, files, priority }) => [
    [
      `- [${done ? spell('x') : ' '}]`,
      `${id} ${title}`.normalize(form),
      ...flags.map((flag) => `[${spell(flag)}]`),
    ].join(' '),
    ...[
      ...accept.map((text) => ['accept', text]),
      ...check.map((text) => ['check', text]),
      ['needs', needs.map(spell).join(', ')],
      ['files', files.join(', ')],
      ['priority', String(priority ?? '')],
    ].flatMap(([key, value]) => (value ? `  - ${spell(key)}: ${value}` : [])),
  ]);
  return `# Plan\n${lines.join('\n')}\n`;
}

const meaning = (text) => parseTasks(text).map(({ line, source, ...task }) => task);
const noise = junk(
  '- ',
  '[ ] ',
  '[x] ',
  '\n- [ ] ',
  '\n  - ',
  'T1 ',
  'needs: ',
  'check: ',
  '[audit]',
  '```',
  '`',
  '---',
  '<!--',
  '<p>',
  '> ',
  '1. ',
  '|',
  '**',
);
const anyList = fc.oneof(
  noise,
  damaged(
    tasks.map((all) => listText(all)),
    noise,
  ),
);

holds(
  'a task list reads as it was meant, however it is dressed',
  [tasks, spelling, oneOf('NFC', 'NFD'), dressing()],
  (all, spell, form, forms) => {
    const text = dressed(listText(all, spell, form), forms);
    expect(meaning(text)).toEqual(all);
    expect(taskListProblems(parseTasks(text))).toEqual([]);
  },
);

holds(
  'ticking gives the very file that would have been written ticked',
  [tasks, fc.nat(), dressing()],
  (all, pick, forms) => {
    const { id } = all[pick % all.length];
    const after = all.map((task) => ({ ...task, done: task.done || task.id === id }));
    expect(tickTasks(dressed(listText(all), forms), [id])).toBe(dressed(listText(after), forms));
  },
);

holds(
  'any text is refused as malformed, or gives tasks that can each be ticked',
  [anyList],
  (text) => {
    const read = orRefusal(() => parseTasks(text), MalformedError);
    if (read instanceof Error) return;
    expect(parseTasks(text, 'stored')).toEqual(read);
    const ticked = tickTasks(
      text,
      read.map(({ id }) => id),
    );
    expect(ticked.length).toBe(text.length);
    expect(parseTasks(ticked).map(({ id, done }) => [id, done])).toEqual(read.map(({ id }) => [id, true]));
    for (const { id } of read) expect(id).toMatch(/^[^\s./\\-][^\s/\\]{0,63}$/);
  },
  300,
);

holds(
  'a list has no problem exactly when its tasks can be put in order',
  [listOf(listOf(fc.nat(6), 2), 6, 1)],
  (needs) => {
    const all = needs.map((ids, at) => ({ id: `T${at}`, needs: ids.map((id) => `T${id}`), line: at + 1 }));
    const built = new Set();
    for (const _ of all) for (const task of all) if (task.needs.every((id) => built.has(id))) built.add(task.id);
    expect(taskListProblems(all).length === 0).toBe(built.size === all.length);
  },
);

holds(
  'any goal makes exactly one task, with no check of its own',
  [anyList.map(cleanGoal).filter(Boolean)],
  (goal) => {
    expect(parseTasks(goalAsTasks(goal), 'stored')).toMatchObject([
      { id: 'T1', done: false, check: [], needs: [], files: [] },
    ]);
    expect(asTitle(headlineOf(goal))).toMatch(/^[^\r\n]{0,101}$/u);
  },
  300,
);

holds(
  'a goal is the same however it was saved',
  [joined(words, 3, 1, '\n'), dressing('remarks', 'blankLines')],
  (goal, forms) => {
    expect(cleanGoal(dressed(`${goal}\n`, forms))).toBe(goal);
  },
);
