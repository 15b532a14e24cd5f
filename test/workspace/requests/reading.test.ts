import { mkdirSync, statSync, symlinkSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { limits } from '../../../server/text/limits.ts';
import { refusal, sandbox } from '../../support/sandbox.ts';

const code =
  'export class Cart {\n  add(item) {\n    log(item);\n  }\n\n  drop(item) {\n    log(item, 1);\n  }\n}\n';

test('a write is always seen, even with the same size and time', async () => {
  const box = sandbox({ 'a.txt': '000\n' });
  const { mtime } = statSync(box.path('a.txt'));
  for (let i = 100; i < 200; i++) {
    box.write('a.txt', `${i}\n`);
    utimesSync(box.path('a.txt'), mtime, mtime);
    expect((await box.stet.read({ path: 'a.txt' })).text).toBe(`${i}\n`);
  }
});

test('equal content has an equal version, with a daemon or without', async () => {
  const box = sandbox({ 'a.txt': 'one\n', 'b.txt': 'one\n', 'c.txt': 'one\r\n' });
  const version = async (path, stet = box.stet) => (await stet.read({ path })).version;
  expect(await version('b.txt', box.client({ daemon: false }))).toBe(await version('a.txt'));
  expect(await version('c.txt')).not.toBe(await version('a.txt'));
});

test('read takes each kind of target', async () => {
  const { stet } = sandbox({ 'a.ts': code });
  const read = async (target) => (await stet.read({ path: 'a.ts', ...target })).text;
  expect(await read({})).toBe(code);
  expect(await read({ lines: [8, 99] })).toBe('  }\n}\n');
  expect(await read({ range: { start: { line: 0, character: 13 }, end: { line: 0, character: 17 } } })).toBe(
    'Cart',
  );
  expect(await read({ pattern: 'log(…)', within: { symbol: 'drop' } })).toBe('log(item, 1)');
  expect(await read({ regex: 'log\\(.*\\)', occurrence: 1 })).toBe('log(item)');
  expect(await read({ query: '(method_definition name: (_) @name)', all: true })).toBe('add\ndrop');
  expect((await refusal(read({ oldText: 'log(' }))).data?.candidates).toMatchObject([
    { lines: [3, 3], enclosing: 'Cart.add' },
    { lines: [7, 7], enclosing: 'Cart.drop' },
  ]);
});

test('a long read stops at its budget, and says how to go on', async () => {
  const { stet } = sandbox({ 'a.txt': 'some words here\n'.repeat(50_000) });
  const { text, lines, omitted } = await stet.read({ path: 'a.txt' });
  expect(text).toBe('some words here\n'.repeat(lines[1]));
  expect(omitted).toContain(`[${lines[1] + 1}, 50000]`);
});

test('locate goes over a glob, and leaves out what git does', async () => {
  const { stet } = sandbox({
    '.gitignore': 'out/\n*.gen.ts\n',
    'src/a.ts': code,
    'src/.gitignore': '!keep.gen.ts\n',
    'src/keep.gen.ts': 'log(1);',
    'src/x.gen.ts': 'log(2);',
    'out/a.ts': code,
    'src/b.bin': Buffer.of(0, 1, 2),
  });
  const paths = async (params) =>
    (await stet.locate({ pattern: 'log(…)', ...params })).matches.map(({ path }) => path);
  expect(await paths({ glob: '**/*' })).toEqual(['src/a.ts', 'src/a.ts', 'src/keep.gen.ts']);
  expect(await paths({ glob: 'out/*.ts' })).toEqual(['out/a.ts', 'out/a.ts']);
  expect(await paths({ glob: '**/*.ts', occurrence: 3 })).toEqual(['src/keep.gen.ts']);
  expect(await paths({ glob: '*.py' })).toEqual([]);
  expect(await stet.locate({ glob: '**/*.ts', pattern: 'log(…)', limit: 1 })).toMatchObject({
    matches: [{ lines: [3, 3], text: 'log(item)', captures: ['item'], enclosing: 'Cart.add' }],
    omitted: expect.stringContaining('More matches'),
  });
});

test('a folder is outlined within its budget', async () => {
  const many = Object.fromEntries(Array.from({ length: 300 }, (_, i) => [`lib/deep/file${i}.ts`, code]));
  const { stet } = sandbox({
    '.gitignore': 'out\n',
    'a.ts': code,
    'out/b.ts': code,
    'lib/c.md': '# Title\n',
    ...many,
  });
  const small: any = await stet.outline({ path: '.', budget: 200 });
  expect(small.documents.slice(0, 3).map(({ path }) => path)).toEqual(['.gitignore', 'a.ts', 'lib/c.md']);
  expect(small.documents.length).toBeLessThan(30);
  expect(small.omitted).toContain('budget');
  const whole: any = await stet.outline({ budget: 50_000 });
  expect(whole.documents).toHaveLength(303);
  expect(whole.documents[1].items).toMatchObject([{ name: 'Cart', kind: 'class', lines: [1, 9] }]);
});

test('an encoding is taken from the request, from .editorconfig, or from the text that is quoted', async () => {
  const bytes = iconv.encode('цена = 1\n', 'koi8-r');
  const box = sandbox({
    'a.txt': bytes,
    'b.txt': bytes,
    'set/c.txt': bytes,
    'set/.editorconfig': '[*]\ncharset = latin1\n',
    'set/d.txt': 'plain\n',
  });
  expect((await box.stet.read({ path: 'a.txt', encoding: 'koi8-r' })).text).toBe('цена = 1\n');
  expect((await box.stet.read({ path: 'set/c.txt' })).text).toBe(bytes.toString('latin1'));
  await box.stet.edit({ path: 'b.txt', oldText: 'цена = 1', newText: 'сумма = 1' });
  expect(iconv.decode(box.bytes('b.txt'), 'koi8-r')).toBe('сумма = 1\n');
  await box.stet.edit({ path: 'set/d.txt', oldText: 'plain', newText: 'né' });
  expect(box.bytes('set/d.txt')).toEqual(Buffer.from('né\n', 'latin1'));
  expect((await refusal(box.stet.read({ path: 'a.txt', encoding: 'klingon' }))).code).toBe(-32602);
});

test('a stray byte reads as U+FFFD, and survives being written back', async () => {
  const bytes = Buffer.concat([
    Buffer.from('function f() {\n  // é '),
    Buffer.of(0xff),
    Buffer.from('\n  return 1;\n}\n'),
  ]);
  const box = sandbox({ 'a.js': bytes });
  const { text } = await box.stet.read({ path: 'a.js', symbol: 'f' });
  expect(text).toContain('é \ufffd');
  await box.stet.edit({ path: 'a.js', symbol: 'f', newText: text.replace('1', '2') });
  expect(box.bytes('a.js').toString('latin1')).toBe(bytes.toString('latin1').replace('1', '2'));
});

test('bad input gets its reason, writes nothing, and leaves the daemon serving', async () => {
  const box = sandbox({
    'a.ts': code,
    'src/parser.ts': code,
    'image.png': Buffer.from([137, 80, 0, 0, 0, 13, 1]),
    'huge.txt': '',
  });
  truncateSync(box.path('huge.txt'), limits.fileBytes + 1);
  mkdirSync(join(box.base, 'outside'));
  writeFileSync(join(box.base, 'outside/secret.txt'), 'log');
  symlinkSync(join(box.base, 'outside'), box.path('door'), 'junction');
  const { pid } = await box.stet.status();
  for (const [target, reason, says] of [
    [{ path: 'src/praser.ts', oldText: 'log' }, 'no-such-file', 'Did you mean src/parser.ts?'],
    [{ path: 'a.ts/b.ts', oldText: 'log' }, 'no-such-file', 'no such file'],
    [{ path: 'src', oldText: 'log' }, 'no-such-file', 'a folder'],
    [{ path: 'image.png', oldText: 'P' }, 'binary', 'NUL'],
    [{ path: 'huge.txt', oldText: 'P' }, 'too-large', 'limit'],
    [{ path: '../outside/secret.txt', oldText: 'log' }, 'outside-root', 'outside the root'],
    [{ path: 'door/secret.txt', oldText: 'log' }, 'outside-root', 'by a link'],
    [{ path: 'a.ts', regex: '(' }, 'invalid-pattern', 'regular expression'],
    [{ path: 'a.ts', query: '(nonsense' }, 'invalid-pattern', 'a.ts'],
    [{ path: 'a.ts', pattern: '…' }, 'invalid-pattern', 'a.ts'],
    [{ path: 'a.ts', old_string: 'log' }, undefined, 'did you mean "oldText"'],
    [{ path: 'a.ts', lines: '3' }, undefined, 'lines'],
    [{ path: 'a.ts', oldText: 'log', symbol: 'add' }, undefined, 'within'],
    [{ oldText: 'log' }, undefined, '"path"'],
  ] as any) {
    for (const request of [box.stet.read(target), box.stet.edit({ ...target, newText: 'x' })].map(refusal)) {
      expect(await request).toMatchObject({
        code: reason ? -32803 : -32602,
        reason,
        message: expect.stringContaining(says),
      });
    }
  }
  expect(box.text('a.ts')).toBe(code);
  expect((await box.stet.status()).pid).toBe(pid);
});
