import { expect, test } from 'vitest';
import { seatbeltOptions } from '../../../harness/system/sandbox/seatbelt.ts';

const ODD = '/made-up/my "projét") (allow default';
const confinement = {
  hidden: ['/made-up/state', `${ODD}/inner/.git`],
  readable: [`${ODD}/inner/.git/objects`],
  writable: ['/made-up/state/code', ODD],
  sockets: ['/made-up/docker.sock'],
  network: true,
};

/** The profile's lines, with each parameter's value in its place. */
function linesOf(changes = {}) {
  const options = seatbeltOptions({ ...confinement, ...changes });
  const values = Object.fromEntries(options.filter((one) => /^P\d+=/.test(one)).map((one) => one.split(/=(.*)/, 2)));
  return options
    .at(-1)
    .replace(/\(param "(\w+)"\)/g, (_, name) => values[name])
    .split('\n');
}

test('no path is part of the profile’s text', () => {
  expect(seatbeltOptions(confinement).slice(-2)).toEqual(['-p', expect.not.stringContaining('made-up')]);
});

test('an inner path’s rule follows the outer one’s, and so overrides it', () => {
  const wanted = [
    '(deny file-write*)',
    '(deny file-read-data file-write* (subpath /made-up/state))',
    '(allow file-read-data file-write* (subpath /made-up/state/code))',
    `(allow file-read-data file-write* (subpath ${ODD}))`,
    `(deny file-read-data file-write* (subpath ${ODD}/inner/.git))`,
    `(allow file-read-data (subpath ${ODD}/inner/.git/objects))`,
    `(deny file-write-unlink (literal ${ODD}/inner))`,
    '(allow network-outbound (remote unix-socket (path-literal /made-up/docker.sock)))',
  ];
  expect(linesOf().filter((line) => wanted.includes(line))).toEqual(wanted);
});

test('the network is cut only when asked', () => {
  const cut = '(deny network-outbound (remote ip))';
  expect([linesOf().includes(cut), linesOf({ network: false }).includes(cut)]).toEqual([false, true]);
});
