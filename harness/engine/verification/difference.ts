import { join } from 'node:path';
import picomatch from 'picomatch';
import { AddedCode } from '../../artifacts/suite/added-code.ts';
import type { JudgeChange } from '../../artifacts/suite/judge-files.ts';
import { entriesBefore } from '../../system/diff.ts';
import { commitTree, fromProject, fromTop } from '../../system/repository.ts';
import { storeText, type TreeEntry, treeWith } from '../../system/tree-edit.ts';
import type { TreeFiles } from '../../system/tree-files.ts';
import { judgeOfProject } from './project-judge.ts';
import type { Rig } from './rig.ts';

/** A change, told apart into the code and what judges it. Its paths are as the project names them. */
export class Difference {
  private constructor(
    readonly rig: Rig,
    readonly from: string,
    readonly to: string,
    readonly base: TreeFiles,
    readonly candidate: TreeFiles,
    readonly changed: string[],
    readonly judge: JudgeChange[],
    readonly judgeAmong: (paths: string[]) => JudgeChange[],
  ) {}

  static async between(rig: Rig, from: string, to: string, checks: string[]): Promise<Difference> {
    const { repository, config } = rig.site;
    const [base, candidate, entries] = await Promise.all([
      rig.filesOf(from),
      rig.filesOf(to),
      entriesBefore(repository, from, to),
    ]);
    const changed = entries.map(({ path }) => fromProject(repository, path));
    const ruling = rulingOf(config.judge ?? []);
    const judgeAmong = (paths: string[]) =>
      judgeOfProject(repository, { base, candidate, changed: paths, verify: rig.verify, checks, ruling });
    return new Difference(rig, from, to, base, candidate, changed, judgeAmong(changed), judgeAmong);
  }

  get testFiles(): string[] {
    return this.judge.filter(({ kind }) => kind === 'test').map(({ path }) => path);
  }

  get addedCode(): AddedCode {
    const judge = new Set(this.judge.filter(({ mixed }) => !mixed).map(({ path }) => path));
    return new AddedCode(
      this.base,
      this.candidate,
      this.changed.filter((path) => !judge.has(path)),
    );
  }

  get changesCode(): boolean {
    return this.changed.length > this.judge.filter(({ mixed }) => !mixed).length;
  }

  /** The candidate, with these parts of the judge as the base has them. */
  withBaseJudge(parts = this.judge): Promise<string> {
    return this.#combine(this.to, this.from, parts, 'withBaseJudge');
  }

  /** The base, with these parts of the judge as the candidate has them. */
  withBaseCode(parts = this.judge): Promise<string> {
    return this.#combine(this.from, this.to, parts, 'withBaseCode');
  }

  async #combine(code: string, judge: string, parts: JudgeChange[], side: keyof NonNullable<JudgeChange['mixed']>) {
    if (parts.length === 0) return code;
    const { repository } = this.rig.site;
    const inJudge = new Map((await entriesBefore(repository, judge, code)).map((entry) => [entry.path, entry]));
    const entries: TreeEntry[] = [];
    for (const { path: own, mixed } of parts) {
      const path = fromTop(repository, own);
      if (mixed) entries.push({ path, mode: '100644', object: await storeText(repository, mixed[side]) });
      else entries.push(inJudge.get(path) as TreeEntry);
    }
    const tree = await treeWith(repository, code, entries, join(this.rig.checkout.home, 'combined-index'));
    return commitTree(repository, { tree, parents: [this.from], message: 'Snapshot' });
  }
}

/** The last of the operator's patterns that matches a path decides. One that starts with "!" names code. */
function rulingOf(patterns: string[]) {
  const rules = patterns.map((pattern) => {
    const glob = pattern.replace(/^!?(\.\/)?|\/$/g, '');
    return { isJudge: !pattern.startsWith('!'), matches: picomatch([glob, `${glob}/**`], { dot: true }) };
  });
  return (path: string) => rules.findLast(({ matches }) => matches(path))?.isJudge;
}
