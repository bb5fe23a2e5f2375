import type { Owner } from './parts.ts';

/** The first rule that matches the keys, joined by spaces, decides. */
const byRules =
  (...rules: [RegExp, ReturnType<Owner>][]): Owner =>
  (keys) =>
    rules.find(([pattern]) => pattern.test(keys.join(' ')))?.[1] ?? 'code';

const PACKAGE_KEYS = new Set(
  `$schema name version description keywords homepage bugs license licenses author authors contributors maintainers
  funding files main module browser bin man directories repository type types typings typesVersions exports imports
  sideEffects private publishConfig engines devEngines os cpu libc packageManager overrides resolutions pnpm volta
  workspaces unpkg jsdelivr source style react-native dependenciesMeta peerDependenciesMeta displayName publisher icon
  categories contributes activationEvents oclif`.split(/\s+/),
);

/** An unknown key is the judge's: any tool may keep its settings here, while the product's keys are few and known. */
export const packageOwner =
  (isJudgesScript: (name: string) => boolean): Owner =>
  ([key = '', script]) => {
    if (key === 'scripts') return script === undefined ? 'both' : isJudgesScript(script) ? 'judge' : 'code';
    return PACKAGE_KEYS.has(key) || /^(\w+D|d)ependencies$/.test(key) ? 'code' : 'judge';
  };

/** The language that the code is written in is the code's; how strictly it is checked, and which files, is not. */
export const tsconfigOwner = byRules(
  [/^compilerOptions$/, 'both'],
  [/^compilerOptions (target|lib|module|moduleResolution|jsx\w*|types|resolveJsonModule|esModuleInterop)$/, 'code'],
  [/^compilerOptions (allowImportingTsExtensions|experimentalDecorators|emitDecoratorMetadata)$|^references$/, 'code'],
  [/./, 'judge'],
);

export const pyprojectOwner = byRules(
  [/\bpytest11\b|^tool (hatch envs|pdm scripts)/, 'judge'],
  [/^(tool|project|project entry-points|tool poetry( plugins)?|tool (hatch|pdm))$/, 'both'],
  [
    /^tool (poetry|setuptools|hatch|flit|pdm|uv|maturin|scikit-build|bumpversion|commitizen|towncrier|cibuildwheel)/,
    'code',
  ],
  [/^tool /, 'judge'],
);

export const setupCfgOwner = byRules(
  [/\bpytest11\b/, 'judge'],
  [/^(metadata|options|bdist|sdist|egg_info|build|bumpversion|versioneer)/, 'code'],
  [/./, 'judge'],
);

export const cargoOwner = byRules(
  [/^(test|lints|profile)\b|^workspace (lints|default-members|exclude)\b|^package autotests$/, 'judge'],
  [/^(lib|bin|example|bench) (test|doctest|harness)$/, 'judge'],
  [/^(lib|bin)$/, 'both'],
);

const pomRules = byRules(
  [/^(properties|build( pluginManagement)?( plugins( maven-compiler-plugin( configuration)?)?)?)$/, 'both'],
  [/^build pluginManagement$/, 'both'],
  [
    /compiler-plugin (groupId|artifactId|version|configuration (source|target|release|encoding|parameters|annotation\w+))$/,
    'code',
  ],
  [
    /^build (finalName|resources)$|plugins maven-(jar|source|javadoc|shade|assembly|gpg|deploy|release)-plugin$/,
    'code',
  ],
  [/^(build|profiles|reporting)\b/, 'judge'],
);

const CODES_PROPERTY = /version$|^revision$|encoding$|timestamp$|^maven\.compiler\.(test)?(source|target|release)$/i;
const JUDGES_PROPERTY =
  /test|skip|surefire|failsafe|jacoco|cover|argline|groups|clude|fail|check|pmd|bugs|junit|^maven\./i;

/** A property is also the judge's if the base's build or profiles use it. */
export function pomOwner(basePom: string): Owner {
  const builds = basePom.match(/<(build|profiles)>[\s\S]*?<\/\1>/g)?.join('') ?? '';
  return (keys) => {
    const [section, name] = keys;
    if (section !== 'properties' || name === undefined) return pomRules(keys);
    if (CODES_PROPERTY.test(name)) return 'code';
    return JUDGES_PROPERTY.test(name) || builds.includes(`\${${name}}`) ? 'judge' : 'code';
  };
}
