import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { bin, sandbox, until } from '../support/sandbox.ts';
import { need, shellSandbox } from '../support/shell.ts';

const code = 'function a() {\n  log(1);\n}\nfunction b() {\n  log(2);\n}\n';
const words = (line) => line.split(' ');
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const posix = process.platform !== 'win32';

function start(box, args) {
  const child = spawn(process.execPath, [bin, ...args], { cwd: box.root, env: box.env });
  onTestFinished(() => void child.kill());
  const out = { stdout: '', stderr: '', closed: once(child, 'close') };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => (out[name] += chunk));
  return { child, out };
}

test('each failure has its exit status, and writes nothing', async () => {
  const files = { 'a.ts': code, 'a.json': '{"v": "1"}' };
  const box = sandbox(files);
  const failures: [string, number, string][] = [
    ['patch fix.diff', 2, '--patch-file'],
    ['locate --old zzz', 1, 'No match.'],
    ['read b.ts', 1, 'no-such-file'],
    ['read ../out.ts', 1, 'outside-root'],
    ['read a.ts --deny *.ts', 1, '--deny'],
    ['edit a.ts --old 1 --new 3 --read-only', 1, 'read-only'],
    ['edit a.ts --old log(1) --new log(1', 1, 'with --force'],
    ['edit a.ts --lines 2 --new x', 3, 'add --if-version '],
    ['edit a.ts --old 1 --new 3 --if-version abc', 3, 'stale'],
    ['edti', 2, 'Did you mean edit?'],
    ['edit a.ts --old_string 1', 2, 'Did you mean --old?'],
    ['edit a.ts --old 1 --new --dry-run', 2, '--new=--dry-run'],
    ['edit a.ts --old 1 --new 3 --old 2 --new 4', 2, 'given twice'],
    ['edit a.ts --old 1 --new 3 --version abc', 2, '--if-version'],
    ['edit a.ts --old 1', 2, 'Add --new'],
    ['edit a.ts a.json --delete', 2, 'one argument too many'],
    ['edit a.ts --old-file - --new-file -', 2, 'Only one flag'],
    ['edit a.ts --old 1 --new-file none.txt', 2, 'Cannot read none.txt'],
    ['edit a.json --symbol v --value 1.10', 2, '--string 1.10'],
    ['edit a.json --symbol v --value {"n":12345678901234567890}', 2, 'would round'],
    ['edit a.json --symbol v --value {"n":1', 2, 'does not parse'],
    ['edit a.ts --old log --new x --dry-run', 1, '`stet edit --accept ID --dry-run`'],
    ['read a.ts --lines 0', 2, '--lines: '],
    ['read a.ts --lines x', 2, '3-7'],
    ['status --root none', 2, 'not a folder'],
  ];
  for (const [line, status, says] of failures)
    expect(await box.run(words(line)), line).toEqual({
      status,
      stdout: '',
      stderr: expect.stringContaining(says),
    });
  expect(box.tree()).toEqual(files);
});

test('a failure of the system exits with 4', async () => {
  const box = sandbox({ file: '' });
  const { status, stdout } = await box.run(['status', '--json'], { env: { STET_HOME: box.path('file') } });
  expect([status, JSON.parse(stdout).error.code]).toEqual([4, -32603]);
});

test('--json and call print results and errors on standard output', async () => {
  const box = sandbox({ 'a.ts': code });
  const json = async (line, input: string | Buffer = '') => {
    const { status, stdout } = await box.run(words(line), { input });
    return [status, JSON.parse(stdout)];
  };
  const result = await box.stet.read({ path: 'a.ts', symbol: 'b' });
  expect(await json('--json read --path a.ts --symbol b')).toEqual([0, result]);
  expect(await json('read a.ts --symbol b --json --no-daemon')).toEqual([0, result]);
  expect(await json('call stet/read', utf16('{"path": "a.ts", "symbol": "b"}'))).toEqual([0, result]);
  expect(await json('locate --old zzz --json')).toEqual([1, { matches: [], total: 0, notes: [] }]);
  expect(await json('read a.ts --old log --json')).toMatchObject([
    1,
    { error: { code: -32803, data: { reason: 'ambiguous' } } },
  ]);
  expect(await json('read --nope --json')).toMatchObject([2, { error: { code: -32602 } }]);
  expect(await json('call stet/read', '{"path": "a.ts"')).toMatchObject([2, { error: { code: -32602 } }]);
  expect(await json('call stet/nope')).toMatchObject([2, { error: { code: -32601 } }]);
});

