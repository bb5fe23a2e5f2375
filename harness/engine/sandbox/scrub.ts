const SECRET = String.raw`(?:token|password|passwd|passphrase|secret|_auth|authident|extraheader|(?:api|access|private)[-_.]?key)[\w.-]*`;
const SECRET_LINE = new RegExp(String.raw`${SECRET}["']?[ \t]*[=: ]|^[ \t]*key[ \t]*=`, 'im');
// Half of a line that a backslash continues would be a leak, or a syntax error.
const WHOLE_LINE = /^(?:.*\\\r?\n)*.*/gm;
const SECRET_ELEMENT = new RegExp(String.raw`<(servers|username|[\w.-]*${SECRET})\s*>[\s\S]*?</\1\s*>`, 'gi');
const COMMENT = /<!--[\s\S]*?-->/g;

const withoutUsers = (text: string) => text.replace(/(https?:\/\/)[^\s/"'<]+@/gi, '$1');

/** INI, TOML or YAML settings, less their logins. */
export const scrubLines = (text: string): string =>
  withoutUsers(text).replace(WHOLE_LINE, (line) => (SECRET_LINE.test(line) ? '' : line));

/** Signing keys are hidden, so a test that commits would fail if git still asked for one. */
export const scrubGit = (text: string): string =>
  scrubLines(text).replace(/^[ \t]*(gpgSign|forceSignAnnotated)\b.*/gim, '');

/** Comments go too, as an old password is often left in one. */
export const scrubXml = (text: string): string => withoutUsers(text).replace(COMMENT, '').replace(SECRET_ELEMENT, '');

/** A build can give its passwords any name, so only the tools' own properties stay. */
export const scrubProperties = (text: string): string =>
  scrubLines(text).replace(/^(?!\s*(org\.gradle|systemProp|android|kotlin)\.(?!project\.)).+$/gm, '');
