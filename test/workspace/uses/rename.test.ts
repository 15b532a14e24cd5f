import { afterAll, beforeAll, expect, test } from 'vitest';
import { createTools } from '../../../server/client/index.ts';
import { openSandbox, refusal, sandbox } from '../../support/sandbox.ts';

const FILES = {
  'src/url.ts': '/** See merge. */\nexport function merge(a: string) {\n  return a;\n}\n',
  'src/app.ts': "\ufeffimport { merge } from './url';\r\nconsole.log(`merge ${merge('a')}`);\r\n",
  'test/url.ts': "import * as url from '../src/url';\nurl.merge('merge');",
  'README.md': 'Call merge.\n',
  'data.json': '{"merge": 1}\n',
};
const RENAME = { path: 'src/url.ts', symbol: 'merge', rename: 'join' };
const RENAMED = {
  ...FILES,
  'src/url.ts': FILES['src/url.ts'].replace('merge(', 'join('),
  'src/app.ts': FILES['src/app.ts'].replace('{ merge', '{ join').replace('merge(', 'join('),
  'test/url.ts': FILES['test/url.ts'].replace('merge(', 'join('),
};

test('uses that are not certain are listed by file, and all takes them in one transaction', async () => {
  const box = sandbox(FILES);
  const refused = await refusal(box.stet.edit(RENAME));
  expect(refused.reason).toBe('ambiguous');
  for (const row of [
    '4 identifiers in 3 files',
    'src/url.ts: 2 (declares merge)',
    'src/app.ts: 1, 2',
    'test/url.ts: 2',
  ])
    expect(refused.message).toContain(row);
  expect((await refusal(box.stet.edit({ ...RENAME, all: true, count: 3 }))).reason).toBe('ambiguous');
  expect((await refusal(box.stet.edit({ ...RENAME, all: true, count: 5 }))).reason).toBe('not-found');
  expect(box.tree()).toEqual(FILES);

  const { documents } = await box.stet.edit({ ...RENAME, all: true, count: 4 });
  expect(box.tree()).toEqual(RENAMED);
  expect(documents[0].notes.join()).toContain('5 mentions');
  await box.stet.undo();
  expect(box.tree()).toEqual(FILES);
});

test('a glob limits the uses, and the answer says what it left', async () => {
  const box = sandbox(FILES);
  const { documents } = await box.stet.edit({ ...RENAME, glob: 'src/**', all: true });
  expect(box.tree()).toEqual({ ...RENAMED, 'test/url.ts': FILES['test/url.ts'] });
  expect(documents[0].notes[0]).toContain('1 other file, such as test/url.ts');
});

test.each([{ uses: 'merge' }, { symbol: 'merge', glob: '**/*.ts' }])(
  '%j names the symbol too',
  async (target) => {
    const box = sandbox(FILES);
    await box.stet.edit({ ...target, rename: 'join', all: true });
    expect(box.tree()).toEqual(RENAMED);
  },
);

test('a key in data is renamed alone', async () => {
  const box = sandbox(FILES);
  await box.stet.edit({ glob: '*.json', symbol: 'merge', rename: 'join' });
  await box.stet.edit({ path: 'data.json', symbol: 'join', rename: 'a b' });
  expect(box.tree()).toEqual({ ...FILES, 'data.json': '{"a b": 1}\n' });
});

test('the declaration must be there, at the version that is named', async () => {
  const box = sandbox(FILES);
  const { version } = await box.stet.read({ path: 'src/url.ts' });
  const missed = await refusal(box.stet.edit({ ...RENAME, symbol: 'marge', all: true }));
  expect(missed.reason).toBe('not-found');
  await box.stet.edit({ accept: missed.data!.candidates![0].id });
  expect(box.tree()).toEqual(RENAMED);
  const stale = box.stet.edit({ ...RENAME, symbol: 'join', rename: 'merge', version, all: true });
  expect((await refusal(stale)).reason).toBe('stale');
});

let shared: ReturnType<typeof openSandbox>;
beforeAll(() => {
  shared = openSandbox();
  return shared.stet.status();
});
afterAll(() => shared.dispose());

let folders = 0;
/** Renames in a folder of its own. Gives the first file's new text with the notes, or the refusal. */
async function renamed(files: Record<string, string>, symbol: string, rename: string): Promise<any> {
  const folder = `f${folders++}`;
  for (const [name, text] of Object.entries(files)) shared.write(`${folder}/${name}`, text);
  const path = `${folder}/${Object.keys(files)[0]}`;
  return shared.stet.edit({ path, symbol, rename, glob: `${folder}/**`, all: true }).then(
    ({ documents }) => ({
      text: shared.text(path),
      notes: documents.flatMap(({ notes }) => notes).join(' '),
    }),
    (error) => error,
  );
}

