export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];
export const isMakefile = (path: string) => /(^|\/)(GNUm|m|M)akefile$|\.mk$/.test(path);

/** Lines with their endings, a continued line counting as one. */
export const logicalLines = (text: string): string[] => text.match(/(?:\\\r?\n|[^\n])*\n|(?:\\\r?\n|[^\n])+/g) ?? [];

const VARIABLE = /^(?:export\s+)?(\w+)\s*([:?+]*)=\s*(.*)/s;
const RULE = /^([^\s:=#][^:=#]*)::?(?!=)([^;#]*)(?:;(.*))?/s;
const wordsIn = (text: string) => text.split(/\s+/).filter(Boolean);

export const targetsOf = (line: string) => wordsIn(RULE.exec(line)?.[1] ?? '');

export function includesOf(text: string): string[] {
  return [...text.matchAll(/^[-s]?include\s+(.*)/gm)].flatMap(([, names = '']) => wordsIn(names));
}

/**
 * The shell lines that making `goals` could run, and those of their targets that make looks for on disk.
 * With no goal, it is the first target.
 */
export function recipesFor(text: string, goals: string[]): { recipes: string[]; fileTargets: string[] } {
  const lines = logicalLines(text).map((line) => line.replace(/\\\r?\n/g, ' ').trimEnd());
  const variables = new Map([['MAKE', 'make']]);
  const filled = (line: string) =>
    line.replace(/\$\$|\$[({](\w+)[)}]/g, (_, name) => (name ? (variables.get(name) ?? `\${${name}}`) : '$'));
  for (const [, name = '', operator, value = ''] of lines.map((line) => VARIABLE.exec(line) ?? [])) {
    variables.set(
      name,
      `${operator === '+' ? (variables.get(name) ?? '') : ''} ${filled(value)}`.trim().slice(0, 4000),
    );
  }

  const rules: { targets: string[]; needs: string[]; recipe: string[] }[] = [];
  for (const line of lines.map(filled)) {
    const [, targets, needs = '', inline = ''] = RULE.exec(line) ?? [];
    if (targets) rules.push({ targets: wordsIn(targets), needs: wordsIn(needs), recipe: [inline] });
    else if (line.startsWith('\t')) rules.at(-1)?.recipe.push(line);
  }

  const first = rules.flatMap(({ targets }) => targets).find((target) => !/^\.|%/.test(target));
  const wanted = new Set(goals.length > 0 ? goals : [/^\.DEFAULT_GOAL\s*:?=\s*(\S+)/m.exec(text)?.[1] ?? first]);
  const phony = rules.filter(({ targets }) => targets.includes('.PHONY')).flatMap(({ needs }) => needs);
  const recipes: string[] = [];
  const fileTargets: string[] = [];
  for (const goal of wanted) {
    for (const { needs, recipe } of rules.filter(({ targets }) => goal && targets.includes(goal))) {
      for (const need of needs) wanted.add(need);
      if (goal && !phony.includes(goal) && recipe.some((line) => line.trim())) fileTargets.push(goal);
      const withNeeds = (line: string) => line.replaceAll('$<', needs[0] ?? '').replaceAll('$^', needs.join(' '));
      recipes.push(...recipe.map((line) => withNeeds(line.replace(/^\s*[@+-]*/, ''))));
    }
  }
  return { recipes, fileTargets };
}
