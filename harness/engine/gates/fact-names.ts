const under = (prefix: string, names: string) => names.split(' ').map((name) => `${prefix}.${name}`);

/** Every fact that can exist, besides `with.*` and `earlier.*`. gate-lib.sh takes any other name for a mistake. */
export const FACT_NAMES = [
  ...under('run', 'id title autonomy commit'),
  ...under('step', 'name attempt edits refusals ruling lead'),
  ...under('task', 'id title flags findings'),
  ...under('change', 'fork commit tree files lines outside verified doubts shown'),
  ...under('artifact', 'author reused body status verdict task commits findings spellings proofs dispute tasks'),
  ...under('verification', 'total passed failed skipped summary problems missing evidence'),
  'merge.conflicts',
  'landed.commit',
  'receipts',
  'history',
];