test.each([
  ['a.ts', 'function a() {}', ['', '1a', 'b c', 'x.b', 'b()', 'class', '$&']],
  ['a.py', 'def a(): pass', ['lambda', '$b', 'b-c']],
  ['a.go', 'package p\nfunc a() {}', ['func']],
])('in %s, a new name must be an identifier', async (name, text, names) => {
  for (const rename of names)
    expect(await renamed({ [name]: text }, 'a', rename)).toMatchObject({
      code: -32602,
      message: expect.stringContaining('"rename"'),
    });
});

test('a suite is not the identifiers that share its title', async () => {
  const files = { 'a.test.ts': "describe('cart', () => {\n  it('adds', () => shop.cart.add());\n});\n" };
  expect((await renamed(files, 'cart', 'basket')).message).toContain('no identifier');
});

test('a file that is named after the symbol is pointed out', async () => {
  expect(await renamed({ 'A.java': 'public class A {\n  A() {}\n}\n' }, 'A', 'B')).toEqual({
    text: 'public class B {\n  B() {}\n}\n',
    notes: expect.stringContaining('A.java keeps its name'),
  });
});

test.each([
  ['a sibling', { 'a.py': 'def a(): pass\ndef b(): pass\n' }, 'a'],
  ['a member', { 'a.ts': 'class C {\n  a() {}\n  b() {}\n}\n' }, 'C.a'],
  ['an import', { 'a.py': 'from x import b\ndef a(): pass\n' }, 'a'],
  [
    'a declaration where it is imported',
    { 'a.py': 'def a(): pass\n', 'c.py': 'from m import a\nb = 1\n' },
    'a',
  ],
  ['a parameter that would hide it', { 'a.js': 'function a() {}\nfunction f(b) { a(b); }\n' }, 'a'],
  ['a global that it would hide', { 'a.py': 'def a(): pass\nb(1)\n' }, 'a'],
  [
    'a local that would hide a field',
    { 'A.java': 'class A {\n  int a;\n  void f(int b) { a = b; }\n}\n' },
    'A.a',
  ],
  [
    'another file of the package',
    { 'a.go': 'package p\nfunc a() {}\n', 'b.go': 'package p\nvar b = 1\n' },
    'a',
  ],
  [
    'a method in another file',
    { 'a.go': 'package p\nfunc (t T) a() {}\n', 'b.go': 'package p\nfunc (t *T) b() {}\n' },
    'T.a',
  ],
])('the name is taken by %s', async (_, files, symbol) => {
  expect(await renamed(files, symbol, 'b')).toMatchObject({ reason: 'exists' });
});

