// Other programs write while stet does: nothing of theirs is lost, and the feed tells all of it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join, resolve } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { refusal, sandbox, until } from '../../support/sandbox.ts';

afterEach(() => vi.restoreAllMocks());

const onWindows = process.platform === 'win32';
const atStart = (path, newText = 'ours') => ({ path, at: 'start' as const, newText });

/** Has others act just before and just after a commit first renames a file into the workspace. */
function aroundRename(before, after) {
  const rename = fs.renameSync;
  const spy = vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
    if (!String(to).endsWith('.txt')) return rename(from, to);
    spy.mockRestore();
    before();
    rename(from, to);
    after();
  });
}

describe('during a commit', () => {
  test('appends on both sides of the rename are kept, and the edit lands once', async () => {
    const box = sandbox({ 'a.txt': 'one\n' });
    const append = (text) => () => fs.appendFileSync(box.path('a.txt'), text);
    aroundRename(append('early\n'), append('late\n'));
    await box.client({ daemon: false }).edit(atStart('a.txt'));
    expect(box.text('a.txt').split('\n').sort()).toEqual(['', 'early', 'late', 'one', 'ours']);
  });

  test.each([
    ['an append', (path) => fs.appendFileSync(path, 'theirs\n'), 'ours\nb\ntheirs\n'],
    ['a rewrite', (path) => fs.writeFileSync(path, 'theirs\n'), 'ours\ntheirs\n'],
  ])('%s to a later file never makes an earlier one take its edit twice', async (_, write, b) => {
    const box = sandbox({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
    aroundRename(
      () => write(box.path('b.txt')),
      () => fs.appendFileSync(box.path('a.txt'), 'theirs\n'),
    );
    await box.client({ daemon: false }).edit([atStart('a.txt'), atStart('b.txt')]);
    expect(box.tree()).toEqual({ 'a.txt': 'ours\na\ntheirs\n', 'b.txt': b });
  });

  test('an edit that cannot be taken back from under a rewrite is reported, not repeated', async () => {
    const box = sandbox({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
    aroundRename(
      () => box.write('b.txt', 'theirs\n'),
      () => box.write('a.txt', 'ours\nA\n'),
    );
    const error = await refusal(box.client({ daemon: false }).edit([atStart('a.txt'), atStart('b.txt')]));
    expect([error.reason, error.message]).toEqual(['outcome-unknown', expect.stringContaining('a.txt')]);
    expect(box.tree()).toEqual({ 'a.txt': 'ours\nA\n', 'b.txt': 'theirs\n' });
  });

  test.skipIf(onWindows)('an appender that opened the file before the edit is still heard', async () => {
    const box = sandbox({ 'a.txt': 'one\n' });
    const fd = fs.openSync(box.path('a.txt'), 'a');
    await box.stet.edit(atStart('a.txt'));
    fs.writeSync(fd, 'theirs\n');
    fs.closeSync(fd);
    await until(() => box.text('a.txt').includes('theirs'));
    expect(box.text('a.txt')).toBe('ours\none\ntheirs\n');
  });

  test.skipIf(onWindows)('a process that appends in a loop loses no line', { timeout: 90_000 }, async () => {
    const box = sandbox({ 'a.txt': 'top\n', 'b.txt': 'top\n' });
    await box.stet.status();
    const count = Number(process.env.STET_APPENDS ?? 500);
    const script = `for (let i = 0; i < ${count}; i++) {
      for (const name of ['a.txt', 'b.txt']) fs.appendFileSync(name, 'theirs ' + i + '\\n');
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * 6);
    }`;
    const writer = spawn(process.execPath, ['-e', script], { cwd: box.root });
    let writing = true;
    void once(writer, 'exit').then(() => (writing = false));
    const wanted = ['', 'top', ...Array.from({ length: count }, (_, i) => `theirs ${i}`)];
    for (let i = 0; writing; i++) {
      await box.stet.edit([atStart('a.txt', `ours ${i}`), atStart('b.txt', `ours ${i}`)]).then(
        () => wanted.push(`ours ${i}`),
        (error) => expect(error.reason).toBe('stale'),
      );
    }
    const lines = (name) => box.text(name).split('\n').sort();
    await expect
      .poll(() => [lines('a.txt'), lines('b.txt')], { timeout: 20_000 })
      .toEqual([wanted.sort(), wanted]);
  });
});

describe('the feed', () => {
  async function following(files) {
    const box = sandbox(files);
    const heard: any[] = [];
    await box.stet.changes();
    let marked = false;
    await box.stet.subscribe((change) => (change.path === 'mark' ? (marked = true) : heard.push(change)));
    /** The watcher reports in order, so once a later write is heard, no earlier one is still to come. */
    async function drain() {
      box.write('mark', 'mark\n');
      await until(() => marked);
    }
    return { box, heard, drain };
  }

  test('tells of a change to a file that is read or edited at once after it', async () => {
    const { box, heard, drain } = await following({ 'a.txt': 'a\n', 'b.txt': 'b\n', 'c.txt': 'c\n' });
    await box.stet.read({ path: 'c.txt' });
    box.write('a.txt', 'theirs\n');
    await box.stet.read({ path: 'a.txt' });
    box.write('b.txt', 'theirs\n');
    await box.stet.edit(atStart('b.txt'));
    await until(() => heard.length >= 3);
    await drain();
    expect(heard.map(({ path, author }) => `${path} ${author}`).sort()).toEqual([
      'a.txt outside',
      'b.txt outside',
      'b.txt test',
    ]);
    expect(heard.findLast(({ path }) => path === 'b.txt').author).toBe('test');
  });

  test('ends on the last of several quick writes', async () => {
    const { box, heard } = await following({ 'a.txt': 'a\n' });
    box.write('a.txt', 'first\n');
    await until(() => heard.length > 0);
    box.write('a.txt', 'second\n');
    await until(() => heard.at(-1).diff?.includes('+second'));
    expect(heard.at(-1)).toMatchObject({ path: 'a.txt', kind: 'changed' });
  });

  test('follows a folder that is renamed', async () => {
    const { box, heard } = await following({ 'old/a.txt': 'a\n', 'old/deep/b.txt': 'b\n' });
    await box.stet.read({ path: 'old/a.txt' });
    fs.renameSync(box.path('old'), box.path('new'));
    await until(() => heard.length >= 4);
    expect(heard.map(({ path, kind }) => `${kind} ${path}`).sort()).toEqual([
      'created new/a.txt',
      'created new/deep/b.txt',
      'deleted old/a.txt',
      'deleted old/deep/b.txt',
    ]);
  });

  test.skipIf(onWindows)('shows nothing of where a link that replaced a file leads', async () => {
    const { box, heard, drain } = await following({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
    for (const path of ['a.txt', 'b.txt']) await box.stet.read({ path });
    fs.writeFileSync(join(box.base, 'private.txt'), 'private\n');
    for (const name of ['a.txt', 'b.txt']) fs.rmSync(box.path(name));
    fs.symlinkSync(join(box.base, 'private.txt'), box.path('a.txt'));
    fs.mkdirSync(box.path('b.txt'));
    await until(() => new Set(heard.map(({ path }) => path)).size === 2);
    await drain();
    expect(JSON.stringify(heard)).not.toContain('private');
  });

  test.skipIf(onWindows)('names the author under both names of a hard link', async () => {
    const box = sandbox({ 'a.txt': 'a\n' });
    fs.linkSync(box.path('a.txt'), box.path('b.txt'));
    await box.stet.read({ path: 'b.txt' });
    const { cursor } = await box.stet.changes();
    await box.stet.edit(atStart('a.txt'));
    expect((await box.stet.changes({ cursor })).changes).toMatchObject([
      { path: 'a.txt', author: 'test' },
      { path: 'b.txt', author: 'test' },
    ]);
  });

  test('with no watches left says so, and still tells of loaded documents', async () => {
    const box = sandbox({ 'lib/a.txt': 'one\n' });
    const preload = JSON.stringify(resolve('test/support/no-watches.cjs'));
    await box.run(['read', 'lib/a.txt'], { env: { NODE_OPTIONS: `--require ${preload}` } });
    const { cursor } = await box.stet.changes();
    const waiting = box.stet.changes({ cursor, waitMs: 20_000 });
    // Requests are taken in order, so this answer shows that the daemon is waiting.
    await box.stet.status();
    box.write('lib/a.txt', 'two\n');
    expect(await waiting).toMatchObject({
      changes: [{ path: 'lib/a.txt', author: 'outside' }],
      notes: [expect.stringContaining('ENOSPC')],
    });
    expect((await box.stet.status()).notes).toEqual([expect.stringContaining('ENOSPC')]);
    box.write('lib/a.txt', 'six\n');
    await box.stet.edit(atStart('lib/a.txt'));
    expect(box.text('lib/a.txt')).toBe('ours\nsix\n');
  });

  test(
    'still tells of a document that was dropped under the memory budget',
    { timeout: 60_000 },
    async () => {
      const large = Array.from({ length: 8 }, (_, i) => [
        `${i}.txt`,
        `${i}\n${`${'x'.repeat(999)}\n`.repeat(4000)}`,
      ]);
      const box = sandbox({ 'a.txt': 'one\n', ...Object.fromEntries(large) });
      const { version } = await box.stet.read({ path: 'a.txt' });
      const { cursor } = await box.stet.changes();
      for (const [path] of large) await box.stet.read({ path, lines: [1, 1] });
      await until(async () => (await box.stet.status()).documents < large.length);
      box.write('a.txt', 'zero\none\n');
      expect((await box.stet.changes({ cursor, waitMs: 20_000 })).changes).toMatchObject([{ path: 'a.txt' }]);
      await box.stet.edit({ rebase: true, edits: [{ path: 'a.txt', version, lines: [1, 1], newText: '1' }] });
      expect(box.text('a.txt')).toBe('zero\n1\n');
    },
  );
});
