// Preloaded into the built program, to strike at one append to a ledger. AT is "before 12", "during 12" or "after 12",
// or names the first record of a type. The program is killed there, unless FILL names a file to fill its disk with.
const fs = require('node:fs');

const { AT, FILL } = process.env;
const [moment, record] = AT.split(' ');
const append = fs.appendFileSync;
let hasStruck = false;

const isChosen = (text) =>
  text.startsWith('{"entry":') && text.includes(/^\d/.test(record) ? `"seq":${record},` : `"type":"${record}"`);

function strike() {
  hasStruck = true;
  if (!FILL) process.kill(process.pid, 'SIGKILL');
  try {
    for (;;) append(FILL, Buffer.alloc(1 << 20));
  } catch (error) {
    if (error.code !== 'ENOSPC') throw error;
  }
}

fs.appendFileSync = (file, data, ...rest) => {
  if (hasStruck || !isChosen(String(data))) return append(file, data, ...rest);
  const cut = { before: 0, during: data.length >> 1, after: data.length }[moment];
  append(file, data.subarray(0, cut));
  strike();
  append(file, data.subarray(cut));
};