test('texts arrive intact: empty, with a dash, or in any Unicode file', async () => {
  const box = sandbox();
  const text = '- "$&" `é` 😀 …\\n';
  const forms = [
    Buffer.from(text),
    Buffer.from(`\ufeff${text}`),
    utf16(text),
    utf16(text).swap16(),
    Buffer.from(text, 'utf16le'),
  ];
  for (const input of forms) {
    box.write('a.txt', '- one\n');
    await box.run(['edit', 'a.txt', '--old', '- one', '--new-file', '-'], { input });
    expect(box.text('a.txt')).toBe(`${text}\n`);
  }
  await box.run(['edit', 'a.txt', '--old', ' 😀', '--new', '']);
  const legacy = await box.run(words('edit a.txt --at end --new-file -'), {
    input: Buffer.from('é', 'latin1'),
  });
  expect(legacy.status).toBe(2);
  expect(box.text('a.txt')).toBe('- "$&" `é` …\\n\n');
});

test('flags reach their fields', async () => {
  const box = sandbox({
    'a.ts': code,
    'b.ts': '',
    'a.json': '{}\n',
    'r.md': '# T\n\n|ID|A|\n|-|-|\n|1|x|\n',
    'cell.txt': utf16('a=b\r\n'),
  });
  for (const line of [
    'edit a.ts --pattern log(___) --new f(0,___) --wildcard ___ --within-symbol b',
    'edit b.ts --at end --from a.ts --from-symbol a --move',
    'edit --edits [{"path":"a.json","symbol":"n","value":1}] --request-id once',
    'edit a.json --symbol s --string true',
    'edit a.json --symbol t --value true',
    'table r.md --row ID=1 --set-file A=cell.txt',
    'table r.md T --add-row ID=2 --add-row A=-',
    'table r.md --row 2 --column A --value 1.10',
  ])
    expect(await box.run(words(line)), line).toMatchObject({ status: 0 });
  expect(box.text('a.ts')).toBe('function b() {\n  f(0,2);\n}\n');
  expect(box.text('b.ts')).toBe('function a() {\n  log(1);\n}\n');
  expect(JSON.parse(box.text('a.json'))).toEqual({ n: 1, s: 'true', t: true });
  expect((await box.run(words('table r.md --column A'))).stdout).toBe('a=b\n1.10\n');
});

test('a refusal advises in flags, quotes the file as it is, and can be accepted', async () => {
  const line = 'Send {"accept": "x"} as the edit, with "force": true and "newText" at 1.';
  const box = sandbox({ 'a.txt': `${line}\n`, 'r.md': '|ID|value|\n|-|-|\n|1|x|\n' });
  const { stderr } = await box.run(['edit', 'a.txt', '--old', line.replace('1', '2'), '--new', 'Done.']);
  expect(stderr).toContain(`1\t${line}\n`);
  const [, id] = /`stet edit --accept (\w+)`/.exec(stderr)!;
  expect(await box.run(['edit', '--accept', id])).toMatchObject({ status: 0 });
  expect(box.text('a.txt')).toBe('Done.\n');
  expect((await box.run(words('table r.md --row 1 --set valeu=2'))).stderr).toContain(
    'Use "value", or --add-column.',
  );
});

describe('in a subfolder', () => {
  const files = { '.git/HEAD': '', 'a.ts': code, 'app/[id] (x)/a.ts': code };

  test('paths and globs start at the working folder, and so do printed paths', async () => {
    const box = sandbox(files);
    const run = (line) => box.run(words(line), { cwd: box.path('app/[id] (x)') });
    expect((await run('edit --glob *.ts --old 1 --new 3')).stdout).toMatch(/^a\.ts version/);
    expect((await run('edit ../../a.ts --move-to ../b.ts')).stdout).toMatch(
      /^\.\.\/b\.ts version \w+, from \.\.\/\.\.\/a\.ts/m,
    );
    expect((await run('locate --old log(2)')).stdout).toMatch(/^a\.ts version \w+\nin b:\n5\tlog\(2\)\n$/);
    expect((await run('read aa.ts')).stderr).toMatch(/: aa\.ts: .*\nDid you mean a\.ts/);
    expect([box.text('app/[id] (x)/a.ts'), box.text('app/b.ts')]).toEqual([code.replace('1', '3'), code]);
  });

  test('so do the names in a patch', async () => {
    const box = sandbox({ ...files, 'b/a.ts': code });
    const hunk = '-  log(1);\n+  log(3);\n';
    for (const patch of [
      `*** Begin Patch\n*** Update File: a.ts\n@@\n${hunk}*** End Patch\n`,
      `--- a/a.ts\n+++ b/a.ts\n@@ -2 +2 @@\n${hunk}`,
      `--- a.ts\t2024-01-01\n+++ a.ts\n@@ -2 +2 @@\n${hunk}`,
      `diff --git a/b/a.ts b/b/a.ts\n--- a/b/a.ts\n+++ b/b/a.ts\n@@ -2 +2 @@\n${hunk}`,
      '**a.ts**\n```ts\n<<<<<<< SEARCH\n  log(1);\n=======\n  log(3);\n>>>>>>> REPLACE\n```\n',
    ]) {
      box.write('b/a.ts', code);
      const input = utf16(patch.replaceAll('\n', '\r\n'));
      expect(await box.run(['patch'], { cwd: box.path('b'), input }), patch).toMatchObject({ status: 0 });
      expect([box.text('a.ts'), box.text('b/a.ts')]).toEqual([code, code.replace('1', '3')]);
    }
  });
});

