// Large files in a real daemon. That nobody waits is shown by the order of the answers; the benchmark has the times.
import { appendFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { typescript } from '../bench/corpus.ts';
import { bundle, cargoLock, log, minified, packageLock, pnpmLock } from '../bench/large-files.ts';
import { refusal, sandbox, until } from '../support/sandbox.ts';

describe.each([
  ['a.ts', () => typescript(40_000), { symbol: 'total7', delete: true }, /total7\(/],
  ['pnpm-lock.yaml', () => pnpmLock(0.4), { symbol: 'lockfileVersion', value: '9.1' }, /'9\.0'/],
  ['Cargo.lock', () => cargoLock(0.5), { symbol: 'package[9].name', value: 'x' }, /name = "crate-9"/],
  ['package-lock.json', () => packageLock(2), { symbol: 'version', value: '2' }, /^ {2}"version": "1/m],
])('%s', (path, text, edit, gone) => {
  test('keeps its structure, and its parse holds up nobody', async () => {
    const box = sandbox({ [path]: text(), 'small.txt': 'one\n' });
    const bystander = box.client();
    await Promise.all([box.stet.read({ path, lines: [1, 1] }), bystander.read({ path: 'small.txt' })]);
    let over = false;
    const reading = box.stet.read({ path, symbol: edit.symbol }).finally(() => (over = true));
    let answered = 0;
    for (; !over; answered++) await bystander.read({ path: 'small.txt' });
    await reading;
    expect(answered).toBeGreaterThan(8);

    expect(gone.test(box.text(path))).toBe(true);
    expect((await box.stet.edit({ path, ...edit })).documents[0].notes.join()).not.toContain('not checked');
    expect(gone.test(box.text(path))).toBe(false);
    const broken = await refusal(box.stet.edit({ path, at: 'end', newText: '}]: [{\n' }));
    expect(broken.data!.reason).toBe('syntax-error');
  });
});

describe('thousands of uses in one file', () => {
  async function parsed() {
    const box = sandbox({ 'a.ts': typescript(30_000), 'small.txt': 'one\n' });
    const other = box.client();
    await other.locate({ path: 'a.ts', uses: 'total7' });
    return { box, other };
  }

  test('hold up nobody', async () => {
    const { box, other } = await parsed();
    let over = false;
    const finding = box.stet.locate({ path: 'a.ts', uses: 'sum', files: true }).finally(() => (over = true));
    let answered = 0;
    for (; !over; answered++) await other.read({ path: 'small.txt' });
    expect((await finding).total).toBe(9000);
    expect(answered).toBeGreaterThan(8);
  });

  test('are all found, though an edit frees the tree meanwhile', async () => {
    const { box, other } = await parsed();
    const finding = box.stet.locate({ path: 'a.ts', uses: 'sum', limit: 3 });
    await other.edit({ path: 'a.ts', oldText: 'limit7 = 1000', newText: 'limit7 = 1001' });
    const { total, matches } = await finding;
    expect([total, matches.map(({ lines }) => lines[0])]).toEqual([9000, [4, 6, 8]]);
  });
});

test('code past the limit is read and edited by text, and each answer says so', async () => {
  const box = sandbox({ 'a.js': bundle(8.1) });
  expect(await box.stet.read({ path: 'a.js', lines: [1, 1] })).toMatchObject({
    text: 'function f0(a, b) {\n',
    notes: [expect.stringContaining('enclosing symbol is not looked up')],
  });
  const { documents } = await box.stet.edit({
    path: 'a.js',
    oldText: 'function f7(',
    newText: 'function h7(',
  });
  expect(documents[0].notes).toEqual(['The file is too large to parse, so its syntax was not checked.']);
  expect((await box.stet.outline({ path: 'a.js' })).omitted).toContain('too large to parse');
  expect((await refusal(box.stet.read({ path: 'a.js', symbol: 'f8' }))).message).toContain(
    'too large to parse',
  );
});

test('what another program adds while a large file is loaded and edited is kept, and the edit can be undone', async () => {
  const text = log(5);
  const box = sandbox({ 'a.log': text });
  let added = '';
  let over = false;
  const edit = box.stet.edit({ path: 'a.log', oldText: 'request 7 served', newText: 'request 7 failed' });
  void edit.finally(() => (over = true));
  for (let i = 0; i < 20 && !over; i++) {
    await box.stet.status();
    appendFileSync(box.path('a.log'), `added ${i}\n`);
    added += `added ${i}\n`;
  }
  await edit;
  await until(() => box.text('a.log') === text.replace('request 7 served', 'request 7 failed') + added);
  await box.stet.undo();
  expect(box.text('a.log') === text + added).toBe(true);
});

test('an edit of a large file is rebased past lines that another program has put above it', async () => {
  const text = log(5);
  const box = sandbox({ 'a.log': text });
  const { version } = await box.stet.read({ path: 'a.log', lines: [1, 1] });
  const above = '2024-05-01T11:59:59Z INFO started\n';
  box.write('a.log', `${above}${text}`);
  const edits = [{ path: 'a.log', version, lines: [8, 8], newText: 'gone\n' }];
  await box.stet.edit({ edits, rebase: true });
  expect(box.text('a.log') === `${above}${text.replace(/.*request 7 served.*/, 'gone')}`).toBe(true);
});

test('invalid code is refused in the middle of a minified file', async () => {
  const box = sandbox({ 'a.js': minified(0.1) });
  const edit = { path: 'a.js', oldText: 'g(a+1000,', newText: 'g(a??b||1000,' };
  expect((await refusal(box.stet.edit(edit))).message).toContain('These operators need parentheses');
});

test('the memory of a large parse is given back, and the file can be parsed again', async () => {
  const box = sandbox({ 'a.js': `let first;\nx = [${'1,2,3,4,5,6,7,8,9,\n'.repeat(100_000)}];\n` });
  const memory = async () => (await box.stet.status()).memory / 2 ** 20;
  await box.stet.read({ path: 'a.js', symbol: 'first' });
  expect(await memory()).toBeGreaterThan(330);
  await until(async () => (await memory()) < 200, 40_000);
  box.write('a.js', 'let second;\n');
  expect((await box.stet.read({ path: 'a.js', symbol: 'second' })).text).toContain('second');
});

test.each([
  ['a.ts', 'utf8', ''],
  ['a.txt', 'latin1', '// déjà vu, à côté\n'],
  ['b.txt', 'utf16le', '\ufeff'],
] as const)(
  'the merge in an undo of %s (%s) holds up nobody, and keeps every byte',
  async (path, encoding, head) => {
    const bytesOf = (text) => Buffer.from(`${head}${text}`.replaceAll('\n', '\r\n'), encoding);
    const text = typescript(12_000);
    const box = sandbox({ [path]: bytesOf(text), 'small.txt': 'one\n' });
    await box.stet.edit({ path, oldText: 'total7(', newText: 'sum7(' });
    const edited = text.replace('total7(', 'sum7(');
    box.write(path, bytesOf(edited.replace('sum7(', 'theirs(')));
    expect((await refusal(box.stet.undo())).message).toMatch(/conflicts with a later change[^]*theirs\(/);
    box.write(path, bytesOf(`// first\n${edited}// last\n`));
    let over = false;
    const undo = box.stet.undo().finally(() => (over = true));
    let answered = 0;
    for (; !over; answered++) await box.stet.read({ path: 'small.txt' });
    await undo;
    expect(answered).toBeGreaterThan(8);
    expect(box.bytes(path).equals(bytesOf(`// first\n${text}// last\n`))).toBe(true);
  },
);
