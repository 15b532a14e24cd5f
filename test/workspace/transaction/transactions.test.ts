import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'gpt-tokenizer';
import { describe, expect, test } from 'vitest';
import { refusal, sandbox } from '../../support/sandbox.ts';
import { hasPublicSuite } from '../../support/public.ts';

const twice = 'function open(f) {\n  check(f);\n}\n\nfunction close(f) {\n  check(f);\n}\n';

describe('a transaction', () => {
  test('locates every edit in the text as it was', async () => {
    const box = sandbox({ 'a.txt': 'left\nright\n' });
    await box.stet.edit({
      path: 'a.txt',
      edits: [
        { oldText: 'left', newText: 'right' },
        { oldText: 'right', newText: 'left' },
      ],
    });
    expect(box.text('a.txt')).toBe('right\nleft\n');
  });

  test('reports every failed edit, and writes none', async () => {
    const files = { 'a.js': twice, 'b.txt': 'one\n' };
    const box = sandbox(files);
    const { data, message } = await refusal(
      box.stet.edit([
        { path: 'b.txt', oldText: 'one', newText: 'two' },
        { path: 'a.js', oldText: 'check', newText: 'x' },
        { path: 'c.txt', delete: true },
      ]),
    );
    expect(data).toMatchObject({
      reason: 'ambiguous',
      edit: 1,
      path: 'a.js',
      others: [{ reason: 'no-such-file', edit: 2 }],
    });
    expect(message).toMatch(/line 2, in open[^]*line 6, in close[^]*Nothing was written/);
    expect(box.tree()).toEqual(files);
  });

  test('refuses edits of the same text', async () => {
    const { stet } = sandbox({ 'a.txt': 'one two three\n', 'b.txt': 'aaa\n' });
    const reason = async (...edits) => (await refusal(stet.edit({ path: 'a.txt', edits }))).reason;
    expect(
      await reason({ oldText: 'one two', newText: '1 two' }, { oldText: 'two three', newText: 'two 3' }),
    ).toBe('overlap');
    expect(await reason({ oldText: 'one', newText: '1' }, { delete: true })).toBe('overlap');
    expect(await reason({ path: 'b.txt', oldText: 'aa', newText: 'b', all: true })).toBe('overlap');
    expect(await reason({ path: 'c.txt', create: '1' }, { path: 'c.txt', create: '2' })).toBe('overlap');
  });

  test('says when the edits would land in sequence', async () => {
    const box = sandbox();
    const edits = [
      { create: 'let a = 1;\n' },
      { oldText: 'a = 1', newText: 'a = [1' },
      { oldText: '[1', newText: '[1, 2]' },
    ];
    expect((await refusal(box.stet.edit({ path: 'a.js', edits }))).message).toContain('"sequential": true');
    await box.stet.edit({ path: 'a.js', edits, sequential: true });
    expect(box.text('a.js')).toBe('let a = [1, 2];\n');
  });

  test('as a dry run gives the diff and the version that it would make', async () => {
    const box = sandbox({ 'a.txt': 'one\ntwo\n' });
    const edits = [{ path: 'a.txt', oldText: 'two', newText: '2' }];
    const dry = await box.stet.edit({ edits, dryRun: true });
    expect(dry).toMatchObject({
      transaction: null,
      diff: '--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n',
    });
    expect(box.text('a.txt')).toBe('one\ntwo\n');
    expect((await box.stet.edit(edits)).documents[0].version).toBe(dry.documents[0].version);
  });

  test('creates, moves, swaps and deletes files', async () => {
    const box = sandbox({ 'a.txt': 'A\n', 'b.txt': 'B\n', 'c.txt': 'C\n', 'd.bin': Buffer.of(0, 1) });
    await box.stet.edit([
      { path: 'a.txt', moveTo: 'b.txt' },
      { path: 'b.txt', moveTo: 'a.txt' },
      { path: 'c.txt', oldText: 'C', newText: 'C2' },
      { path: 'c.txt', moveTo: 'deep/er/c.txt' },
      { path: 'c.txt', create: 'new\r\n' },
      { path: 'd.bin', delete: true },
    ]);
    expect(box.tree()).toEqual({
      'a.txt': 'B\n',
      'b.txt': 'A\n',
      'c.txt': 'new\r\n',
      'deep/er/c.txt': 'C2\n',
    });
  });

  test('overwrites a file only with its version or with force, and keeps its conventions', async () => {
    const box = sandbox({ 'a.txt': '\ufeffone\r\n', 'b.txt': 'B' });
    const { data } = await refusal(box.stet.edit({ path: 'a.txt', create: 'x\ny\n' }));
    expect(data?.reason).toBe('exists');
    await box.stet.edit({ path: 'a.txt', create: 'x\ny\n', version: data?.version });
    expect(box.text('a.txt')).toBe('\ufeffx\r\ny\r\n');
    expect((await refusal(box.stet.edit({ path: 'b.txt', moveTo: 'a.txt' }))).reason).toBe('exists');
    await box.stet.edit({ edits: [{ path: 'b.txt', moveTo: 'a.txt' }], force: true });
    expect(box.tree()).toEqual({ 'a.txt': 'B' });
  });

  test('makes a new file as .editorconfig asks', async () => {
    const box = sandbox({
      '.editorconfig': '[*.js]\nindent_style = tab\nend_of_line = crlf\ncharset = utf-8-bom\n',
    });
    await box.stet.edit({ path: 'src/a.js', create: 'if (a) {\n  b(`\n  kept`);\n}\n' });
    expect(box.text('src/a.js')).toBe('\ufeffif (a) {\r\n\tb(`\r\n  kept`);\r\n}\r\n');
  });

  test('moves code between files without retyping', async () => {
    const box = sandbox({
      'a.js': '/** Says $1 … */\nfunction f() {}\n\nfunction h() {}\n',
      'b.js': 'function g() {}\r\n',
    });
    await box.stet.edit({
      path: 'b.js',
      symbol: 'g',
      at: 'after',
      from: { path: 'a.js', symbol: 'f' },
      move: true,
    });
    expect(box.tree()).toEqual({
      'a.js': 'function h() {}\n',
      'b.js': 'function g() {}\r\n\r\n/** Says $1 … */\r\nfunction f() {}\r\n',
    });
  });

  test('over a glob counts the matches of all its files', async () => {
    const box = sandbox({ 'a.js': 'log(1);\n', 'lib/b.js': 'log(2);\nlog(3);\n', 'c.js': 'x();\n' });
    const edit = { glob: '**/*.js', pattern: 'log(…)', newText: 'trace(…)' };
    expect((await refusal(box.stet.edit({ ...edit, all: true, count: 4 }))).reason).toBe('not-found');
    expect((await refusal(box.stet.edit({ ...edit, glob: '*.py' }))).reason).toBe('not-found');
    const { data } = await refusal(box.stet.edit(edit));
    await box.stet.edit({ accept: data!.candidates![2].id });
    expect(box.text('lib/b.js')).toBe('log(2);\ntrace(3);\n');
    expect((await box.stet.edit({ ...edit, all: true, count: 2 })).documents).toHaveLength(2);
    expect(box.tree()).toEqual({
      'a.js': 'trace(1);\n',
      'lib/b.js': 'trace(2);\ntrace(3);\n',
      'c.js': 'x();\n',
    });
  });

  test.each([
    ['app/[id].ts', 'app/[id].ts'],
    ['app/(g)/*.ts', 'app/(g)/x.ts'],
    ['**/(g)/*.ts', 'app/(g)/x.ts'],
    ['app/[h-j].ts', 'app/i.ts'],
  ])('over the glob %s takes names with brackets as they are', async (glob, path) => {
    const names = ['app/[id].ts', 'app/i.ts', 'app/(g)/x.ts', 'app/g/x.ts'];
    const { stet } = sandbox(Object.fromEntries(names.map((name) => [name, 'f(1);\n'])));
    const edits = [{ glob, oldText: '1', newText: '2', all: true }];
    expect((await refusal(stet.edit({ edits, version: 'abc' }))).message).toContain('"version"');
    expect((await stet.edit(edits)).documents).toMatchObject([{ path }]);
  });

  test('ignores no field', async () => {
    const { stet } = sandbox({ 'a.js': twice });
    for (const edit of [
      { symbol: 'open', moveTo: 'b.js' },
      { oldText: 'open', rename: 'x' },
      { symbol: 'open' },
      { newText: 'x' },
      { symbol: 'open', newText: 'x', row: 1 },
    ]) {
      expect((await refusal(stet.edit({ path: 'a.js', ...edit }))).code).toBe(-32602);
    }
  });
});

