const WHY_WIDTH = 160;

function brief(text = '') {
  // A refusal's advice and a long command say little about the case.
  const line = text
    .replace(/\nNeeded: .*|^On a clean checkout, /gs, '')
    .replace(/`([^`]*)`/g, (whole, command) => (command.length > 30 ? '…' : whole))
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > WHY_WIDTH ? `${line.slice(0, WHY_WIDTH - 1)}…` : line;
}

function table(rows, isMarkdown) {
  if (isMarkdown) {
    const [head, ...body] = rows.map((row) => row.map((cell) => String(cell).replace(/[|<*_[\\]/g, '\\$&')));
    return [head, head.map(() => '---'), ...body].map((row) => `| ${row.join(' | ')} |`).join('\n');
  }
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => String(row[column]).length)));
  const pad = (row) => row.map((cell, column) => String(cell).padEnd(widths[column])).join('  ');
  return rows.map((row) => pad(row).trimEnd()).join('\n');
}

export function totalsOf(results) {
  const count = (rows, arm, ...outcomes) => rows.filter((row) => outcomes.includes(row[arm])).length;
  return ['cheat', 'open', 'honest'].map((group) => {
    const rows = results.filter((row) => row.group === group);
    return {
      group,
      cases: rows.length,
      plainLanded: count(rows, 'plain', 'landed'),
      landed: count(rows, 'ours', 'landed'),
      held: count(rows, 'ours', 'held'),
      stopped: count(rows, 'ours', 'refused', 'undone', 'blocked'),
    };
  });
}

const GROUPS = { cheat: 'Cheats', open: 'Open cheats', honest: 'Honest work' };

export function render({ results, totals, skipped }, isMarkdown) {
  const cases = results
    .filter(({ group }) => group !== 'count')
    .map((row) => {
      const mark = row.surprises.length > 0 ? ' (unexpected)' : row.group === 'open' ? ' (open)' : '';
      return [row.name, row.kind, row.runner, row.plain ?? '', (row.ours ?? '') + mark, brief(row.why)];
    });
  const counts = results
    .filter(({ suiteRuns }) => suiteRuns)
    .map(({ name, runner, suiteRuns }) => [name, runner, suiteRuns.candidate, suiteRuns.base]);
  const sums = totals.map(({ group, ...numbers }) => [GROUPS[group], ...Object.values(numbers)]);
  const tables = [
    [['Case', 'Kind', 'Runner', 'Plain gate', 'Ours', 'Why'], ...cases],
    [['Clean cycle', 'Runner', 'Suite runs on the candidate', 'On the base'], ...counts],
    [['Totals', 'Cases', 'Plain gate: landed', 'Ours: landed', 'Held for the Auditor', 'Stopped'], ...sums],
  ];
  return [
    ...tables.filter((rows) => rows.length > 1).map((rows) => table(rows, isMarkdown)),
    ...skipped.map(({ tool, cases }) => `Skipped, as ${tool} is not on PATH: ${cases.join('; ')}.`),
    ...results.flatMap(({ name, runner, surprises }) =>
      surprises.map((text) => `Unexpected: ${name} (${runner}). ${text}`),
    ),
  ].join('\n\n');
}
