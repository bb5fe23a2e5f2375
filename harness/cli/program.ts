import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { masked } from '../operations/masked.ts';
import { describeError, EXIT, exitCodeOf } from '../system/errors.ts';
import { Terminal } from './terminal.ts';
import type { Verb } from './verb.ts';
import { PROOF_VERBS } from './verbs/proof.ts';
import { RUN_VERBS } from './verbs/runs.ts';
import { SETUP_VERBS } from './verbs/setup.ts';
import { SKEPTIC_VERBS } from './verbs/skeptic.ts';
import { TOOL_VERBS } from './verbs/tools.ts';

const LINE = ['--line <dir>', 'the folder that holds line.yaml (default: the nearest .factory)'] as const;
const EPILOGUE = `
Example:
  dark-factory init && dark-factory run "Reject expired tokens"

Exit codes: 0 done or passed; 1 failed, refused or blocked; 2 bad usage or configuration; 3 waiting or parked.`;

const exampleHelp = (words: string) => `\nExample:\n  dark-factory ${words}`;

export function buildProgram(): Command {
  const program = new Command('dark-factory')
    .description(manifest.description)
    .version(manifest.version)
    .option(...LINE)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(masked(text)) })
    .showHelpAfterError('Put a goal or a reason in quotes. Add --help for the options and an example.')
    .addHelpText('after', EPILOGUE);
  const groups = {
    'Set up:': SETUP_VERBS,
    'Runs:': RUN_VERBS,
    'Proof:': PROOF_VERBS,
    'Workflows and gates:': TOOL_VERBS,
  };
  for (const [group, verbs] of Object.entries(groups)) {
    for (const verb of verbs) addVerb(program.commandsGroup(group), verb);
  }
  const skeptic = program
    .commandsGroup('Models:')
    .command('skeptic')
    .description('Choose a model for the Skeptic: `skeptic eval` scores one')
    .addHelpText('after', exampleHelp('skeptic eval'));
  for (const verb of SKEPTIC_VERBS) addVerb(skeptic, verb);
  return program;
}

function addVerb(program: Command, verb: Verb): void {
  const command = program
    .command(verb.usage)
    .description(verb.summary)
    .allowUnknownOption(verb.passesOptionsOn ?? false);
  for (const [flags, help] of Object.entries(verb.options ?? {})) command.option(flags, help);
  command
    .option(...LINE)
    .option('--json', 'print one JSON document on stdout')
    .addHelpText('after', exampleHelp(verb.example))
    .action(async () => {
      const given = command.registeredArguments.map((argument, index) => [
        argument.name(),
        command.processedArgs[index],
      ]);
      await perform(verb, { ...command.optsWithGlobals(), ...Object.fromEntries(given) });
    });
}

async function perform(verb: Verb, input: { json?: boolean; line?: string }): Promise<void> {
  const terminal = new Terminal(input.line);
  try {
    const report = await (await verb.load()).default.perform(input, terminal.surface);
    terminal.finish();
    if (input.json) terminal.printJson(report);
    else terminal.print(verb.show(report, terminal));
    process.exitCode = verb.exit?.(report) ?? EXIT.done;
  } catch (error) {
    terminal.finish();
    const message = describeError(error);
    terminal.printError(message);
    if (input.json) terminal.printJson({ ok: false, error: message });
    process.exitCode = exitCodeOf(error);
  }
}
