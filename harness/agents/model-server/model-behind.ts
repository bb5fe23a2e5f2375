import { endpointOf } from './endpoint.ts';
import { answeringModel, listModels } from './listing.ts';
import type { ModelServerAgent } from './settings.ts';

/** The model that would really answer, or undefined if the server does not say. With `serve`, the command decides. */
export async function modelBehind(agent: ModelServerAgent): Promise<string | undefined> {
  if (agent.serve) return undefined;
  const listed = await listModels(endpointOf(agent)).catch(() => []);
  return answeringModel(listed, agent.model)?.id;
}