test.each([
  ['a member of another class', { 'a.ts': 'class C {\n  a() {}\n}\nclass D {\n  b() {}\n}\n' }, 'C.a'],
  ['a function, for a method', { 'a.py': 'def b(): pass\nclass C:\n    def a(self): b()\n' }, 'C.a'],
  ['a local where it is not used', { 'a.js': 'function a() {}\nfunction f(b) { return b + x.b; }\n' }, 'a'],
  [
    'a variable, for a method',
    { 'A.java': 'class A {\n  void a() {}\n  void f(int b) { a(); g(b); }\n}\n' },
    'A.a',
  ],
  ['another module', { 'a.py': 'def a(): pass\n', 'b.py': 'def b(): pass\n' }, 'a'],
  [
    'a method of another type',
    { 'a.go': 'package p\nfunc (t T) a() {}\n', 'b.go': 'package p\nfunc (u U) b() {}\n' },
    'T.a',
  ],
])('the name is not taken by %s', async (_, files, symbol) => {
  expect((await renamed(files, symbol, 'b')).text).toBe(Object.values(files)[0].replace(/\ba\(/g, 'b('));
});

test.each([
  ['a.js', 'const a = 1;\nsend({ a });\n', 'const b = 1;\nsend({ a: b });\n', 'key stays'],
  [
    'a.js',
    'let a;\nfunction f({ a = 1 }) { return a; }\n',
    'let b;\nfunction f({ a: b = 1 }) { return b; }\n',
    'key stays',
  ],
  ['a.js', 'const a = 1;\nconst o = { a };\no.a;\n', 'const b = 1;\nconst o = { b };\no.b;\n', 'also a key'],
  [
    'a.js',
    'const a = 1;\nmodule.exports = { a };\n',
    'const b = 1;\nmodule.exports = { b };\n',
    'also a key',
  ],
  [
    'a.rs',
    'fn a() {}\nfn f() { S { a }; m::a(); }\n',
    'fn b() {}\nfn f() { S { a: b }; m::b(); }\n',
    'key stays',
  ],
  [
    'a.rs',
    'struct S { a: u8 }\nfn f(a: u8) { S { a }; }\n',
    'struct S { b: u8 }\nfn f(b: u8) { S { b }; }\n',
    'also a key',
  ],
  ['a.rb', 'def a; end\nf(a:)\n', 'def b; end\nf(a: b)\n', 'key stays'],
  [
    'a.cs',
    'class C {\n  int a;\n  object F() => new { a };\n}\n',
    'class C {\n  int b;\n  object F() => new { a = b };\n}\n',
    'key stays',
  ],
])('a shorthand in %s: %j', async (name, before, text, note) => {
  expect(await renamed({ [name]: before }, 'a', 'b')).toEqual({ text, notes: expect.stringContaining(note) });
});

test('a model finds and renames through the tools', async () => {
  const box = sandbox(FILES);
  const { call } = createTools(box.stet);
  expect((await call('locate', { uses: 'merge' })).text).toContain('2 (declared)\texport function merge');
  expect(await call('edit', { edits: [RENAME] })).toMatchObject({
    isError: true,
    text: expect.stringContaining('"all": true'),
  });
  expect(await call('edit', { edits: [{ ...RENAME, all: true }] })).toMatchObject({ isError: false });
  expect(box.tree()).toEqual(RENAMED);
});

test.each([
  ['py', (name, base, method) => `class ${name}(${base}):\n    def ${method}(self):\n        pass\n`],
  ['ts', (name, base, method) => `export class ${name} extends ${base}<Other> {\n  ${method}() {}\n}\n`],
  ['java', (name, base, method) => `class ${name} extends ${base}<Other> {\n  void ${method}() {}\n}\n`],
])('in %s, a name is taken in the types above and below a member’s own', async (extension, type) => {
  const box = sandbox({
    [`base.${extension}`]: type('Base', 'Library', 'run'),
    [`middle.${extension}`]: type('Middle', 'Base', 'rest'),
    [`kid.${extension}`]: type('Kid', 'Middle', 'walk'),
    [`other.${extension}`]: type('Other', 'Library', 'swim'),
  });
  const rename = (file, symbol, rename) =>
    box.stet.edit({ path: `${file}.${extension}`, symbol, rename, all: true });
  expect(await refusal(rename('kid', 'Kid.walk', 'run'))).toMatchObject({
    reason: 'exists',
    message: expect.stringContaining(`Base.run is already declared on line 2 of base.${extension}`),
  });
  expect((await refusal(rename('base', 'Base.run', 'walk'))).reason).toBe('exists');
  await rename('kid', 'Kid.walk', 'swim');
  expect(box.text(`kid.${extension}`)).toBe(type('Kid', 'Middle', 'swim'));
});

test('a rename to the same name is refused, and spells out no shorthand', async () => {
  const box = sandbox({ 'a.js': 'function save() {}\nconst api = { save };\n' });
  const same = await refusal(box.stet.edit({ path: 'a.js', symbol: 'save', rename: 'save', all: true }));
  expect(same.message).toContain('is the name that it has');
});

test('a member may take a reserved word where its language allows that', async () => {
  const text = 'class Bag {\n  drop() {}\n}\nnew Bag().drop();\n';
  const box = sandbox({ 'a.js': text, 'b.js': 'function drop() {}\n' });
  const rename = { path: 'a.js', symbol: 'Bag.drop', rename: 'delete', all: true };
  expect((await refusal(box.stet.edit(rename))).message).toContain('reserved word');
  await box.stet.edit({ ...rename, glob: 'a.js' });
  expect(box.text('a.js')).toBe(text.replaceAll('drop', 'delete'));
});

test('the tools show the undo of a rename in its first file alone', async () => {
  const box = sandbox(FILES);
  const tools = createTools(box.stet);
  await tools.call('edit', { ...RENAME, all: true });
  const { text } = await tools.call('edit', { undo: true });
  expect(text).toContain('export function merge');
  expect(text).toMatch(/src\/app.ts version \w+: reverted\ntest\/url.ts version \w+: reverted$/);
  expect(box.tree()).toEqual(FILES);
});

test('a plain name after a qualifier is pointed out, in the refusal and in the answer', async () => {
  const box = sandbox({ 'a.js': 'function log(line) {\n  console.log(line);\n}\nlog(1);\n' });
  const rename = { path: 'a.js', symbol: 'log', rename: 'trace' };
  const caution = 'may mean another symbol: console. at a.js:2.';
  expect((await refusal(box.stet.edit(rename))).message).toContain(caution);
  expect((await box.stet.edit({ ...rename, all: true })).documents[0].notes.join()).toContain(caution);
});

test('another declaration of the name is pointed out in the answer', async () => {
  const box = sandbox({
    'a.js': 'function join() {}\n',
    'b.js': '\nfunction join() {}\n',
    'c.js': 'join();\n',
  });
  const { documents } = await box.stet.edit({ path: 'a.js', symbol: 'join', rename: 'merge', all: true });
  expect(documents.flatMap(({ notes }) => notes).join()).toContain('also declared at b.js:2, which may be');
});
