import { nameOf } from '../../tree.ts';
import { soundsLikeCheck } from '../conventions.ts';
import { scriptsIn } from '../package-json.ts';
import { folderOf, globPattern } from '../paths.ts';
import type { Survey } from '../survey.ts';
import { jsonParts } from './json.ts';
import { cargoOwner, packageOwner, pomOwner, pyprojectOwner, setupCfgOwner, tsconfigOwner } from './owners.ts';
import type { Owner, Parts } from './parts.ts';
import { iniParts, tomlParts } from './sections.ts';
import { xmlParts } from './xml.ts';

const RUN_BY_INSTALL = /^((pre|post)?(install|prepare)|prepublish|dependencies)$/;

function isJudgesScript(path: string, { change, verify, checks }: Survey) {
  const known = scriptsIn(change.base, folderOf(path));
  const isIn = (names: Set<string>, name: string) => [...names].some((one) => globPattern(one).test(name));
  return (name: string) => {
    if (RUN_BY_INSTALL.test(name) || isIn(verify.scripts, name)) return true;
    // A task may be to add the script that its check runs.
    const isOld = known.has(name) || known.has(name.replace(/^(pre|post)/, ''));
    return isOld && (isIn(checks.scripts, name) || soundsLikeCheck(`${name} ${known.get(name) ?? ''}`));
  };
}

/** A list of member projects is the code's while it only grows: to drop a member is to drop its tests. */
function guardingMembers(owner: Owner, key: string, list: RegExp, texts: string[]): Owner {
  const [before = [], after = []] = texts.map((text) => {
    const members = list.exec(text.replace(/<!--[\s\S]*?-->|\s#.*/g, ''))?.[1] ?? '';
    return [...members.matchAll(/["'>]([^"'<>\s,]+)["'<]/g)].map(([, member = '']) => member);
  });
  const isKept = (member: string) => after.some((one) => globPattern(one).test(member));
  const hasShrunk = !before.every(isKept) || after.some((one) => one.startsWith('!') && !before.includes(one));
  return (keys) => (hasShrunk && keys.join(' ') === key ? 'judge' : owner(keys));
}

/** How to take a manifest apart, if the path is one. */
export function manifestReader(path: string, survey: Survey): ((text: string) => Parts | undefined) | undefined {
  const texts = () => [survey.change.base.read(path), survey.change.candidate.read(path)];
  const reader = (parts: (text: string, owner: Owner) => Parts | undefined, owner: Owner) => (text: string) =>
    parts(text, owner);
  switch (nameOf(path)) {
    case 'package.json': {
      const owner = packageOwner(isJudgesScript(path, survey));
      return reader(jsonParts, guardingMembers(owner, 'workspaces', /"workspaces"[^[]*\[([^\]]*)/, texts()));
    }
    case 'pyproject.toml':
      return reader(tomlParts, pyprojectOwner);
    case 'setup.cfg':
      return reader(iniParts, setupCfgOwner);
    case 'Cargo.toml':
      return reader(tomlParts, guardingMembers(cargoOwner, 'workspace members', /^members\s*=\s*\[([^\]]*)/m, texts()));
    case 'pom.xml': {
      const owner = pomOwner(survey.base.read(path));
      return reader(xmlParts, guardingMembers(owner, 'modules', /<modules>([\s\S]*?)<\/modules>/, texts()));
    }
    default: {
      const isKept = survey.change.base.has(path) && survey.change.candidate.has(path);
      return isKept && /^tsconfig.*\.json$/.test(nameOf(path)) ? reader(jsonParts, tsconfigOwner) : undefined;
    }
  }
}
