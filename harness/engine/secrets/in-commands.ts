import { MalformedError } from '../../artifacts/malformed.ts';
import { secretsIn } from '../../system/secrets/find.ts';

/** A command with a secret can be neither stored as it is nor masked, as it would then test something else. */
export function requireNoSecret(command: string, what: string): void {
  const [secret] = secretsIn(command);
  if (!secret) return;
  throw new MalformedError(
    `${what} holds a secret (${secret.kind}). Have the command read it from its variable or file, or join a made-up one from parts.`,
  );
}
