import type { Verification } from '../../workflow/events.ts';
import { firstFew, nameCommand } from '../evidence.ts';
import type { CommandResult } from '../verification.ts';

// A failed `setup` is usually the network's doing, and a repro may be confirmed after a green run.
const isRepeatable = ({ role }: CommandResult) => role === 'verify' || role === 'check';

/** The tests that failed, and each command that was red with none. */
export const redIn = (commands: CommandResult[]): string[] =>
  commands
    .filter((one) => one.problem && isRepeatable(one))
    .flatMap((one) => (one.failures.length > 0 ? one.failures.map(({ id }) => id) : nameCommand(one)));

export const greenIn = (commands: CommandResult[]): string[] =>
  commands.flatMap((one) => [
    ...(one.problem ? [] : [nameCommand(one)]),
    ...(one.cases ?? []).filter(({ status }) => status === 'passed').map(({ id }) => id),
  ]);

/** What ended one way in `commands`, and the other way in an earlier verification of the same tree. */
export function flipsIn(commands: CommandResult[], earlier: Verification[]): string[] {
  const wasRed = new Set(earlier.flatMap(({ red }) => red ?? []));
  const wasGreen = earlier.some(({ red }) => red?.length === 0);
  const red = redIn(commands);
  return [...(wasGreen ? red : []), ...greenIn(commands).filter((name) => wasRed.has(name) && !red.includes(name))];
}

export const describeFlaky = (names: string[]): string =>
  `these are flaky, having both passed and failed on the same code: ${firstFew(names.toSorted().map((id) => ({ id })))}`;
