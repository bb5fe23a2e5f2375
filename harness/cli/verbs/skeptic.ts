import { showEval } from '../show/skeptic-eval.ts';
import { exitByOk, verb } from '../verb.ts';

export const SKEPTIC_VERBS = [
  verb({
    usage: 'eval',
    summary: "Score the Skeptic's model on small changes, half of them with a planted bug",
    example: 'skeptic eval --url http://127.0.0.1:8080/v1 --limit 4',
    options: {
      '--agent <name>': "an agent of the line (default: the Skeptic's)",
      '--url <url>': 'an OpenAI-compatible server instead, which needs no line',
      '--model <name>': 'the model to ask for',
      '--only <label...>': 'pairs by name, lens (hawk, inspector, advocate, monkey) or difficulty (easy, medium, hard)',
      '--limit <pairs>': 'stop after this many pairs, each a buggy change and its clean twin',
      '--save <path>': 'also keep the JSON report in this file, rewritten after each change',
    },
    load: () => import('../../operations/skeptic-eval.ts'),
    show: showEval,
    exit: exitByOk,
  }),
];
