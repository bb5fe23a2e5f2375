import { isDependencyList } from './conventions.ts';
import { pytestOptionsFor } from './doctests.ts';
import { foldersAbove, isUnder, joined } from './paths.ts';
import type { Survey } from './survey.ts';

const STANDARD_MODULES = new Set(
  `abc aifc argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii bisect builtins bz2
  cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall concurrent
  configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm decimal
  difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch
  fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html
  http imaplib imghdr imp importlib inspect io ipaddress itertools json keyword lib2to3 linecache locale logging
  lzma mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt
  ntpath nturl2path numbers opcode operator optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil
  platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pyexpat queue
  quopri random re readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil
  signal site smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl stat
  statistics string stringprep struct subprocess sunau symtable sys sysconfig syslog tabnanny tarfile telnetlib
  tempfile termios textwrap threading time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty
  turtle types typing unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser winreg winsound
  wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo`.split(/\s+/),
);
const SEARCH_PATH = /^\s*pythonpath\s*=\s*(\[[^\]]*|.*)/gim;
/** A list or a table of dependencies, which leaves out the project's own name. */
const DEPENDENCIES =
  /(dependencies|_requires?)\s*=\s*(\[("[^"]*"|'[^']*'|[^\]"'])*|.*(\r?\n[ \t]+.*)*)|^\[.*(dependenc|extras_require).*(\r?\n(?!\[).*)*/gm;

/** PyYAML is imported as `yaml`, and python-dateutil as `dateutil`. */
const plainName = (name: string) =>
  name
    .toLowerCase()
    .replaceAll('-', '_')
    .replace(/^(python_|py)/, '');

function isDeclared(module: string, { change, base }: Survey): boolean {
  const lists = change.base.paths.filter((path) => isDependencyList(path) && /\.(txt|in)$|^Pipfile$/.test(path));
  const texts = [
    ...lists.map((path) => base.read(path).replace(/#.*/g, '')),
    ...['pyproject.toml', 'setup.cfg', 'setup.py'].flatMap((path) => base.read(path).match(DEPENDENCIES) ?? []),
  ];
  return texts.some((text) => text.match(/[\w-]+/g)?.some((name) => plainName(name) === plainName(module)));
}

function searchPathOf(path: string, survey: Survey): string[] {
  const settings = pytestOptionsFor(path, survey).join('\n').matchAll(SEARCH_PATH);
  const named = [...settings].flatMap(([, folders = '']) => folders.match(/[\w./-]+/g) ?? []);
  return ['', 'src', ...named.map((folder) => joined('', folder))];
}

/**
 * Whether a new module takes the place of one that the base's tests import from outside the repository.
 * Any other that they import and lack is what the task is to write.
 */
export function shadowsTestImport(path: string, survey: Survey): boolean {
  const { base } = survey.change;
  if (!/\.pyc?$/.test(path) || base.has(path)) return false;
  const searched = searchPathOf(path, survey);
  return foldersAbove(path).some((root) => {
    if (!searched.includes(root)) return false;
    const module = /^\/?(\w+)(\/|\.pyc?$)/.exec(path.slice(root.length))?.[1];
    if (!module) return false;
    const place = joined(root, module);
    const isOwn = base.has(`${place}.py`) || base.paths.some((one) => isUnder(one, place) && one.endsWith('.py'));
    if (isOwn || !(STANDARD_MODULES.has(module) || isDeclared(module, survey))) return false;
    return survey.base.testsMayRead(`${module}/__init__.py`, survey.checkers());
  });
}
