export type Format =
  | { kind: 'tasks' }
  | { kind: 'briefing' }
  | { kind: 'review'; verdicts: readonly [string, ...string[]] }
  | { kind: 'text' };

const FORMATS = new Map<string, Format>([
  ['tasks', { kind: 'tasks' }],
  ['briefing', { kind: 'briefing' }],
  ['verdict', { kind: 'review', verdicts: ['CLEARED', 'CONDITIONAL', 'VETOED'] }],
  ['challenge', { kind: 'review', verdicts: ['SATISFIED', 'ISSUES'] }],
  ['audit', { kind: 'review', verdicts: ['APPROVED', 'REJECTED'] }],
  ['review', { kind: 'review', verdicts: ['APPROVED', 'CHANGES_REQUESTED'] }],
]);

export function formatOf(artifactName: string): Format {
  return FORMATS.get(artifactName.endsWith('-review') ? 'review' : artifactName) ?? { kind: 'text' };
}
