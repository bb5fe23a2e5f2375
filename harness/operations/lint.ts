import { join } from 'node:path';
import { configIn } from '../engine/line/bundle.ts';
import { LineError, onDisk } from '../engine/line/files.ts';
import { findLine, LINE_FILE, type Line } from '../engine/line/folders.ts';
import { openingsOf } from '../engine/sandbox/openings.ts';
import { UsageError } from '../system/errors.ts';
import { workflowFile } from '../workflow/flow.ts';
import { lintWorkflow } from '../workflow/lint.ts';
import { describeProblem, type Problem } from '../workflow/problem.ts';
import { namesIn } from '../workflow/resolve.ts';
import { inLine, operation } from './operation.ts';
import { sourcesAt } from './sources.ts';

const misplacedProtocol = (file: string) => ({
  file,
  line: 1,
  column: 1,
  message: 'Nothing reads this file. A protocol belongs at personas/NAME/protocol.md.',
});

function lineProblems(line: Line, { config, problems, locate }: ReturnType<typeof configIn>) {
  if (!config || config.sandbox === 'none') return problems;
  try {
    openingsOf(line, config.sandbox);
    return problems;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return [locate(['sandbox'], error.message)];
  }
}

const report = (problems: Problem[], line: string | null, workflows: string[]) => ({
  ok: problems.length === 0,
  line,
  workflows,
  problems: problems.map((problem) => ({ ...problem, text: describeProblem(problem) })),
});

export default operation(inLine, (input, { cwd }) => {
  try {
    return lint(cwd, input.line);
  } catch (error) {
    if (!(error instanceof LineError)) throw error;
    return report(error.problems, join(findLine(cwd, input.line).folder, LINE_FILE), []);
  }
});

function lint(cwd: string, named?: string) {
  const { files, paths } = sourcesAt(cwd, named);
  const workflows = namesIn(files, workflowFile);
  const found = [
    ...(LINE_FILE in files ? lineProblems(findLine(cwd, named), configIn(files)) : []),
    ...Object.keys(files)
      .filter((file) => /^personas\/(?!RULES|README)[^/]+$/.test(file))
      .map(misplacedProtocol),
    ...workflows.flatMap((name) => lintWorkflow(files, name).problems),
  ];
  return report(onDisk(found, paths), paths[LINE_FILE] ?? null, workflows);
}
