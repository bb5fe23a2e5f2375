export interface Endpoint {
  url: string;
  model?: string;
  apiKey?: string;
}

/** The model comes from the environment, so that a caller of the tool cannot choose its own judge. */
export function endpointFrom(env: NodeJS.ProcessEnv): Endpoint {
  return {
    url: (env.DF_SKEPTIC_URL || 'http://127.0.0.1:8000/v1').replace(/\/+$/, ''),
    model: env.DF_SKEPTIC_MODEL || undefined,
    apiKey: env.DF_SKEPTIC_API_KEY || undefined,
  };
}
