// Other tools never see a commit's scratch files, and a tidy-up after a crash leaves nothing unsaid.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Stet } from '../../server/client/index.ts';
import { stateFolder } from '../../server/install/folders.ts';
import { bin, sandbox } from '../support/sandbox.ts';

const names = ['a/1.txt', 'a/2.txt', 'b/3.txt', 'b/4.txt'];
const all = (text) => Object.fromEntries(names.map((name) => [name, text]));
const step = (n) => names.map((path) => ({ path, oldText: `step ${n}\n`, newText: `step ${n + 1}\n` }));
const textsIn = (root) =>
  Object.fromEntries(names.map((name) => [name, fs.readFileSync(join(root, name), 'utf8')]));
const git = (root, ...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8' });

const otherDevice = fs.existsSync('/dev/shm') && fs.statSync('/dev/shm').dev !== fs.statSync('/tmp').dev;
const places = ['the state folder', "git's folder", 'the workspace'];

/** A repository whose scratch files go to one of the three places. */
function repository(place, skip) {
  skip(place !== places[0] && !otherDevice, 'There is no second file system at /dev/shm.');
  const box = sandbox(all('step 0\n'));
  const other = place === places[0] ? undefined : fs.mkdtempSync('/dev/shm/stet-');
  if (other) {
    onTestFinished(() => fs.rmSync(other, { recursive: true, force: true }));
    box.env.STET_HOME = process.env.STET_HOME = other;
  }
  git(box.root, 'init', '-q', ...(place === places[2] ? ['--separate-git-dir', join(other!, 'git')] : []));
  git(box.root, 'add', '-A');
  return box;
}

/** Leaves two of the four files new. */
async function crash(box) {
  const args = ['--require', resolve('test/support/die-at.cjs'), bin, 'call', 'stet/edit', '--no-daemon'];
  const child = spawn(process.execPath, args, { cwd: box.root, env: { ...box.env, DIE_AT: 'renameSync 3' } });
  child.stdin.end(JSON.stringify({ edits: step(0) }));
  await once(child, 'exit');
  expect(Object.values(textsIn(box.root))).toEqual(['step 1\n', 'step 1\n', 'step 0\n', 'step 0\n']);
}

describe.each(places)('with scratch files in %s', (place) => {
  test('git add -A beside edits stages none, and does not fail', { timeout: 120_000 }, async ({ skip }) => {
    const box = repository(place, skip);
    const stet = box.client({ daemon: false });
    let adding = true;
    const editing = (async () => {
      for (let n = 0; adding; n++) await stet.edit(step(n));
    })();
    const runs = Number(process.env.STET_ADDS ?? 25);
    const script = `for i in $(seq ${runs}); do git add -A || echo failed; git ls-files; done`;
    const { stdout } = await promisify(execFile)('sh', ['-c', script], { cwd: box.root });
    adding = false;
    await editing;
    expect([...new Set(stdout.trim().split('\n'))]).toEqual(names);
    expect(fs.readdirSync(box.path('a'))).toEqual(['1.txt', '2.txt']);
  });

  test('a crash and a renamed root leave the transaction absent', async ({ skip }) => {
    const box = repository(place, skip);
    await crash(box);
    const root = `${box.root}-renamed`;
    fs.renameSync(box.root, root);
    fs.mkdirSync(box.root);
    const stet = new Stet({ root, daemon: false });
    expect((await stet.status()).notes).toEqual([]);
    await stet.close();
    expect([textsIn(root), fs.readdirSync(join(root, 'a'))]).toEqual([all('step 0\n'), ['1.txt', '2.txt']]);
  });

  test('after a crash and git clean, it is absent, or status says what is left and undo takes that back', async ({
    skip,
  }) => {
    const box = repository(place, skip);
    await crash(box);
    git(box.root, 'clean', '-fdxq');
    const stet = box.client({ daemon: false });
    const { notes } = await stet.status();
    if (place === places[2]) {
      expect(notes).toEqual([expect.stringContaining('only in a/1.txt, a/2.txt.')]);
      const [{ id, label }] = (await stet.history()).transactions;
      expect(label).toContain('2 of 4 files');
      await stet.undo({ transaction: id });
    }
    expect([textsIn(box.root), (await stet.status()).notes]).toEqual([all('step 0\n'), []]);
  });
});

test.each([
  [['a'], 'step 1\n'.repeat(4), []],
  [['b'], 'step 0\n'.repeat(4), []],
  [['a', 'b'], 'step 1\nstep 1\nstep 0\nstep 0\n', [expect.stringContaining('a/1.txt, a/2.txt')]],
])('after a crash and a rename of %j, it is whole, absent, or noted', async (folders, texts, notes) => {
  const box = sandbox(all('step 0\n'));
  await crash(box);
  for (const folder of folders) fs.renameSync(box.path(folder), box.path(`${folder}2`));
  expect((await box.stet.status()).notes).toEqual(notes);
  expect(Object.values(box.tree()).join('')).toBe(texts);
});

test('a state folder on another mount of the same device is found out, and the edit lands', async () => {
  const box = sandbox(all('step 0\n'));
  const rename = fs.renameSync;
  const spy = vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
    if (String(from).startsWith(box.home)) throw Object.assign(new Error('EXDEV'), { code: 'EXDEV' });
    rename(from, to);
  });
  onTestFinished(() => spy.mockRestore());
  await box.client({ daemon: false }).edit(step(0));
  expect(box.tree()).toEqual(all('step 1\n'));
});

test('a commit of many files lands, is undone, and leaves nothing behind', async () => {
  const many = Object.fromEntries(Array.from({ length: 60 }, (_, i) => [`d${i % 4}/${i}.txt`, `old ${i}\n`]));
  const box = sandbox(many);
  await box.stet.edit({ glob: '**/*.txt', oldText: 'old', newText: 'new', all: true });
  expect(Object.values(box.tree()).filter((text) => text.startsWith('new'))).toHaveLength(60);
  await box.stet.undo();
  expect(box.tree()).toEqual(many);
  await expect
    .poll(
      () =>
        ['commits', `${basename(stateFolder(box.root))}/journal`].flatMap((name) =>
          fs.readdirSync(join(box.home, 'state', name)),
        ),
      { timeout: 20_000 },
    )
    .toEqual([]);
});
