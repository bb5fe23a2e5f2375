const WORD_OR_OPERATOR = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\$\([^()]*\)|[^\s'"\\&|;()<>`])+|&&|\S/g;
const CONTROL = /^[&|;()<>`'"\\]$|^#/;
const CHANGES_THE_SHELL = /^(cd|pushd|export|set|source|\.|exit|if|for|while|\w+=.*)$/;
const TAP_FORMATTER = /\s*\|\s*(tap-[\w-]+|faucet|tnyan)(\s+[\w-]+)*\s*(?=&&|$)/g;

/**
 * Splits `a && b` into commands, and each into words with their quotes kept.
 * Undefined for anything cleverer, whose parts would behave differently when run one by one.
 */
export function splitCommands(script: string): string[][] | undefined {
  if (script.includes('\n')) return undefined;
  const commands: string[][] = [[]];
  for (const word of script.replace(TAP_FORMATTER, ' ').match(WORD_OR_OPERATOR) ?? []) {
    if (CONTROL.test(word) || word.includes('npm_')) return undefined;
    if (word === '&&') commands.push([]);
    else commands.at(-1)?.push(word);
  }
  const standsAlone = (words: string[]) => !CHANGES_THE_SHELL.test(words[programIndex(words)] ?? 'set');
  return commands.every(standsAlone) ? commands : undefined;
}

/** Where the program's name is, past any `NAME=value`. */
export function programIndex(words: string[]): number {
  return words.findIndex((word) => !/^\w+=/.test(word));
}

export function unquote(word: string): string {
  return word.replace(/^(['"])(.*)\1$/, '$2');
}
