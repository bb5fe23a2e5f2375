import { credentialsOf, isWorthKeeping, settingsIn } from './credentials.ts';
import { encodingsOf } from './encodings.ts';
import { looksDrawn } from './placeholders.ts';
import { LONGEST_SECRET, type Secret } from './secret.ts';

/** Each form of each secret value that this process has been given. */
const forms = new Map<string, Pick<Secret, 'kind' | 'value'>>();
const kept = new Set<string>();
let hasReadEnvironment = false;

/** Notes a secret value, unless it is too short or too plain to be one. */
export function keep(kind: string, given: string): void {
  const value = given.trim();
  if (kept.has(value)) return;
  kept.add(value);
  if (/^\{\s*"/.test(value)) for (const [name, part] of settingsIn(value)) keepSetting(kind, name, part);
  else if (/[\r\n]/.test(value)) for (const line of value.split(/[\r\n]+/).filter(isKeyLine)) keep(kind, line);
  else if (isWorthKeeping(value))
    for (const form of encodingsOf(value.slice(0, LONGEST_SECRET / 4))) forms.set(form, { kind, value });
}

const isKeyLine = (line: string) => line.length >= 20 && looksDrawn(line);

export function keepSetting(kind: string, name: string, value: string): void {
  for (const secret of credentialsOf(name, value.trim())) keep(kind, secret);
}

/** Gates see the whole environment, and every variable that line.yaml passes on comes from it. */
function readEnvironment(): void {
  hasReadEnvironment = true;
  for (const [name, value = ''] of Object.entries(process.env)) keepSetting(`the value of $${name}`, name, value);
}

export function* knownValuesIn(text: string): Generator<Secret> {
  if (!hasReadEnvironment) readEnvironment();
  for (const [form, secret] of forms) {
    for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + form.length))
      yield { ...secret, at, spans: [[at, at + form.length]] };
  }
}