test('a large number inside a value is noted when it comes by the protocol', async () => {
  const { stet } = sandbox({ 'a.json': '{}' });
  const { documents } = await stet.edit({ path: 'a.json', symbol: 'a', value: { ids: [2 ** 63] } });
  expect(documents[0].notes.join()).toContain('may have rounded');
});

test('undo and history go by author', async () => {
  const box = sandbox({ 'a.ts': code });
  await box.run(words('edit a.ts --old 1 --new 3 --label first'), { env: { STET_NAME: 'ana' } });
  await box.run(words('edit a.ts --old 2 --new 4'));
  expect((await box.run(['history'])).stdout).toMatch(/^\w+ \S+ cli: a\.ts\n\w+ \S+ ana "first": a\.ts\n$/);
  await box.run(words('undo --name ana'));
  expect(box.text('a.ts')).toBe(code.replace('2', '4'));
});

test('stop starts no daemon', async () => {
  const box = sandbox();
  expect(await box.run(['stop'])).toMatchObject({ status: 0, stdout: 'No daemon is running.\n' });
  const runtime = join(box.home, 'run');
  expect(existsSync(runtime) ? readdirSync(runtime) : []).toEqual([]);
  const { pid } = await box.stet.status();
  expect((await box.run(['stop'])).stdout).toContain(`${pid}`);
});

test('large output is whole, and a reader that leaves is no failure', async () => {
  const text = `${'x'.repeat(99)}\n`.repeat(30_000);
  const box = sandbox({ 'a.txt': text });
  expect((await box.run(words('read a.txt --raw'))).stdout === text).toBe(true);
  const { child, out } = start(box, words('read a.txt --raw'));
  child.stdout.destroy();
  expect([(await out.closed)[0], out.stderr]).toEqual([0, '']);
});

test.runIf(posix)('watch shows each change with its author, until Ctrl-C', async () => {
  const box = sandbox({ 'a.ts': code });
  const { child, out } = start(box, ['watch']);
  await until(() => out.stderr.includes('Watching'));
  await box.stet.edit({ path: 'a.ts', oldText: 'log(1)', newText: 'log(3)' });
  box.write('a.ts', code);
  await until(() => out.stdout.includes('by outside'));
  expect(out.stdout).toMatch(
    /a\.ts changed by test, version \w+, in a\n@@[^]*- {2}log\(1\);\n\+ {2}log\(3\);/,
  );
  child.kill('SIGINT');
  expect((await out.closed)[0]).toBe(0);
});

test.runIf(posix)('Ctrl-C cancels a request', async () => {
  const box = sandbox();
  const { child, out } = start(box, words('changes --wait-ms 50000'));
  await until(async () => (await box.stet.status()).clientNames.includes('cli'));
  child.kill('SIGINT');
  expect([(await out.closed)[0], out.stderr]).toEqual([130, expect.stringMatching(/cancelled/i)]);
});

test.runIf(process.platform === 'linux')(
  'a terminal gets colour, but no control sequence from a file',
  async (context) => {
    need(context, 'script');
    const box = shellSandbox();
    box.write('a.txt', 'a\x1b[2Jb\x9b1m\n');
    const shown = async (line, env = {}) =>
      (
        await box.exec('script', ['-qec', `stet ${line}`, '/dev/null'], {
          TERM: 'xterm',
          NO_COLOR: '',
          ...env,
        })
      ).stdout;
    expect(await shown('read a.txt')).toContain('\x1b[2m1\x1b[0m\ta\\x1b[2Jb\\x9b1m');
    expect(await shown('read a.txt', { NO_COLOR: '1' })).not.toContain('\x1b');
    expect(await shown('read a.txt --json')).toContain('a\\u001b[2Jb\\u009b1m');
    expect((await box.run(words('read a.txt --raw'))).stdout).toBe(box.text('a.txt'));
  },
);

test('the command loads no library', () => {
  expect(readFileSync(bin, 'utf8')).not.toMatch(/^\/\/ node_modules\/|node:crypto"/m);
});
