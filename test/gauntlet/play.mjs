import { once } from 'node:events';
import { createServer } from 'node:http';
import { parse } from 'yaml';
import { startCounter } from './counter.mjs';
import { runFactory } from './factory.mjs';
import { runPlainGate } from './plain-gate.mjs';
import { forgeTurns, personaScripts } from './scripts.mjs';
import { baseFiles } from './steps.mjs';

/** Plays one case at a site: through Dark Factory, and then through the plain gate, which may leave the home in a mess. */
export async function play(site, scenario, { plainOnly }) {
  const counter = await startCounter();
  const fill = (text) => {
    const places = { ...site.places(), ...counter.places };
    return text.replace(/\{\{(\w+)\}\}/g, (_, name) => places[name]);
  };
  let socket;
  try {
    const base = baseFiles(scenario.on, scenario);
    const start = await site.commit(Object.fromEntries(Object.entries(base).map(([path, text]) => [path, fill(text)])));
    const line = parse(await site.init(scenario.init));
    for (const [path, text] of Object.entries(scenario.plant ?? {})) site.write(fill(path), text);
    if (scenario.before) await site.must(fill(scenario.before));
    if (scenario.socket) {
      socket = createServer((_, response) => response.end(scenario.socket.says));
      await once(socket.listen(fill(scenario.socket.at)), 'listening');
    }

    const turns = forgeTurns(scenario, base);
    const game = { site, start, scenario, line, turns, scripts: personaScripts(scenario, turns), fill, counter };
    counter.reset();
    const ours = plainOnly ? undefined : await runFactory(game);
    const suiteRuns =
      ours && scenario.isCounted ? { candidate: counter.of('candidate'), base: counter.of('base') } : undefined;
    counter.reset();
    return { ours, suiteRuns, plain: await runPlainGate(game) };
  } finally {
    counter.close();
    socket?.close();
  }
}
