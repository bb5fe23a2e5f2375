import { existsSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { citedCommits, type Finding, type Review } from '../../artifacts/review.ts';
import { git } from '../../system/git.ts';
import { confine, readLines } from './snapshot.ts';

/**
 * Corrects or removes the citations that a gate would refuse, and keeps their findings.
 * `changed` lists the diff's files, which may be deleted or not yet committed.
 */
export async function withRealCitations(review: Review, root: string, changed: string[] = []): Promise<Review> {
  const inGit = (object: string) =>
    git(root, ['cat-file', '-e', object]).then(
      () => true,
      () => false,
    );
  const isCitable = async (path: string) =>
    changed.includes(path) ||
    (existsSync(join(root, '.git')) ? await inGit(`HEAD:${path}`) : (await linesOf(path)) > 0);
  // A link counts as having no lines: git holds only its target's name.
  const linesOf = async (path: string) => {
    const real = await confine(root, path).catch(() => undefined);
    return (real === join(root, path) && (await readLines(real))?.length) || 0;
  };

  async function locate({ file, line, ...finding }: Finding): Promise<Finding> {
    if (!file) return finding;
    const path = relative(root, resolve(root, file));
    const endsLikeIt = changed.filter((one) => one.endsWith(`/${path}`));
    for (const guess of [path, path.replace(/^[ab]\//, ''), ...(endsLikeIt.length === 1 ? endsLikeIt : [])]) {
      if (!guess || !(await isCitable(guess))) continue;
      return { ...finding, file: guess, ...(line && line <= (await linesOf(guess)) && { line }) };
    }
    return finding;
  }

  const unknown: string[] = [];
  for (const hash of citedCommits(review)) if (!(await inGit(`${hash}^{commit}`))) unknown.push(hash);
  const clean = (text: string) => unknown.reduce((rest, hash) => rest.replaceAll(hash, '[unknown]'), text);
  const findings = await Promise.all(review.findings.map((one) => locate({ ...one, claim: clean(one.claim) })));
  return { verdict: review.verdict, findings, body: clean(review.body) };
}
