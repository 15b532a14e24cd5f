// Many writers on the same files: versions, rebase, the change feed and concurrency.
import { execFileSync } from 'node:child_process';
import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { lspClient } from '../../support/lsp.ts';
import { refusal, sandbox, until } from '../../support/sandbox.ts';

const code = 'function a() {\n  return 1;\n}\n\nfunction b() {\n  return 2;\n}\n';

describe('versions', () => {
  test('a stale edit is refused with the current version and the difference, even with force', async () => {
    const box = sandbox({ 'a.js': code });
    const { version } = await box.stet.read({ path: 'a.js' });
    box.write('a.js', code.replace('1', '9'));
    const { data } = await refusal(
      box.stet.edit({ edits: [{ path: 'a.js', version, oldText: '2', newText: '3' }], force: true }),
    );
    expect(data).toMatchObject({
      reason: 'stale',
      version: (await box.stet.read({ path: 'a.js' })).version,
      diff: expect.stringContaining('-  return 1;\n+  return 9;'),
    });
    expect((await box.stet.read({ path: 'a.js', since: version })).text).toBe(data!.diff);
  });

  test('an edit by lines needs a version or force', async () => {
    const box = sandbox({ 'a.js': code });
    const edits = [{ path: 'a.js', lines: [2, 2] as [number, number], newText: '  return 5;' }];
    expect(await refusal(box.stet.edit(edits))).toMatchObject({
      reason: 'stale',
      message: expect.stringContaining('2\t  return 1;'),
    });
    await box.stet.edit({ edits, force: true });
    expect(box.text('a.js')).toBe(code.replace('1', '5'));
  });

  const moved = `// header\n\n${code.replace('return 1', 'return (1)')}`;
  const git = (box, ...args) =>
    execFileSync(
      'git',
      ['-c', 'user.name=t', '-c', 'user.email=t@example.com', '-c', 'core.autocrlf=false', ...args],
      { cwd: box.root, stdio: 'ignore' },
    );
  test.each(
    Object.entries({
      'a formatter': (box) => box.write('a.js', moved),
      'a save by rename': (box) => (
        box.write('a.tmp', moved),
        renameSync(box.path('a.tmp'), box.path('a.js'))
      ),
      'a delete and a create': (box) => (rmSync(box.path('a.js')), box.write('a.js', moved)),
      'a git checkout': (box) => (
        box.write('a.js', moved),
        git(box, 'init'),
        git(box, 'add', '.'),
        box.write('a.js', code),
        git(box, 'checkout', '.')
      ),
      'a restart': async (box) => (await box.stet.stopDaemon(), box.write('a.js', moved)),
    }),
  )('rebase follows %s', async (_, change) => {
    const box = sandbox({ 'a.js': code });
    const { version } = await box.stet.read({ path: 'a.js' });
    await change(box);
    const replace = (line) =>
      box.stet.edit({
        rebase: true,
        edits: [{ path: 'a.js', version, lines: [line, line], newText: '  return 7;' }],
      });
    expect((await refusal(replace(2))).reason).toBe('stale');
    await replace(6);
    expect(box.text('a.js')).toBe(moved.replace('2', '7'));
  });

  test('rebase does not follow a common line into other code', async () => {
    const box = sandbox({ 'a.js': 'function a() {\n  return null;\n}\n' });
    const { version } = await box.stet.read({ path: 'a.js' });
    box.write('a.js', 'function b() {\n  return null;\n}\nfunction c() {\n  return null;\n}\n');
    expect(
      (
        await refusal(
          box.stet.edit({
            rebase: true,
            edits: [{ path: 'a.js', version, lines: [2, 2], newText: '  return 1;' }],
          }),
        )
      ).reason,
    ).toBe('stale');
  });

  test.each([2, 3])('rebase does not guess which of two equal lines was deleted (%i)', async (line) => {
    const box = sandbox({ 'a.txt': 'one\nsame\nsame\nlast\n' });
    const { version } = await box.stet.read({ path: 'a.txt' });
    box.write('a.txt', 'one\nsame\nlast\n');
    const edits: any = [{ path: 'a.txt', version, lines: [line, line], newText: 'mine' }];
    expect((await refusal(box.stet.edit({ edits, rebase: true }))).reason).toBe('stale');
  });

  test('with `seen`, only overwriting what someone else changed is stale', async () => {
    const box = sandbox({ 'a.js': code });
    const seen = { 'a.js': (await box.stet.read({ path: 'a.js' })).version };
    box.write('a.js', code.replace('1', '9'));
    const replace = (symbol) =>
      box.stet.edit({ seen, edits: [{ path: 'a.js', symbol, newText: `function ${symbol}() {}` }] });
    expect((await refusal(replace('a'))).reason).toBe('stale');
    expect((await replace('b')).documents[0].missed).toContain('+  return 9;');
  });
});

