const ALLOWED = new Set(
  `PATH HOME USER LOGNAME SHELL TERM TMPDIR TZ LANG LANGUAGE XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME
  HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy
  SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE PIP_CERT
  NVM_DIR VOLTA_HOME PNPM_HOME ASDF_DIR ASDF_DATA_DIR PYENV_ROOT PYENV_VERSION CONDA_PREFIX
  CARGO_HOME RUSTUP_HOME GOPATH GOROOT JAVA_HOME DEVELOPER_DIR SDKROOT`.split(/\s+/),
);

const variablesWhere = (keep: (name: string) => boolean): Record<string, string> =>
  Object.fromEntries(Object.entries(process.env as Record<string, string>).filter(([name]) => keep(name)));

export const variablesNamed = (names: readonly string[]): Record<string, string> =>
  Object.fromEntries(names.flatMap((name) => (process.env[name] === undefined ? [] : [[name, process.env[name]]])));

/** For agents and project commands: enough to find toolchains, and no credential unless it is named. */
export const allowedEnvironment = (named: readonly string[]) =>
  variablesWhere((name) => ALLOWED.has(name) || name.startsWith('LC_') || named.includes(name));

// These say who commits and where the user's settings are; the rest can point git at another repository.
const HARMLESS_TO_GIT = /^GIT_(AUTHOR_(NAME|EMAIL)|COMMITTER_(NAME|EMAIL)|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|EXEC_PATH)$/;

let operators: Record<string, string> | undefined;

/** For the operator's own code (gates, actions) and the engine's git. */
export function operatorEnvironment(): Record<string, string> {
  operators ??= variablesWhere((name) => !name.startsWith('GIT_') || HARMLESS_TO_GIT.test(name));
  return operators;
}
