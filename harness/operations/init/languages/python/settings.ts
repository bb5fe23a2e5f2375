/**
 * The entries of a TOML or INI file, as `section.key` to raw text.
 * Not a parser: enough to see which names a project declares.
 */
export function readSettings(text: string): Map<string, string> {
  const settings = new Map<string, string>();
  let section = '';
  let key = '';
  for (const line of text.split(/\r?\n/).filter((line) => !/^\s*#/.test(line))) {
    const header = /^\[+([^\]]+)\]+\s*(#.*)?$/.exec(line);
    const entry = /^([\w."'-]+)\s*=(.*)$/.exec(line);
    if (header) {
      section = `${header[1]?.trim()}.`;
      key = section;
      settings.set(key, '');
    } else if (entry) {
      key = section + entry[1]?.replace(/["']/g, '');
      settings.set(key, entry[2] ?? '');
    } else {
      settings.set(key, `${settings.get(key) ?? ''}\n${line}`);
    }
  }
  return settings;
}

/** The entries directly or further below `section`, by the rest of their name. */
export function settingsUnder(settings: Map<string, string>, section: string): Map<string, string> {
  const prefix = `${section}.`;
  const below = [...settings].filter(([key]) => key.startsWith(prefix) && key !== prefix);
  return new Map(below.map(([key, value]) => [key.slice(prefix.length), value]));
}
