import * as z from 'zod';
import { readTail } from '../../system/files.ts';
import { type ProcessRequest, runProcess } from '../../system/process.ts';
import { clip, type Tool, tool } from './tool.ts';

export function shellTool(place: Omit<ProcessRequest, 'command'>, timeoutMs: number): Tool {
  return tool({
    name: 'shell',
    description: "Run a bash command at the repository's root. It gets no input, and what it starts ends with it.",
    input: z.object({ command: z.string().min(1) }),
    async run({ command }, room) {
      const timeout = AbortSignal.timeout(timeoutMs);
      const signal = AbortSignal.any([place.signal, timeout]);
      try {
        const { how, output } = await runProcess({ ...place, signal, command: ['bash', '--norc', '-c', command] });
        return `The command ${how}.\n${clip(output, room)}`;
      } catch (error) {
        if (!timeout.aborted) throw error;
        throw new Error(`The command was stopped after ${timeoutMs / 1000} s.\n${readTail(place.log, room)}`);
      }
    },
  });
}
