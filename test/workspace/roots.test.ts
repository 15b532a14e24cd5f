// A file has one lock and one set of buffers, whichever root or sandbox reaches it.
import { spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { addressOf } from '../../server/install/address.ts';
import { stateFolder } from '../../server/install/folders.ts';
import { scripted } from '../editors/scripted.ts';
import { isRunning, outputOf, refusal, sandbox, until } from '../support/sandbox.ts';

const EDITS = Number(process.env.STET_EDITS ?? 60);
const filler = 'filler line\n'.repeat(4000);

/** Adds lines to two files from a process of its own, and gives those that were acknowledged. */
async function writer(box, name, options, paths, wrapper: string[] = [], library = 'dist/index.js') {
  const script = `
    const { Stet } = await import(${JSON.stringify(pathToFileURL(resolve(library)).href)});
    const stet = new Stet(${JSON.stringify({ ...options, daemon: false })});
    for (let i = 0; i < ${EDITS}; i++) {
      await stet.edit(${JSON.stringify(paths)}.map((path) => ({ path, at: 'start', newText: '${name} ' + i })));
      console.log('${name} ' + i);
    }
    await stet.close();`;
  const [command, ...args] = [...wrapper, process.execPath, '--input-type=module', '-e', script];
  const { stdout, stderr } = await outputOf(spawn(command, args, { env: box.env }));
  expect(stderr).toBe('');
  return stdout.split('\n').filter(Boolean);
}

async function expectAllKept(box, writers: Promise<string[]>[]) {
  const acknowledged = (await Promise.all(writers)).flat().sort();
  expect(acknowledged).toHaveLength(EDITS * writers.length);
  for (const name of ['sub/a.txt', 'sub/b.txt'])
    expect(box.text(name).replace(filler, '').split('\n').filter(Boolean).sort()).toEqual(acknowledged);
}

describe('no acknowledged edit is lost', { timeout: 30_000 + EDITS * 500 }, () => {
  const files = { 'sub/a.txt': filler, 'sub/b.txt': filler, 'one/.keep': '', 'two/.keep': '' };

  test('between a root, one inside it, and two that reach in by --allow', async () => {
    const box = sandbox(files);
    const outsider = (name) =>
      writer(box, name, { root: box.path(name), allow: [box.path('sub')] }, ['../sub/a.txt', '../sub/b.txt']);
    await expectAllKept(box, [
      writer(box, 'outer', { root: box.root }, ['sub/a.txt', 'sub/b.txt']),
      writer(box, 'inner', { root: box.path('sub') }, ['a.txt', 'b.txt']),
      outsider('one'),
      outsider('two'),
    ]);
  });

  const sandboxes = [
    ['bwrap', '--dev-bind', '/', '/', '--unshare-pid', '--proc', '/proc'],
    ['unshare', '--pid', '--fork'],
  ].filter(([command, ...args]) => spawnSync(command, [...args, 'true']).status === 0);

  test('between PID namespaces', async ({ skip }) => {
    skip(sandboxes.length === 0, 'Neither bwrap nor unshare may make a PID namespace here.');
    const box = sandbox(files);
    const paths = ['sub/a.txt', 'sub/b.txt'];
    await expectAllKept(
      box,
      [[], ...sandboxes].map((wrapper, i) => writer(box, `in${i}`, { root: box.root }, paths, wrapper)),
    );
  });

  test('beside the first release, on a root above', async ({ skip }) => {
    skip(!process.env.STET_RELEASED, 'STET_RELEASED does not name a build of the release.');
    const box = sandbox(files);
    const library = join(process.env.STET_RELEASED!, 'dist/index.js');
    await expectAllKept(box, [
      writer(box, 'old', { root: box.root }, ['sub/a.txt', 'sub/b.txt'], [], library),
      writer(box, 'inner', { root: box.path('sub') }, ['a.txt', 'b.txt']),
    ]);
  });
});

test('a daemon that always has an edit queued lets another process have its turn', async () => {
  const box = sandbox({ 'busy.txt': '0\n', 'a.txt': 'one\n' });
  let edits = 0;
  let isOver = false;
  const keepEditing = async () => {
    while (!isOver) await box.stet.edit({ path: 'busy.txt', regex: '\\d+', newText: String(++edits) });
  };
  const busy = Promise.all(Array.from({ length: 32 }, keepEditing));
  await until(() => edits > 40);
  const { stderr } = await box.run('edit a.txt --old one --new two --no-daemon'.split(' '));
  isOver = true;
  await busy;
  expect([stderr, box.tree()]).toEqual(['', { 'a.txt': 'two\n', 'busy.txt': `${edits}\n` }]);
});

test('a daemon that is stopping still answers a root inside its own', async () => {
  const slow = Object.fromEntries([1, 2, 3].map((i) => [`${i}.log`, `${'a'.repeat(50)}!\n`]));
  const box = sandbox({ ...slow, 'sub/a.txt': 'one\n' });
  const inner = box.client({ root: box.path('sub'), daemon: false });
  const { pid } = await box.stet.status();
  await inner.read({ path: 'a.txt' });
  box.stet.locate({ glob: '*.log', regex: '^(a+)+$' }).catch(() => {});
  await box.stet.request('stet/stop', {});
  await until(() => !fs.existsSync(addressOf(box.root).socket));
  await inner.edit({ path: 'a.txt', oldText: 'one', newText: 'two' });
  expect(box.text('sub/a.txt')).toBe('two\n');
  await box.stet.close();
  await until(() => !isRunning(pid));
});

test("the lock of another namespace's process counts until it has been silent for a while", async () => {
  const box = sandbox({ 'a.txt': 'one\n' });
  await box.stet.status();
  const entry = join(stateFolder(box.root), 'lock', '999999999-x-elsewhere-1');
  const diesAt = Date.now() + 1000;
  fs.writeFileSync(entry, '');
  fs.utimesSync(entry, new Date(), new Date(diesAt - 15_000));
  await box.stet.edit({ path: 'a.txt', oldText: 'one', newText: '1' });
  expect([Date.now() >= diesAt, box.text('a.txt')]).toEqual([true, '1\n']);
});

describe("an editor on the outer root holds the inner root's file", () => {
  async function nested(plugin = true) {
    const box = sandbox({ 'sub/f.txt': 'one\ntwo\nthree\n' });
    const inner = box.client({ root: box.path('sub') });
    onTestFinished(async () => void (await inner.stopDaemon()));
    const editor = await scripted(box, { plugin });
    await editor.open('sub/f.txt');
    await editor.type('sub/f.txt', 'one\ntwo\nthree\ntyped\n');
    return { box, inner, editor };
  }

  test.each([true, false])('a read sees its text, and an edit goes to it (plugin: %s)', async (plugin) => {
    const { box, inner, editor } = await nested(plugin);
    expect((await inner.read({ path: 'f.txt' })).text).toContain('typed');
    await inner.edit({ path: 'f.txt', oldText: 'one', newText: '1' });
    await inner.edit({ path: 'f.txt', oldText: 'two', newText: '2' });
    expect(editor.text('sub/f.txt')).toBe('1\n2\nthree\ntyped\n');
    expect(box.text('sub/f.txt')).toBe(plugin ? '1\n2\nthree\ntyped\n' : 'one\ntwo\nthree\n');
  });

  test('with save = edit, the disk gets each edit and none of the typing, from either root', async () => {
    const { box, inner, editor } = await nested();
    editor.on.flush = (params) => ({ ...editor.flush(params), save: 'edit' });
    editor.on.didWrite = () => null;
    editor.on.apply = ({ documents: [{ edits }] }) => {
      const lines = editor.text('sub/f.txt').split('\n');
      for (const { range, newText } of edits) lines[range.start.line] = newText;
      void editor.type('sub/f.txt', lines.join('\n'));
      return { applied: true, saved: false };
    };
    await inner.edit({ path: 'f.txt', oldText: 'one', newText: '1' });
    await box.stet.edit({ path: 'sub/f.txt', oldText: 'two', newText: '2' });
    await inner.edit({ path: 'f.txt', oldText: 'three', newText: '3' });
    expect([editor.text('sub/f.txt'), box.text('sub/f.txt')]).toEqual(['1\n2\n3\ntyped\n', '1\n2\n3\n']);
  });

  test('a search finds its text', async () => {
    const { inner } = await nested();
    expect((await inner.locate({ glob: '*.txt', oldText: 'typed' })).matches).toMatchObject([
      { path: 'f.txt' },
    ]);
  });

  test('a delete is refused until the editor has gone', async () => {
    const { box, inner, editor } = await nested();
    expect((await refusal(inner.edit({ path: 'f.txt', delete: true }))).reason).toBe('editor-conflict');
    await editor.kill();
    await until(() => inner.edit({ path: 'f.txt', delete: true }).catch(() => false));
    expect(box.tree()).toEqual({});
  });
});

test("an editor on the inner root holds the outer root's file", async () => {
  const box = sandbox({ 'sub/.git/HEAD': '', 'sub/f.txt': 'one\n' });
  const root = box.path('sub');
  onTestFinished(async () => void (await box.client({ root }).stopDaemon()));
  const editor = await scripted({ ...box, root });
  await editor.open('sub/f.txt');
  await editor.type('sub/f.txt', 'one\ntyped\n');
  await box.stet.edit({ path: 'sub/f.txt', oldText: 'typed', newText: 'edited' });
  expect(editor.text('sub/f.txt')).toBe('one\nedited\n');
});
