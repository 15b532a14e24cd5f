// The walk, judged by git itself.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, sep } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { walk } from '../../server/disk/walk.ts';
import { trialCount } from '../support/random.ts';

let base: string;
let root: string;

beforeEach(() => {
  base = realpathSync.native(mkdtempSync(join(tmpdir(), 'stet-walk-')));
  root = join(base, 'work');
  vi.stubEnv('XDG_CONFIG_HOME', join(base, 'config'));
  vi.stubEnv('GIT_CONFIG_GLOBAL', join(base, 'gitconfig'));
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
  mkdirSync(root);
  git('init');
});

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
  rmSync(base, { recursive: true, force: true });
});

const gitIn = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@b.c', ...args], {
    cwd,
    stdio: 'pipe',
  }).toString();
const git = (...args) => gitIn(root, ...args);

function write(files: Record<string, string>, folder = root) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

const walked = (start = root, top = start) =>
  [...walk(top, start)].map((real) => relative(start, real).replaceAll(sep, '/')).sort();
const listedByGit = (folder = root) =>
  gitIn(folder, 'ls-files', '-co', '--exclude-standard', '-z').split('\0').filter(Boolean).sort();

function expectAsGit(folder: string, files: string[]) {
  expect(listedByGit(folder)).toEqual(files);
  expect(walked(folder)).toEqual(files);
}

test('an inner .gitignore takes back a folder, and the outer rules still hold inside it', () => {
  write({ '.gitignore': 'build/\n*.o\n', 'a/.gitignore': '!build/\n', 'build/x': '' });
  write({ 'a/build/x': '', 'a/build/x.o': '', 'a/build/deep/y': '' });
  expectAsGit(root, ['.gitignore', 'a/.gitignore', 'a/build/deep/y', 'a/build/x']);
});

test("the user's excludes hold: the default file, or core.excludesFile in its place", () => {
  write({ 'a.tmp': '', 'a.bak': '' });
  write({ 'config/git/ignore': '*.tmp\n', excludes: '*.bak\n' }, base);
  expectAsGit(root, ['a.bak']);
  git('config', '--global', 'core.excludesFile', join(base, 'excludes'));
  expectAsGit(root, ['a.tmp']);
});

test('core.ignoreCase holds', () => {
  write({ '.gitignore': 'bin/\n', 'Bin/a': '' });
  git('config', 'core.ignoreCase', 'false');
  expectAsGit(root, ['.gitignore', 'Bin/a']);
  git('config', 'core.ignoreCase', 'true');
  expectAsGit(root, ['.gitignore']);
});

test('a .gitignore above the root holds, unless it leaves the root out', () => {
  write({
    '.gitignore': '*.log\n/sub/gen\nout\n',
    'sub/a.log': '',
    'sub/gen/a': '',
    'sub/a': '',
    'out/a': '',
  });
  expectAsGit(join(root, 'sub'), ['a']);
  expect(walked(join(root, 'out'))).toEqual(['a']);
});

test('another worktree is left out unless the walk starts in it, and there info/exclude holds', () => {
  write({ 'src/a': '' });
  git('add', '.');
  git('commit', '-m', 'a');
  git('worktree', 'add', 'trees/two');
  write({ '.git/info/exclude': '*.mine\n', 'trees/two/a.mine': '' });
  expect(walked()).toEqual(['src/a']);
  expectAsGit(join(root, 'trees/two'), ['src/a']);
  expect(walked(join(root, 'trees/two/src'), root)).toEqual(['a']);
});

test('a repository inside another has its own rules alone', () => {
  write({ '.gitignore': '*.a\n', 'inner/.gitignore': '*.b\n', 'inner/x.a': '', 'inner/x.b': '' });
  git('init', 'inner');
  expect(walked()).toEqual([
    '.gitignore',
    ...listedByGit(join(root, 'inner')).map((name) => `inner/${name}`),
  ]);
});

test('a node_modules that no rule names is left out, until git tracks some of it', () => {
  write({ 'node_modules/a': '', 'fixture/node_modules/b': '' });
  expect(walked()).toEqual([]);
  git('add', 'fixture');
  expect(walked()).toEqual(['fixture/node_modules/b']);
});

test('a folder that was read before shows each change to it and to its rules', () => {
  write({ '.gitignore': '*.log\n', 'a/b/x.log': '', 'a/b/x.txt': '' });
  // Only a folder that has been still for a while is remembered.
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 });
  expectAsGit(root, ['.gitignore', 'a/b/x.txt']);
  write({ '.gitignore': '*.txt\n' });
  expectAsGit(root, ['.gitignore', 'a/b/x.log']);
  write({ 'a/b/new': '' });
  expectAsGit(root, ['.gitignore', 'a/b/new', 'a/b/x.log']);
  write({ '.git/info/exclude': 'new\n' });
  expectAsGit(root, ['.gitignore', 'a/b/x.log']);
});

const FOLDERS = ['a', 'b', 'Ab', 'a b', '[a]'];
const FILES = ['x', 'x.o', 'X.O', 'ab.c', '#x', '!x', ' x', 'é', '{a,b}', 'x-1'];
const PIECES = [
  ...FOLDERS,
  ...FILES,
  '*',
  '**',
  '*',
  '**',
  '*.o',
  'a*',
  '*b',
  '?',
  '[!a]',
  '[^a]*',
  '[a-b]',
].concat(['\\#x', '\\!x', '\\[a]', 'a\\ b', '[[:upper:]]*', 'x-[0-9]', '[a', '??']);

const folder = fc.array(fc.constantFrom(...FOLDERS), { maxLength: 3 });
const pattern = fc
  .tuple(
    fc.constantFrom('', '', '!'),
    fc.constantFrom('', '', '/'),
    fc
      .oneof(fc.constant(1), fc.integer({ min: 1, max: 3 }))
      .chain((length) => fc.array(fc.constantFrom(...PIECES), { minLength: length, maxLength: length })),
    fc.constantFrom('', '', '', '/', '/', '  ', '\r'),
  )
  .map(([not, anchor, pieces, end]) => not + anchor + pieces.join('/') + end);
const tree = fc.record({
  files: fc.array(fc.tuple(folder, fc.constantFrom(...FILES)), { minLength: 25, maxLength: 40 }),
  rules: fc.array(
    fc.tuple(
      folder.map((names) => names.slice(0, 2)),
      fc.array(pattern, { maxLength: 6 }),
    ),
    { minLength: 2, maxLength: 6 },
  ),
  excluded: fc.array(pattern, { maxLength: 2 }),
});

test.skipIf(process.platform !== 'linux').each([false, true])(
  'generated trees are listed as git lists them, with core.ignoreCase %s',
  (ignoreCase) => {
    git('config', 'core.ignoreCase', String(ignoreCase));
    fc.assert(
      fc.property(tree, ({ files, rules, excluded }) => {
        for (const name of [...FOLDERS, ...FILES, '.gitignore'])
          rmSync(join(root, name), { recursive: true, force: true });
        write(Object.fromEntries(files.map(([names, name]) => [join(...names, name), ''])));
        write(
          Object.fromEntries(rules.map(([names, lines]) => [join(...names, '.gitignore'), lines.join('\n')])),
        );
        write({ '.git/info/exclude': excluded.join('\n') });
        expect(walked()).toEqual(listedByGit());
      }),
      { seed: 1, numRuns: Number(process.env.STET_TRIALS ?? trialCount(100)) },
    );
  },
  600_000,
);
