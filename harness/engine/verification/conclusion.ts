import type { TestCase } from '../../artifacts/test-case.ts';
import { fenced } from '../../system/text.ts';
import type { Guarantee } from '../../workflow/events.ts';
import type { CommandResult } from '../verification.ts';
import type { Difference } from './difference.ts';
import type { Results } from './known-results.ts';
import type { Rig } from './rig.ts';

/** A change whose own checks are green, and what is known of it so far. */
export interface Inquiry {
  rig: Rig;
  difference: Difference;
  base: Results;
  /** How `verify` ended on the candidate as it stands. */
  own: CommandResult[];
  /** The committed files that it wrote to. */
  rewritten: string[];
  checks: string[];
  /** How many confirmed repros it has passed. */
  repros: number;
}

/** What one test of a change's honesty found. */
export interface Conclusion {
  /** Each refuses the change. */
  problems?: string[];
  /** Each holds the change for a person. */
  doubts?: string[];
  missing?: Guarantee[];
  flaky?: string[];
  /** Markdown, for the evidence. */
  account?: (string | false | undefined)[];
}

const LISTED = 40;

/** Tests or paths, as a block of the evidence. */
export function listing(heading: string, items: (TestCase | string)[]): string | false {
  const lines = items.slice(0, LISTED).map((one) => (typeof one === 'string' ? one : one.id));
  if (items.length > LISTED) lines.push(`and ${items.length - LISTED} more`);
  return items.length > 0 && `${heading}\n${fenced(lines.join('\n'))}`;
}
