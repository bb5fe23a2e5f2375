const under = (folder: string, names: string) => names.split(/\s+/).map((name) => `${folder}${name}`);

/** Logins, keys and histories, by their usual place under the home. */
export const CREDENTIALS = [
  ...under(
    '.',
    `claude claude.json codex gemini copilot cursor qwen continue aider aider.conf.yml ollama/id_ed25519
    ssh gnupg aws azure kube docker oci boto s3cfg gsutil vault-token terraform.d/credentials.tfrc.json terraformrc
    pulumi/credentials.json fly netlify wrangler databrickscfg password-store 1password pki env
    netrc git-credentials git-credential-cache pypirc pgpass my.cnf gem/credentials composer/auth.json
    cargo/credentials cargo/credentials.toml m2/settings-security.xml ivy2/.credentials sbt/.credentials
    mozilla thunderbird var/app Xauthority colima lima orbstack rd/docker.sock minikube zsh_sessions bash_sessions viminfo`,
  ),
  ...under(
    '.config/',
    `claude anthropic opencode github-copilot goose cursor Cursor Code gcloud gh hub glab-cli doctl op rclone sops
    helm/registry containers/auth.json git/credentials pypoetry/auth.toml composer/auth.json configstore netlify
    google-chrome chromium BraveSoftware microsoft-edge vivaldi opera mozilla Bitwarden 1Password Slack`,
  ),
  ...under('.local/share/', 'opencode goose keyrings kwalletd python_keyring uv/credentials fish/fish_history atuin'),
  ...under('.local/state/', 'opencode'),
  ...under(
    '.cache/',
    `claude-cli-nodejs huggingface/token huggingface/stored_tokens git/credential mozilla google-chrome chromium
    BraveSoftware microsoft-edge`,
  ),
  ...under('snap/', 'firefox chromium'),
  ...under('Library/', 'Cookies Safari Mail Messages Containers/com.docker.docker'),
  ...under('Library/Application Support/', 'Google/Chrome Firefox BraveSoftware Claude Code Cursor Slack'),
];

/** More of them, among the names at the top of the home: backups of an agent's settings, and every program's history. */
export const CREDENTIAL_NAMES = /^\.(claude\.json\.|.*history)/;

/** These follow a variable that stands in for the home itself. */
export const MOVED_APART = ['.claude.json', '.gemini'];

/** On macOS, agents keep their own logins here. */
export const KEYCHAINS = 'Library/Keychains';

/** Programs that are installed inside those folders. */
export const PROGRAMS_AMONG_CREDENTIALS = under(
  '.',
  'claude/local codex/packages codex/bin docker/bin docker/cli-plugins azure/bin fly/bin',
);

/** Variables that name other places for them. */
export const CREDENTIAL_VARIABLES = under(
  '',
  `GNUPGHOME AWS_SHARED_CREDENTIALS_FILE AWS_CONFIG_FILE AWS_WEB_IDENTITY_TOKEN_FILE CLOUDSDK_CONFIG
  GOOGLE_APPLICATION_CREDENTIALS AZURE_CONFIG_DIR KUBECONFIG DOCKER_CONFIG DOCKER_CERT_PATH REGISTRY_AUTH_FILE
  GH_CONFIG_DIR NETRC PASSWORD_STORE_DIR PGPASSFILE HISTFILE XAUTHORITY SOPS_AGE_KEY_FILE HF_TOKEN_PATH
  OPENCODE_CONFIG OPENCODE_CONFIG_DIR`,
);

/** Root owns these, and so can read them with no capability. */
export const ROOTS_CREDENTIALS = under('/etc/', 'shadow shadow- ssl/private kubernetes');
