import fc from 'fast-check';
import { expect } from 'vitest';
import { stringify } from 'yaml';
import { drawMermaid } from '../../harness/workflow/draw.ts';
import { lintWorkflow } from '../../harness/workflow/lint.ts';
import { edgesOf, firstStep, stepAfter } from '../../harness/workflow/machine.ts';
import { FILES } from '../workflow/executor.ts';
import { damaged, holds, junk, oneOf, YAML_MARKS } from './support.ts';
import { filesOf, workflows } from './workflows.ts';

function expectPlaced(problems, files) {
  expect(problems).not.toEqual([]);
  for (const { file, line, column, message } of problems) {
    expect(files[file].split('\n')[line - 1].length).toBeGreaterThanOrEqual(column - 1);
    expect(message).not.toMatch(/undefined|\[object |Invalid input/);
  }
}

function expectCompiled(flow, { steps }) {
  const written = Object.entries(steps).flatMap(([from, { next }]) =>
    Object.entries(next).map(([outcome, to]) => ({ from, outcome, to })),
  );
  expect(firstStep(flow)).toBe(Object.keys(steps)[0]);
  expect(edgesOf(flow)).toEqual(written);
  for (const { from, outcome, to } of written) expect(stepAfter(flow, from, outcome)).toBe(to);

  const reached = new Set([flow.first]);
  const ending = new Set(['$done', '$failed']);
  for (const _ of written) {
    for (const { from, to } of written) {
      if (reached.has(from)) reached.add(to);
      if (ending.has(to)) ending.add(from);
    }
  }
  expect(Object.keys(steps).filter((id) => !reached.has(id) || !ending.has(id))).toEqual([]);
}

holds(
  'a workflow compiles to the transitions that it lists, or is refused at a line',
  [workflows],
  (all) => {
    const files = filesOf(all, stringify);
    const { flow, problems } = lintWorkflow(files, 'w');
    if (!flow) return expectPlaced(problems, files);
    expectCompiled(flow, all[0]);
    for (const { child } of flow.steps.values()) if (child) expectCompiled(child, all[1]);
  },
  300,
);

const noise = junk(...YAML_MARKS, ',', '$done', 'steps', 'next', 'call: w', '---', '|', '#');
const BUILT_IN = ['piv-standard', 'land', 'hotfix-task'].map((name) =>
  FILES[`workflows/${name}.yaml`].replace(name, 'w'),
);
const sound = fc.oneof(
  oneOf(...BUILT_IN),
  workflows.map(([outer]) => stringify(outer)),
);

holds(
  'any text compiles and draws, or is refused at a line',
  [fc.oneof(noise, damaged(sound, noise))],
  (text) => {
    const files = { ...FILES, 'workflows/w.yaml': text };
    const { flow, problems } = lintWorkflow(files, 'w');
    if (flow) expect(drawMermaid(flow)).toContain(`"${flow.first}"`);
    else expectPlaced(problems, files);
  },
  200,
);
