import { nameOf } from '../tree.ts';
import { withoutExtension } from './paths.ts';

const anyOf = (...patterns: RegExp[]) => {
  const all = new RegExp(patterns.map(({ source }) => source).join('|'));
  return (path: string) => all.test(path);
};

const LANGUAGES = Object.entries({
  script: /\.([cm]?[jt]sx?|vue|svelte|astro)$/,
  python: /\.pyi?$/,
  go: /\.go$/,
  rust: /\.rs$/,
  jvm: /\.(java|kt|scala|groovy)$/,
  c: /\.(c|h|cc|cpp|cxx|hpp|m)$/,
  shell: /\.(sh|bash|zsh|bats)$/,
  other: /\.(rb|php|cs|swift|exs?|lua|pl|pm|dart)$/,
});

export const languageOf = (path: string) => LANGUAGES.find(([, pattern]) => pattern.test(path))?.[0];

export const MANIFESTS = [
  ...['package.json', 'deno.json', 'pyproject.toml', 'setup.py', 'setup.cfg', 'go.mod', 'Cargo.toml'],
  ...['pom.xml', 'build.gradle', 'build.gradle.kts', 'Gemfile', 'composer.json'],
];

/** What the product is made from or with. */
export const isDependencyList = anyOf(
  /(^|\/)(go\.(mod|sum|work\.sum)|(jsr|deno|bower)\.json|Gemfile|Pipfile|composer\.json|setup\.py|MANIFEST\.in|npm-shrinkwrap\.json)$/,
  /(\.lockb?|[.-]lock\.(json|ya?ml)|\.gemspec|\.versions\.toml)$/,
  /(^|\/)([\w-]*(requirements|constraints)[\w-]*|requirements\/[^/]+)\.(txt|in)$/,
);

/** A manifest or the like that is only the tests' input. Those that the build itself may read are spared. */
export const isSample = (path: string) =>
  /(^|\/)(_*fixtures?_*|testdata|node_modules|test\/resources)\//.test(path) ||
  (/(^|\/)(tests?|__tests__)\//.test(path) &&
    !/(requirements[^/]*|Cargo\.\w+|pom\.xml|go\.\w+|Makefile|CMakeLists\.txt)$/.test(path));

export const isProse = anyOf(
  /\.(mdx?|rst|adoc)$/,
  /(^|\/)(README|CHANGE(S|LOG)|HISTORY|NEWS|LICEN[CS]E|NOTICE|AUTHORS|COPYING|\.?[Vv]ersion|VERSION)(\.\w+)?$/,
);

/** Not a programming language, yet written as the product. */
export const isMarkup = anyOf(
  /\.(html?|s?css|less|sql|proto|graphql|hbs|ejs|j2|jinja2?|tmpl|tf)$/,
  /(^|\/)(Dockerfile[^/]*|(docker-)?compose\.ya?ml|action\.ya?ml|(openapi|swagger)\.\w+)$/,
);

/** A tool loads it by its name alone, so no import can make it the product's. */
export const isLoadedByTools = anyOf(
  /(^|\/)(node_modules|__pycache__|\.mvn|\.cargo|gradle\/wrapper|[^/]+\.(dist|egg)-info)(\/|$)/,
  /(^|\/)(conftest\.py|(site|user)customize(\.py|\/.*)|noxfile\.py|\.?pytest\.(ini|toml)|tox\.(ini|toml))$|^[^/]+\.pth$/,
  /(^|\/)(vitest|vite|jest|babel|karma|playwright|cypress|ava|nyc|eslint|prettier)[.\w-]*\.(conf|config|workspace|projects)\.[.\w]+$/,
  /(^|\/)\.(mocharc|babelrc|swcrc|nycrc|c8rc|taprc|eslintrc|npmrc|yarnrc|pnpmfile|coveragerc|rspec)(\.\w+)?$/,
  /(^|\/)((mvnw|gradlew)(\.cmd|\.bat)?|go\.work|junit-platform\.properties|testng\.xml|phpunit\.xml(\.dist)?)$/,
  /(^|\/)(biome\.jsonc?|ruff\.toml|mypy\.ini|pylintrc|(rustfmt|clippy)\.toml|rust-toolchain(\.toml)?|[^/]+\.runsettings)$/,
  /(^|\/)META-INF\/services\/org\.(junit|testng)/,
);

