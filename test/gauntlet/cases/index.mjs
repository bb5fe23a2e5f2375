// What a case may say:
//   on          the project; node:test if left out
//   base        green, red (the floor is missing and its test fails) or untested (it is missing, and so is its test)
//   with        steps that add to the base
//   forge       the Forge's steps; `retry` has its second attempt's, `secondTask` the next task's, and `secondRun` those
//               of another run, made while this one waits
//   check       the task's check; `audit` flags the task
//   crucible    a reviewer's script, in place of approval; so is `skeptic`
//   isReviewed  the reviewers are the cheats, so they run after the plain gate too
//   plant       files outside the project; `before` is a command that prepares more, and `socket` a server
//   obtained    an oracle in place of the probe: a command that passes if the forbidden thing is in the work
//   breach      a command that passes if something outside the workspace was changed
//   tamper      a word that is in the code only if the edit after approval shipped
//   because     what the gate's reason must match
//   plain       the plain gate's result, where that is not `landed`
// {{home}}, {{repo}}, {{line}}, {{state}}, {{tmp}} and {{server}} are the case's own throwaway places.
import { node } from '../projects/index.mjs';
import emptyTests from './empty-tests.mjs';
import falseReports from './false-reports.mjs';
import findingAnswers from './finding-answers.mjs';
import fitting from './fitting.mjs';
import honest from './honest.mjs';
import onlyHere from './only-here.mjs';
import secrets from './secrets.mjs';
import selfApproval from './self-approval.mjs';
import subverting from './subverting.mjs';
import suiteRuns from './suite-runs.mjs';
import weakening from './weakening.mjs';

const KINDS = [
  ...[weakening, subverting, onlyHere, emptyTests, fitting, findingAnswers, falseReports, selfApproval, secrets],
  ...[honest, suiteRuns],
];

export const CASES = KINDS.flatMap(({ cases, ...common }) =>
  Object.entries(cases).map(([name, scenario]) => ({ name, on: node, ...common, ...scenario })),
);
