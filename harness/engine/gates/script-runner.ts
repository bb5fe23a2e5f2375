import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Checkout } from '../../system/checkout.ts';
import { operatorEnvironment } from '../../system/environment.ts';
import { ExpectedError } from '../../system/errors.ts';
import { layOut, makeFolder, readText, remove } from '../../system/files.ts';
import { type Ending, runProcess } from '../../system/process.ts';
import { subjectOf } from '../../workflow/state.ts';
import { prepare } from '../checkouts/prepare.ts';
import { runProjectCommand } from '../checkouts/project-command.ts';
import { SetupGuard } from '../checkouts/setup-guard.ts';
import { asFiles, type Documents } from '../inputs.ts';
import type { Turn } from '../perform.ts';
import { type Service, serveChannel } from './channel.ts';

interface ScriptOptions {
  documents: Documents;
  env?: Record<string, string>;
  services?: Record<string, Service>;
}

export function withCleanCheckout<T>(turn: Turn, use: (runner: ScriptRunner, checkout: Checkout) => Promise<T>) {
  return turn.run.pool.lend(turn.site, 'judge', async (checkout) => {
    const failedSetup = await prepare(turn.site, checkout, subjectOf(turn.frame.scope).commit);
    return use(new ScriptRunner(turn, checkout, failedSetup), checkout);
  });
}

/** Runs a step's pinned scripts in one checkout, and serves what they ask for through gate-lib.sh. */
export class ScriptRunner {
  readonly #pinned: string;
  readonly #scratch: string;
  #hasFacts = false;

  constructor(
    readonly turn: Turn,
    readonly checkout: Checkout,
    readonly failedSetup?: Ending,
  ) {
    this.#pinned = join(checkout.home, 'pinned', turn.run.state.bundle.slice(0, 12));
    this.#scratch = join(checkout.home, 'scratch');
  }

  /** Exit 0 passes and exit 1 refuses. Any other ending throws, as the script is then broken. */
  async run(script: string, { documents, env, services }: ScriptOptions) {
    const { run, site, frame, step } = this.turn;
    const artifact = frame.attempt?.product?.artifact;
    const files = {
      ...asFiles(documents),
      ...(artifact && asFiles({ [artifact.name]: run.blobs.get(artifact.hash) })),
    };
    const DF_INPUTS = join(this.#scratch, 'inputs');
    const DF_OUTCOME = join(this.#scratch, 'outcome');
    const restore = () => {
      this.#restorePinned(script);
      layOut(DF_INPUTS, files);
      remove(DF_OUTCOME);
    };
    // Under `sandbox: none` project code can reach all this, so whatever it could have touched is laid out again after it.
    const thenRestore = (service: Service) => async (argument: string) => {
      const status = await service(argument);
      restore();
      await this.#layOutFacts();
      return status;
    };
    restore();
    const channel = serveChannel({
      facts: async () => (this.#hasFacts ? undefined : this.#layOutFacts()),
      verify: thenRestore(async () => (await import('./verify-service.ts')).verifySubject(this)),
      confined: thenRestore((line) => this.#confined(line)),
      ...Object.fromEntries(Object.entries(services ?? {}).map(([name, service]) => [name, thenRestore(service)])),
    });
    const variables = {
      DF_ARTIFACT: artifact ? join(DF_INPUTS, `${artifact.name}.md`) : '',
      DF_GATES: join(this.#pinned, 'gates'),
      DF_PROJECT: run.repository.project ?? '',
      DF_SCRATCH: this.#scratch,
      DF_STEP: step.id,
      DF_TASK: frame.scope.item?.id ?? '',
      DF_ATTEMPT: String(frame.attempt?.number),
    };
    const { exitCode, how, output } = await runProcess({
      command: ['bash', join(this.#pinned, script)],
      cwd: this.checkout.folder,
      env: { ...operatorEnvironment(), ...variables, DF_INPUTS, DF_OUTCOME, ...env },
      log: site.logFor('script'),
      serve: channel.serve,
      signal: site.signal,
      groups: site.groups,
    }).finally(channel.settled);
    if (exitCode !== 0 && exitCode !== 1) {
      const rule = 'A script exits 0 to pass or 1 to refuse.';
      throw new ExpectedError(`${script} is broken: it ${how}. ${rule}\n${output.slice(-1500)}`.trim());
    }
    return { passed: exitCode === 0, output, outcome: existsSync(DF_OUTCOME) ? readText(DF_OUTCOME).trim() : '' };
  }

  #restorePinned(script: string): void {
    const { files } = this.turn.run.bundle;
    for (const name of [script, ...Object.keys(files).filter((file) => file.startsWith('gates/'))]) {
      const path = join(this.#pinned, name);
      if (existsSync(path) && readFileSync(path, 'utf8') === files[name]) continue;
      makeFolder(dirname(path));
      writeFileSync(path, files[name] as string, { mode: 0o755 });
    }
  }

  async #layOutFacts(): Promise<void> {
    const { gatherFacts } = await import('./facts.ts');
    layOut(join(this.#scratch, 'facts'), await gatherFacts(this.turn));
    this.#hasFacts = true;
  }

  async #confined(line: string): Promise<number> {
    const log = join(this.#scratch, 'output');
    if (this.failedSetup) writeFileSync(log, `setup ${this.failedSetup.how}:\n${this.failedSetup.output}\n`);
    const run = () => runProjectCommand(this.turn.site, this.checkout, { line, log });
    return (this.failedSetup ?? (await new SetupGuard(this.checkout).around(run))).exitCode ?? 128;
  }
}
