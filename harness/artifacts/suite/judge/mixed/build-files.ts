import { nameOf } from '../../tree.ts';
import { logicalLines, targetsOf } from '../makefile.ts';
import { withoutExtension } from '../paths.ts';

/** A rule with its recipe, or any other line. */
function blocksOf(text: string): string[][] {
  const blocks: string[][] = [];
  for (const line of logicalLines(text)) {
    if (line.startsWith('\t') && blocks.length > 0) blocks.at(-1)?.push(line);
    else blocks.push([line]);
  }
  return blocks;
}

/** Takes the names of some sources, and of their objects, out of a build file's text. */
export function withoutSources(text: string, sources: string[]): string {
  const stems = new Set(sources.map((path) => withoutExtension(nameOf(path))));
  return text.replace(/(?<![ \t])[ \t]*(?<![\w./$()-])[\w./$()-]+\.(c|cc|cpp|cxx|h|hpp|o)\b/g, (word) =>
    stems.has(withoutExtension(nameOf(word.trim()))) ? '' : word,
  );
}

/**
 * A Makefile is the judge's, but for which of the product's sources it lists, and for rules that nothing in the base
 * could lead to. `sources` are those that the change adds or removes.
 */
export function withBaseRules(base: string, candidate: string, sources: string[], exists: (name: string) => boolean) {
  const shape = (line: string) =>
    line.startsWith('.PHONY:')
      ? '.PHONY'
      : withoutSources(line, sources)
          .replace(/(\\\r?\n|\s)+/g, ' ')
          .trim();
  const known = new Set(base.split(/[\s:;=()]+/));
  const isUnreachable = ([line = '']: string[]) => {
    const targets = targetsOf(line);
    const isNew = (name: string) => /^\w[\w./-]*$/.test(name) && !known.has(name) && !exists(name);
    return targets.length > 0 && targets.every(isNew) && !/\$[({](eval|shell|call)|=/.test(line);
  };
  const blocks = blocksOf(candidate);
  // The first rule is the default goal.
  const firstRule = blocks.findIndex(([line = '']) => targetsOf(line).some((target) => !target.startsWith('.')));
  const added = blocks.filter(isUnreachable);
  const lines = blocks.filter((block) => !isUnreachable(block)).flat();

  const meaning = (all: string[]) => all.map(shape).filter((line) => line && line !== '.PHONY' && line[0] !== '#');
  const isDefaultKept = !isUnreachable(blocks[firstRule] ?? []);
  if (isDefaultKept && meaning(lines).join('\n') === meaning(logicalLines(base)).join('\n')) return candidate;

  const listing = lines.filter((line) => withoutSources(line, sources) !== line);
  const updated = logicalLines(base).map((line) => {
    const at = listing.findIndex((one) => shape(one) === shape(line));
    return at < 0 ? withoutSources(line, sources) : listing.splice(at, 1)[0];
  });
  return [updated.join(''), ...added.map((block) => block.join(''))].join('\n');
}

const GRADLE_CODE = [/^dependencies\s*\{[\s\S]*?^\}/m, /^version\s*=.*/m, /^group\s*=.*/m];

/** The dependencies and version of one Gradle script, in the rest of another. */
export function withGradleJudge(code: string, judge: string): string {
  return GRADLE_CODE.reduce((text, pattern) => {
    const own = pattern.exec(code)?.[0] ?? '';
    return pattern.test(text) ? text.replace(pattern, () => own) : own ? `${text}\n${own}\n` : text;
  }, judge);
}