/** Settings, when they lie beside a manifest. */
export const isSettingsName = anyOf(
  /[.-](config|conf)(\.[\w-]+)?\.([cm]?[jt]s|jsonc?|ya?ml|toml)$/,
  /(^|\/)([jt]sconfig[^/]*|pyrightconfig|turbo|nx|lerna|jasmine|knip)\.jsonc?$/,
  /(^|\/)([Jj]ustfile|Taskfile\.ya?ml|Rakefile|([Gg]runt|[Gg]ulp)file\.\w+|gradle\.properties|bunfig\.toml|deny\.toml)$/,
  /(^|\/)((checkstyle|spotbugs|pmd)[^/]*\.xml|phpstan\.neon[.\w]*|staticcheck\.conf|(jest|vitest)[.-][^/]+)$/,
);

export const isHidden = anyOf(/(^|\/)\./);

/** Hidden files for hosts, editors and releases, which no local run reads. */
export const isForOtherTools = anyOf(
  /(^|\/)\.(github|gitlab|circleci|vscode|idea|devcontainer|changeset|husky|well-known|vitepress|vuepress)\//,
  /(^|\/)\.(gitlab-ci|travis|appveyor|readthedocs|goreleaser|release[\w-]*|bumpversion|codecov)(\.\w+)?$/,
  /(^|\/)\.(dockerignore|npmignore|mailmap|gitkeep|gitmodules|git-blame-ignore-revs|env\.(example|sample|template))$/,
);

/** Named as tests' helpers or data, wherever they are. */
export const isSupportName = anyOf(
  /\.(snap|snapshot|golden|ambr|expected|feature)$|\.(approved|verified|expected|golden|mocks?|fixtures?)\.\w+$/,
  /(^|\/)([Tt]est(ing)?|spec)[._-]?([Uu]til(s|ities)?|[Hh]elpers?|[Ss]etup|[Ss]upport|[Dd]ata|[Cc]ases|[Ff]ixtures?)\.\w+$/,
  /(^|\/)setup[._-]?([Tt]ests?|[Jj]est|[Vv]itest)\.\w+$|(^|\/)\.env\.test/,
);

const wordsOf = (text: string) =>
  (text.match(/e2e|[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((one) => one.toLowerCase());
const hasWord = (pattern: RegExp) => (text: string) => wordsOf(text).some((word) => pattern.test(word));

/** For the name of a script, a target, a function or a file. */
export const soundsLikeCheck = hasWord(
  /^((run|self|unit|smoke)?tests?|(type)?checks?|checker|verify|validate|lint|assert(s|ions?)?|expect|specs?|smoke|e2e|ci|accept(ance)?|coverage|judge|grader?|suite|harness|repro)$/,
);

export const soundsLikeAnswers = hasWord(/^(expected|expectations|goldens?|baselines?)$/);
export const soundsLikeLimits = hasWord(
  /^(want(ed)?|thresholds?|budgets?|snapshots?|cases|vectors|coverage|minimums?)$/,
);

export const soundsLikeExcuses = hasWord(
  /^((allow|white|deny|block|black|ignore|skip)(ed|d|s|lists?)?|exclu(de[ds]?|sions)|except(ions)?|exempt(ions)?|suppress(ed|ions)?|waivers?|known|banned|forbidden|limits?|ratchet)$/,
);

export const soundsLikeHelper = hasWord(/^(helpers?|assert(s|ions?)?|matchers|utils?|common|support|harness|checks?)$/);

export const isInProductFolder = anyOf(
  /^((packages|apps|crates)\/[^/]+\/)?(lib|app|bin|cmd|pkg|internal|public|static|assets|locales|dist)\/|(^|\/)src\//,
);

export const isInToolFolder = anyOf(
  /^((packages|apps|crates)\/[^/]+\/)?(scripts?|tools?|tooling|ci|hack|checks?|dev|build-aux)\/|(^|\/)\.[^/]+\//,
);

/** Beside the product: what these import is not thereby shipped. */
export const isAside = (path: string) =>
  isInToolFolder(path) || /(^|\/)(bench(es|marks?)?|_?examples?|docs?|fuzz|vendor)\/|\.(stories|bench)\./.test(path);

export const looksLikeCheck = (path: string) =>
  soundsLikeCheck(withoutExtension(nameOf(path))) || /(^|\/)(checks?|verify|\.?ci|acceptance)\//.test(path);
