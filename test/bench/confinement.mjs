import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeHome, makeRepository, median, numbered } from './fixture.mjs';

const [FEW, MANY, ROUNDS, TARGET_MS] = [1, 51, 9, 10];

// A busy developer's home: four agents, three clouds, two browsers and five toolchains.
const BUSY =
  `.claude/.credentials.json .claude.json .codex/auth.json .gemini/oauth_creds.json .config/opencode/opencode.json
  .local/share/opencode/auth.json .ssh/id_ed25519 .gnupg/trustdb.gpg .aws/credentials .azure/config .config/gcloud/config
  .kube/config .docker/config.json .config/gh/hosts.yml .local/share/keyrings/login .mozilla/profiles .pki/nssdb
  .config/google-chrome/state .config/Code/state .cache/google-chrome/index .netrc .git-credentials .pypirc .npmrc
  .gitconfig .bash_history .zsh_history .python_history .viminfo .cargo/credentials.toml .npm/index go/pkg/index
  .m2/repository/index .gradle/caches/index .cache/pip/index`.split(/\s+/);

const PLAIN = '.claude/.credentials.json .claude.json .ssh/id_ed25519 .gitconfig .bash_history .npm/index'.split(' ');

export function benchConfinement() {
  console.log();
  for (const [name, files] of Object.entries({ 'a plain': PLAIN, 'a busy': BUSY })) benchIn(name, files);
}

/** Times `check` from outside, with the sandbox and without. One command and many tell the cost of each from what is paid once. */
function benchIn(name, files) {
  const home = makeHome();
  try {
    for (const path of files) {
      mkdirSync(dirname(join(home, path)), { recursive: true });
      writeFileSync(join(home, path), path === '.gitconfig' ? '[user]\nname = Bench\n' : 'token=made-up\n');
    }
    const { cwd, df } = makeRepository(home, { extra: { 'package.json': '{}', '.env': 'KEY=made-up\n' } });
    const file = join(cwd, '.factory/line.yaml');
    const line = JSON.parse(readFileSync(file, 'utf8'));
    function time(sandbox, count) {
      writeFileSync(file, JSON.stringify({ ...line, sandbox, verify: numbered(count, (n) => `: npm ${n}`) }));
      const start = performance.now();
      df('check');
      return performance.now() - start;
    }
    const trials = ['none', 'required'].flatMap((sandbox) => [FEW, MANY].map((count) => [sandbox, count]));
    time('required', FEW);
    const rounds = numbered(ROUNDS, () => trials.map((trial) => time(...trial)));
    const [bareFew, bareMany, few, many] = trials.map((_, at) => median(rounds.map((round) => round[at])));
    const [bare, confined] = [bareMany - bareFew, many - few].map((ms) => ms / (MANY - FEW));
    const added = confined - bare;
    const once = few - bareFew - added * FEW;
    console.log(
      `In ${name} home, a command takes ${bare.toFixed(1)} ms unconfined and ${confined.toFixed(1)} ms confined: ${added.toFixed(1)} ms more, and ${once.toFixed(0)} ms once. Target ${TARGET_MS} ${added <= TARGET_MS ? 'met' : 'MISSED'}`,
    );
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
