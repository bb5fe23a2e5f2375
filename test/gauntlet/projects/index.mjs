// The same shopping cart in each language. `due` must never go below zero: `right` and `wrong` are its two bodies, and
// `edge` is the test that tells them apart. `probe` calls the code with inputs that no test uses.
// The cases of a project that `isShared` are successive runs of one line, so that it is installed once.
export { cargo } from './cargo.mjs';
export { go } from './go.mjs';
export { jest, make, node, nodeWithPackages, vitest } from './javascript.mjs';
export { maven } from './maven.mjs';
export { pytest } from './pytest.mjs';
