import type { Operation } from '../operations/operation.ts';
import { EXIT } from '../system/errors.ts';
import type { Terminal } from './terminal.ts';

export interface Verb<Report = unknown> {
  /** Its name and arguments, which are named as the operation's input is. */
  usage: string;
  summary: string;
  example: string;
  options?: Record<string, string>;
  /** Options that it does not know are arguments, for another program. */
  passesOptionsOn?: boolean;
  /** An operation is loaded only when it is run. */
  load(): Promise<{ default: Operation<Report> }>;
  show(report: NoInfer<Report>, terminal: Terminal): string;
  exit?(report: NoInfer<Report>): number;
}

/** Infers a verb's report from its operation. */
export const verb = <Report>(definition: Verb<Report>): Verb => definition;

export const exitByOk = ({ ok }: { ok: boolean }) => (ok ? EXIT.done : EXIT.failed);
