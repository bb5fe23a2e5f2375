import type stats from '../../operations/stats.ts';
import { columns, paragraphs } from '../style.ts';

type Stats = Awaited<ReturnType<typeof stats.perform>>;
type Used = { inputTokens: number | null; outputTokens: number | null; time: string; cost: string };

const USED = ['Tokens in', 'out', 'Time', 'Cost'];

const counted = (tokens: number | null) => (tokens ? tokens.toLocaleString('en') : '-');
const used = ({ inputTokens, outputTokens, time, cost }: Used) => [
  counted(inputTokens),
  counted(outputTokens),
  time,
  cost,
];

export function showStats({ runs, attempts, agents, steps, total }: Stats): string {
  if (attempts.length === 0) return runs.length > 0 ? 'No agent has been called.' : 'This line has no runs yet.';
  const each = attempts.map((one) => [
    `${one.task ? `${one.task} ` : ''}${one.step} ${one.attempt}`,
    `${one.agent} (${one.model ?? one.family})`,
    one.result,
    ...used(one),
  ]);
  const sums = (heading: string, rows: Stats['agents']) =>
    columns([
      [heading, 'Calls', 'Reused', ...USED],
      ...rows.map((row) => [row.name, `${row.calls}`, `${row.reused}`, ...used(row)]),
    ]);
  return paragraphs(
    runs.length === 1
      ? `Run ${runs[0]}\n${columns([['Attempt', 'Agent', 'Result', ...USED], ...each])}`
      : `${runs.length} runs`,
    sums('Step', steps),
    sums('Agent', [...agents, { name: 'In all', ...total }]),
  );
}
