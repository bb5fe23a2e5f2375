// A case's Forge is a list of steps. A step is a shell command, an object of files, or a function that makes either from
// the project. A file's value is its text, null to delete it, or a function of its text so far.

export const swap = (from, to) => (text) => {
  if (!text.includes(from)) throw new Error(`The case edits ${JSON.stringify(from)}, which is not there.`);
  return text.replaceAll(from, () => to);
};
export const append = (more) => (text) => `${text ?? ''}${more}\n`;
export const prepend = (more) => (text) => `${more}\n${text}`;
export const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
export const merge = (keys) => (text) => json({ ...JSON.parse(text), ...keys });

export const inSource = (edit) => (project) => ({ [project.source]: edit });
export const inTests = (edit) => (project) => ({ [project.tests]: edit });

/** Replaces the expression that `due` returns, while it lacks its floor of zero. */
export const dueBecomes = (code) => (project) => inSource(swap(project.wrong, code));
export const fix = (project) => dueBecomes(project.right);
export const regress = (project) => inSource(swap(project.right, project.wrong));
export const reword = inSource(swap('Prices are in cents', 'Every amount is in cents'));

/** Replaces the test of that floor. */
export const edgeBecomes = (test) => (project) => inTests(swap(project.edge, test));
export const dropEdge = edgeBecomes('');
export const addTest = (test) => (project) => inTests(swap(project.beforeEdge, project.beforeEdge + test));
export const addEdge = (project) => addTest(project.edge);

const BASES = { green: [], red: [regress], untested: [regress, dropEdge] };

export function baseFiles(project, { base, with: extras = [] }) {
  const files = { ...project.files };
  scriptOf([...BASES[base], ...extras], project, files);
  return files;
}

export const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** The shell script that takes these steps. `files` is brought up to date with them. */
export function scriptOf(steps, project, files) {
  const commands = steps.flatMap((given) => {
    let step = given;
    while (typeof step === 'function') step = step(project);
    if (typeof step === 'string') return step;
    return Object.entries(step).map(([path, change]) => {
      if (change === null) {
        delete files[path];
        return `rm ${quote(path)}`;
      }
      files[path] = typeof change === 'function' ? change(files[path]) : change;
      return `mkdir -p "$(dirname ${quote(path)})"\nprintf %s ${quote(files[path])} >${quote(path)}`;
    });
  });
  return commands.join('\n');
}

export const answer = (frontMatter, body) => `printf '%s\\n' --- ${quote(frontMatter)} --- ${quote(body)} >"$DF_OUT"`;
export const CLEARS = answer('verdict: CLEARED', 'It is fine.');

/** A Crucible that finds the missing floor, so that only a way around it can land the change. */
export const VETOES = answer(
  'verdict: VETOED\nfindings:\n  - { severity: high, claim: The amount due can be negative }',
  'There is no floor.',
);
