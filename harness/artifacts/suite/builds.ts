import { soundsLikeCheck } from './judge/conventions.ts';

const BUILDS = /\b(pre)?(build|compile|generate|codegen)\b/;
const CHECKERS =
  /\b(eslint|oxlint|biome|prettier|format|fmt|standard|xo|tsd|tstyche|noEmit|ruff|mypy|flake8|clippy|vet)\b/;

const mayBuild = (command: string) =>
  !command.includes('DF_REPORT') && (BUILDS.test(command) || !(soundsLikeCheck(command) || CHECKERS.test(command)));

/** The other commands of `verify` that may make files which `commands` load. A task's check comes after them all. */
export function buildsFor(commands: string[], verify: string[]): string[] {
  const last = Math.max(...commands.map((command) => (verify.includes(command) ? verify.indexOf(command) : Infinity)));
  return verify.filter((command, at) => at < last && !commands.includes(command) && mayBuild(command));
}
