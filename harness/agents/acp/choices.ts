import type { SessionConfigOption } from '@agentclientprotocol/sdk';
import type { AcpAgent } from '../agent.ts';

export interface OpenedSession {
  sessionId: string;
  configOptions?: SessionConfigOption[] | null;
  /** How agents offered models before the protocol had `configOptions`. */
  models?: { currentModelId?: string; availableModels?: { modelId: string }[] } | null;
}

export type Request = <Response>(method: string, params: object) => Promise<Response>;

const CATEGORIES = { model: 'model', effort: 'thought_level' } as const;

/** Sets the model and the effort, and reports each one that the agent does not offer. Returns the model that will answer. */
export async function applySettings(
  agent: AcpAgent,
  session: OpenedSession,
  request: Request,
  notice: (text: string) => void,
) {
  const { sessionId, models } = session;
  let options = session.configOptions ?? [];
  let legacyModel = models?.currentModelId;
  const optionFor = (category: string) => options.find((option) => option.category === category);

  // The model comes first, as it decides which efforts there are.
  for (const setting of ['model', 'effort'] as const) {
    const wanted = agent[setting];
    if (!wanted) continue;
    const option = optionFor(CATEGORIES[setting]);
    const legacy =
      setting === 'model'
        ? [legacyModel ?? [], models?.availableModels?.map(({ modelId }) => modelId) ?? []].flat()
        : [];
    const offered = option ? valuesOf(option) : [...new Set(legacy)];
    if (!offered.includes(wanted)) {
      const fix = offered.length > 0 ? `Choose one of ${offered.join(', ')}.` : 'Set it in the "run" line.';
      notice(`The ACP agent does not offer \`${setting}: ${wanted}\`, so it uses its own. ${fix}`);
    } else if (option) {
      const choice = { sessionId, configId: option.id, value: wanted };
      options = (await request<OpenedSession>('session/set_config_option', choice)).configOptions ?? options;
    } else if (wanted !== legacyModel) {
      await request('session/set_model', { sessionId, modelId: wanted });
      legacyModel = wanted;
    }
  }
  return optionFor('model')?.currentValue.toString() ?? legacyModel;
}

function valuesOf(option: SessionConfigOption): string[] {
  if (option.type !== 'select') return [];
  return option.options.flatMap((one) => ('group' in one ? one.options : one)).map(({ value }) => value);
}
