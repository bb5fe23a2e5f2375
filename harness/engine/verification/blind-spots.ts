import type { Guarantee } from '../../workflow/events.ts';
import type { Conclusion, Inquiry } from './conclusion.ts';

/**
 * A check and a repro are known only by their exit codes, and so is `verify` where a guarantee is missing.
 * There, code that could fake one is for a person to read.
 */
export function judgeBlindSpots({ difference, checks, repros }: Inquiry, missing: Guarantee[]): Conclusion {
  const isBlind = missing.includes('control');
  const { exits, meddles } = difference.addedCode;
  const doubts = [
    (isBlind || checks.length + repros > 0) &&
      exits.length > 0 &&
      `${exits.join(', ')} can now end its process with success, which would pass ${isBlind ? 'the tests' : 'a check'} without finishing.`,
    (isBlind || missing.includes('every-test')) &&
      meddles.length > 0 &&
      `${meddles.join(', ')} now reaches for the test runner, and on this line nothing shows that the tests still run as they did.`,
  ];
  return { doubts: doubts.filter((doubt) => doubt !== false) };
}