describe('the change feed', () => {
  test('gives each change once, with its author, symbols and diff', async () => {
    const box = sandbox({ 'a.js': code });
    await box.stet.read({ path: 'a.js' });
    const { cursor } = await box.stet.changes();
    await box.client({ name: 'ada' }).edit({ path: 'a.js', oldText: '2', newText: '3' });
    box.write('a.js', box.text('a.js').replace('1', '9'));
    const next = await box.stet.changes({ cursor });
    expect(next.changes).toMatchObject([
      {
        path: 'a.js',
        kind: 'changed',
        author: 'ada',
        symbols: ['b'],
        diff: expect.stringContaining('+  return 3;'),
      },
      {
        path: 'a.js',
        kind: 'changed',
        author: 'outside',
        symbols: ['a'],
        version: (await box.stet.read({ path: 'a.js' })).version,
      },
    ]);
    expect((await box.stet.changes({ cursor: next.cursor, waitMs: 300 })).changes).toEqual([]);
    await box.client({ name: 'solo', daemon: false }).edit({ path: 'a.js', oldText: '3', newText: '4' });
    expect((await box.stet.changes({ cursor: next.cursor })).changes).toMatchObject([{ author: 'solo' }]);
  });

  test('wakes a waiting client for files that were never loaded, but not ignored ones', async () => {
    const box = sandbox({ '.gitignore': '*.log\n', 'lib/old.txt': 'one\n', 'lib/gone.txt': 'x\n' });
    let { cursor } = await box.stet.changes();
    for (const [act, change] of [
      [
        () => (box.write('noise.log', 'x'), box.write('lib/old.txt', 'two\n')),
        { path: 'lib/old.txt', kind: 'changed' },
      ],
      [() => box.write('new/deep/b.txt', 'b\n'), { path: 'new/deep/b.txt', kind: 'created' }],
      [() => rmSync(box.path('lib/gone.txt')), { path: 'lib/gone.txt', kind: 'deleted', version: null }],
    ] as any) {
      const waiting = box.stet.changes({ cursor, waitMs: 20_000 });
      act();
      const result = await waiting;
      expect(result.changes).toMatchObject([{ ...change, author: 'outside' }]);
      cursor = result.cursor;
    }
  });

  test('notifies subscribers, also after a watched folder is removed and made again', async () => {
    const box = sandbox({ '.gitignore': 'out\n', 'out/a.txt': 'one\n' });
    await box.stet.read({ path: 'out/a.txt' });
    const { heard } = await lspClient(box, { initializationOptions: { subscribe: true } });
    const kinds: string[] = [];
    await box.stet.subscribe(({ kind }) => kinds.push(kind));
    rmSync(box.path('out'), { recursive: true });
    await until(() => kinds.length === 1);
    mkdirSync(box.path('out'));
    box.write('out/a.txt', 'two\n');
    await until(() => kinds.length === 2);
    box.write('out/a.txt', 'three\n');
    await until(() => heard.length === 3 && kinds.length === 3);
    expect(kinds).toEqual(['deleted', 'created', 'changed']);
    expect(heard[2]).toMatchObject({
      method: 'stet/didChange',
      params: { changes: [{ path: 'out/a.txt' }] },
    });
  });

  test('resets a cursor from before a restart', async () => {
    const { stet } = sandbox();
    const { cursor } = await stet.changes();
    await stet.stopDaemon();
    expect(await stet.changes({ cursor, waitMs: 20_000 })).toMatchObject({ reset: true, changes: [] });
  });
});

describe('concurrency', () => {
  async function crowd(box, clients, edits) {
    const names = ['a.txt', 'b.txt', 'c.txt'];
    for (const name of names) box.write(name, 'END\n');
    const wanted: string[] = [];
    await Promise.all(
      clients.map(async (stet, who) => {
        for (let i = 0; i < edits; i++) {
          await stet.edit({ path: names[(who + i) % 3], oldText: 'END', newText: `${who}.${i};\nEND` });
          wanted.push(`${who}.${i};`);
        }
      }),
    );
    expect(names.flatMap((name) => box.text(name).split('\n').slice(0, -2)).sort()).toEqual(wanted.sort());
  }

  test('16 clients make 200 edits each, and each is there once', { timeout: 240_000 }, async () => {
    const box = sandbox();
    await crowd(
      box,
      Array.from({ length: 16 }, () => box.client()),
      200,
    );
  });

  test('clients with no daemon are safe beside it', async () => {
    const box = sandbox();
    await crowd(
      box,
      [box.client(), box.client(), box.client({ daemon: false }), box.client({ daemon: false })],
      40,
    );
  });

  test('a repeated requestId edits nothing, even at once or after a restart', async () => {
    const box = sandbox({ 'a.txt': '' });
    const request = { requestId: 'once', edits: [{ path: 'a.txt', at: 'end' as const, newText: 'line' }] };
    const [first, ...rest] = await Promise.all(
      [box.stet, box.client(), box.client({ daemon: false })].map((stet) => stet.edit(request)),
    );
    await box.stet.stopDaemon();
    expect([...rest, await box.stet.edit(request)]).toEqual([first, first, first]);
    expect((await refusal(box.stet.edit({ ...request, label: 'other' }))).code).toBe(-32602);
    expect(box.text('a.txt')).toBe('line\n');
  });
});