describe('the view', () => {
  test('shows the changed line with its number, its symbol and the new version', async () => {
    const { stet } = sandbox({ 'a.js': twice });
    const [{ view, version }] = (
      await stet.edit({ path: 'a.js', oldText: 'check', occurrence: 2, newText: 'verify' })
    ).documents;
    expect(view).toBe(
      `a.js version ${version}: line 6, in close\n4\t\n5\tfunction close(f) {\n6\t  verify(f);\n7\t}`,
    );
  });

  test.each([
    ['long lines', `const a = [${'"wörd", 1e9, '.repeat(3000)}];\n`.repeat(3)],
    ['dense lines', 'x[0]=(y<<3)^~z|0x1f;/*漢字😀*/\n'.repeat(20_000)],
  ])('of a one-line edit is at most 120 tokens, among %s', async (_, around) => {
    const { stet } = sandbox({ 'src/a.js': `${around}let marker = 1; ${around}` });
    const [{ view }] = (await stet.edit({ path: 'src/a.js', oldText: 'marker = 1', newText: 'marker = 2' }))
      .documents;
    expect(view).toContain('marker = 2');
    expect(encode(view).length).toBeLessThanOrEqual(120);
  });
});

describe('a refusal', () => {
  test('is settled by accept, once, in any process, unless the place has changed', async () => {
    const box = sandbox({ 'a.js': twice });
    const ids = async () =>
      (
        await refusal(box.stet.edit({ path: 'a.js', oldText: '(f);', newText: '(f, 1);' }))
      ).data!.candidates!.map(({ id }) => id);
    const [[, second], [first]] = [await ids(), await ids()];
    await box.stet.stopDaemon();
    box.write('a.js', `// moved down\n${twice.replace('check', 'other')}`);
    expect((await refusal(box.stet.edit({ accept: first }))).reason).toBe('stale');
    await box.client({ daemon: false }).edit({ accept: second });
    expect(box.text('a.js')).toBe(
      '// moved down\nfunction open(f) {\n  other(f);\n}\n\nfunction close(f) {\n  check(f, 1);\n}\n',
    );
    expect((await refusal(box.stet.edit({ accept: second }))).reason).toBe('stale');
    expect((await refusal(box.stet.edit({ accept: 'nosuch1' }))).reason).toBe('not-found');
  });

  test('of two edits is settled by two ids, and the misquoted lines are not written', async () => {
    const box = sandbox({ 'a.py': 'tries = 3\npause = 500\n', 'b.js': twice });
    const { data } = await refusal(
      box.stet.edit([
        { path: 'a.py', oldText: 'tries = 5\npause = 500', newText: 'tries = 5\npause = 900' },
        { path: 'b.js', symbol: 'clsoe', delete: true },
      ]),
    );
    await box.stet.edit([
      { accept: data!.candidates![0].id },
      { accept: data!.others![0].candidates![0].id },
    ]);
    expect(box.tree()).toEqual({
      'a.py': 'tries = 3\npause = 900\n',
      'b.js': 'function open(f) {\n  check(f);\n}\n',
    });
  });

  test('finds the text in another file', async () => {
    const box = sandbox({
      'a.py': 'import os\n',
      'lib/b.py': 'def total(items):\n    return sum(item.price for item in items)\n',
    });
    const { data, message } = await refusal(
      box.stet.edit({
        path: 'a.py',
        oldText: 'return sum(item.price for item in items)',
        newText: 'return 0',
      }),
    );
    expect(message).toContain('it is in lib/b.py');
    expect(data!.candidates).toMatchObject([{ path: 'lib/b.py', lines: [2, 2], enclosing: 'total' }]);
    await box.stet.edit({ accept: data!.candidates![0].id });
    expect(box.tree()).toEqual({ 'a.py': 'import os\n', 'lib/b.py': 'def total(items):\n    return 0\n' });
  });

  test('says that the text matched an earlier version', async () => {
    const box = sandbox({ 'a.txt': 'retries = 3\n' });
    const { version } = await box.stet.read({ path: 'a.txt' });
    box.write('a.txt', 'retries = 7\n');
    const { message } = await refusal(
      box.stet.edit({ path: 'a.txt', oldText: 'retries = 3', newText: 'retries = 4' }),
    );
    expect(message).toMatch(new RegExp(`earlier version ${version}[^]*\\+retries = 7`));
  });

  test('knows a resent edit by the history, though a look-alike remains', async () => {
    const box = sandbox({ 'a.py': 'limit = compute(1)\nlimit = compute(2)\n' });
    const edit = { path: 'a.py', oldText: 'limit = compute(1)\n', newText: '' };
    await box.stet.edit(edit);
    expect((await refusal(box.stet.edit(edit))).reason).toBe('already-applied');
  });

  test('stays near 400 tokens, and is counted', async () => {
    const body = Array.from(
      { length: 300 },
      (_, i) => `  const value${i} = compute(input[${i}], "some option", true);`,
    ).join('\n');
    const { stet } = sandbox({ 'a.js': `function f(input) {\n${body}\n}\n` });
    for (const oldText of [
      'compute',
      body.replaceAll('true', 'false'),
      'function f(input) {\n  return invented(input);\n}',
    ]) {
      expect(
        encode((await refusal(stet.edit({ path: 'a.js', oldText, newText: 'x' }))).message).length,
      ).toBeLessThan(420);
    }
    await stet.edit({ path: 'a.js', oldText: 'function  f(input)', newText: 'function g(input)' });
    expect(await stet.status()).toMatchObject({
      edits: { tokens: 1 },
      refusals: { ambiguous: 1, 'not-found': 2 },
    });
  });
});

const scenarios = '../shared/public/apply-patch';

describe.skipIf(!hasPublicSuite(scenarios))('the public apply_patch scenarios', () => {
  // Where stet writes nothing on purpose: docs/matching.md says why.
  const refused = ['005', '006', '007', '008', '009', '010', '011', '012', '013', '015'];

  test.each(existsSync(scenarios) ? readdirSync(scenarios) : ['none'])('%s', async (name) => {
    const box = sandbox();
    const [input, expected] = ['input', 'expected'].map((part) =>
      existsSync(join(scenarios, name, part)) ? box.tree(join(scenarios, name, part)) : {},
    );
    for (const [path, text] of Object.entries(input)) box.write(path, text);
    const request = box
      .client({ daemon: false })
      .edit({ patch: readFileSync(join(scenarios, name, 'patch.txt'), 'utf8') });
    const fails = refused.includes(name.slice(0, 3));
    await (fails ? refusal(request) : request);
    expect(box.tree()).toEqual(fails ? input : expected);
  });
});
