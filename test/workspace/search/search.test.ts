import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { createTools } from '../../../server/client/index.ts';
import { limits } from '../../../server/text/limits.ts';
import { refusal, sandbox } from '../../support/sandbox.ts';

const gitIn = (box, ...args) =>
  execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@b.c', ...args], {
    cwd: box.root,
    stdio: 'pipe',
  });
const pathsOf = ({ files }: any) => files.map(({ path }) => path);

const calls = {
  'a.ts': 'function one() {\n  log(1);\n  log(2);\n}\n',
  'lib/b.ts': 'log(3);\n',
  'lib/b.test.ts': 'log(4);\n',
  'lib/_c.py': 'x = 1\n',
  'lib/d.py': 'x = 1\n',
};

describe('an answer', () => {
  test('counts every match, and lists files', async () => {
    const box = sandbox(calls);
    const { stet } = box;
    expect(await stet.locate({ pattern: 'log(…)', limit: 1 })).toMatchObject({
      matches: [{ text: 'log(1)' }],
      total: 4,
      notes: [],
      omitted: expect.stringContaining('of 4'),
    });
    expect(await stet.locate({ path: 'a.ts', regex: 'log', budget: 1 })).toMatchObject({
      matches: [{}],
      total: 2,
    });
    expect(await stet.locate({ pattern: 'log(…)', files: true })).toEqual({
      matches: [],
      files: [
        { path: 'a.ts', count: 2 },
        { path: 'lib/b.test.ts', count: 1 },
        { path: 'lib/b.ts', count: 1 },
      ],
      total: 4,
      notes: [],
    });
    expect(await stet.locate({ glob: '**/*.py', limit: 1 })).toMatchObject({
      files: [{ path: 'lib/_c.py' }],
      total: 2,
      omitted: expect.stringContaining('of 2'),
    });
    expect((await stet.locate({ glob: '*.rb' })).notes).toEqual([expect.stringContaining('**/')]);
    expect(
      await box.run(['locate', '--old', 'LOG', '--ignore-case', '--files'], { cwd: box.path('lib') }),
    ).toMatchObject({
      status: 0,
      stdout: 'b.test.ts: 1\nb.ts: 1\n',
    });
    const edit = { glob: '**/*.ts', pattern: 'log(…)', newText: 'trace(…)', all: true };
    expect((await stet.edit({ edits: [edit], dryRun: true })).total).toBe(4);
    expect((await stet.edit(edit)).total).toBe(4);
    expect((await stet.edit({ ...edit, count: 0 })).total).toBe(0);
  });

  test('clips one long match, and names the symbol of every match', async () => {
    const padded = (i) => `function f${i}() {\n  log(${i});\n}\n${'// some words\n'.repeat(1000)}`;
    const { stet } = sandbox({
      'a.js': `function long() {\n  log(\`${'text\n'.repeat(5000)}\`);\n}\n`,
      ...Object.fromEntries(Array.from({ length: 20 }, (_, i) => [`f${10 + i}.js`, padded(i)])),
    });
    const { matches, omitted } = await stet.locate({ pattern: 'log(…)', budget: 3000 });
    expect(matches[0]).toMatchObject({ clipped: true, lines: [2, 5002], enclosing: 'long' });
    expect(JSON.stringify(matches[0]).length).toBeLessThan(4000);
    expect(matches.slice(1)).toMatchObject(
      Array.from({ length: 20 }, (_, i) => ({ text: `log(${i})`, enclosing: `f${i}` })),
    );
    expect(omitted).toContain('1 long match');
    expect((await stet.locate({ pattern: 'log(…)' })).matches[0].clipped).toBeUndefined();
  });

  test('gives context as grep does', async () => {
    const box = sandbox({
      'a.txt': ['hit 1', 'b', 'hit hit 3', 'hit 4', 'e', 'f', 'g', 'h', 'i', 'hit 10'].join('\r\n'),
    });
    const { matches } = await box.stet.locate({ regex: 'hit', context: 2 });
    expect(matches[0]).toMatchObject({
      text: 'hit',
      context: { lines: [1, 3], text: 'hit 1\nb\nhit hit 3\n' },
    });
    const shown = '1\thit 1\n2-\tb\n3\thit hit 3\n4\thit 4\n5-\te\n6-\tf\n8-\th\n9-\ti\n10\thit 10';
    expect((await box.run(['locate', '--regex', 'hit', '--context', '2'])).stdout).toContain(shown);
    expect((await createTools(box.stet).call('locate', { oldText: 'hit', context: '2' })).text).toContain(
      shown,
    );
  });
});

test('ignoreCase holds for every target of text, and gives the text as the file has it', async () => {
  const { stet } = sandbox({
    'a.py': '# İ ΟΔΟΣ\nclass Cart:\n    def addItem(self):\n        return Log(None, "Ab")\n',
    'b.json': '{ "Name": 1 }\n',
  });
  const found = async (target) => (await stet.locate({ ignoreCase: true, ...target })).matches;
  expect(await found({ oldText: 'TURN log(none' })).toMatchObject([
    { text: 'turn Log(None', enclosing: 'Cart.addItem' },
  ]);
  expect(await found({ oldText: 'οδοσ' })).toMatchObject([{ text: 'ΟΔΟΣ' }]);
  expect(await found({ regex: 'l(O)g' })).toMatchObject([{ text: 'Log', captures: ['o'] }]);
  expect(await found({ pattern: 'LOG(…)', within: { symbol: 'cart' } })).toMatchObject([
    { captures: ['None, "Ab"'] },
  ]);
  expect(await found({ symbol: 'cart.additem' })).toMatchObject([{ lines: [3, 4] }]);
  expect(await found({ symbol: 'NAME' })).toMatchObject([{ path: 'b.json' }]);
  expect(await found({ pattern: 'LOG(…)', ignoreCase: false })).toEqual([]);
  expect((await refusal(stet.locate({ regex: '(?i)log' }))).message).toContain('"ignoreCase": true');
  const edit = { path: 'a.py', regex: '(?i)log', newText: 'f' };
  expect((await refusal(stet.edit(edit))).message).toContain('send "flags": "mi"');
});

test('a symbol is read with no path if one file has it', async () => {
  const box = sandbox({ ...calls, 'e.ts': 'const twice = 1;\n', 'lib/e.ts': '\nconst twice = 2;\n' });
  expect(await box.stet.read({ symbol: 'one' })).toMatchObject({ path: 'a.ts', text: calls['a.ts'].trim() });
  expect((await box.run(['read', '--symbol', 'one'])).stdout).toMatch(/^a\.ts version/);
  expect((await createTools(box.stet).call('read', { symbol: 'one' })).text).toMatch(/^a\.ts version/);
  expect(await refusal(box.stet.read({ symbol: 'twice' }))).toMatchObject({
    reason: 'ambiguous',
    message: expect.stringContaining('e.ts:1, lib/e.ts:2'),
  });
  expect((await refusal(box.stet.read({ symbol: 'log' }))).reason).toBe('not-found');
});

describe('the files of a search', () => {
  test('follow globs, lists of them and exclusions', async () => {
    const { stet } = sandbox(calls);
    const listed = async (glob) => pathsOf(await stet.locate({ glob }));
    expect(await listed('lib/[!_]*.py')).toEqual(['lib/d.py']);
    expect(await listed('lib/[^_]*.py')).toEqual(['lib/d.py']);
    expect(await listed(['**/*.ts', 'lib/d.py', 'a.ts', '!*.test.ts'])).toEqual([
      'a.ts',
      'lib/b.ts',
      'lib/d.py',
    ]);
    expect(await listed(['!lib'])).toEqual(['a.ts']);
    expect(await listed('lib/!(*.test).ts')).toEqual(['lib/b.ts']);
    for (const glob of [
      'a'.repeat(100_000),
      `${'*a'.repeat(30)}b`,
      '!lib',
      `${'+('.repeat(1000)}a`,
      '{1..99999999}[z-a]',
    ])
      await stet.locate({ glob }).then(
        ({ total }) => expect(total).toBe(0),
        ({ code }) => expect([-32602, -32803]).toContain(code),
      );
    expect((await refusal(stet.locate({ glob: 'a'.repeat(100_000) }))).message).toContain('the limit is');
  });

  test('leave out what is denied, however that is spelt', async () => {
    const box = sandbox({ 'secret/k.txt': 'key\n', 'open/secret/k.txt': 'key\n' });
    const readable = async (glob) => pathsOf(await box.client({ deny: [glob] }).locate({ glob: '**' }));
    const anchored = ['/secret', './secret/*', '\\secret', '/secret/', 'secret\\*', 'secret\\k.txt'];
    for (const glob of [...anchored, 'secret//k.txt', 'open/../secret/**', box.path('secret'), '[!o]*/k.txt'])
      expect(await readable(glob), glob).toEqual(['open/secret/k.txt']);
    for (const glob of ['secret', './secret', '.\\secret', 'secret/', 'secret\\', '.', '**/secret'])
      expect(await readable(glob), glob).toEqual([]);
  });

  test('leave out a denied folder with brackets in its name', async () => {
    const box = sandbox({ 'app/(admin)/a.ts': '', 'app/[id]/a.ts': '', 'app/a.ts': '' });
    const stet = box.client({ deny: ['app/(admin)', '[id]'] });
    expect(pathsOf(await stet.locate({ glob: '**' }))).toEqual(['app/a.ts']);
  });

  test('name what a glob edit passed over, and nothing that it could not have changed', async () => {
    const box = sandbox({
      '.gitignore': 'gen/\n',
      'a.ts': 'old();\n',
      'gen/tracked.ts': 'old();\n',
      'gen/other.ts': 'other();\n',
      'nul.ts': 'old("\0");\n',
      'logo.png': Buffer.of(0, 1, 2),
    });
    gitIn(box, 'init');
    gitIn(box, 'add', '--force', '.');
    gitIn(box, 'commit', '-m', 'a');
    gitIn(box, 'worktree', 'add', 'trees/two');
    box.write('gen/untracked.ts', 'old();\n');
    box.write('large.ts', Buffer.alloc(limits.fileBytes + 1, 'old();\n'));
    expect((await box.stet.locate({ glob: '**/*.ts' })).notes).toEqual([
      expect.stringContaining('gen/other.ts, gen/tracked.ts.'),
    ]);
    const edit = { oldText: 'old(', newText: 'neu(', all: true };
    const { documents } = await box.stet.edit({ glob: '**', ...edit });
    expect(documents.map(({ path }) => path)).toEqual(['a.ts']);
    const named = documents[0].notes.map((note) => /^Not searched: (.*?)\. /.exec(note)?.[1]);
    expect(named).toEqual(['gen/tracked.ts', 'large.ts', 'nul.ts', 'trees/two/']);
    expect((await refusal(box.stet.edit({ glob: '**/*.ts', ...edit }))).message).toContain('gen/tracked.ts');
    expect((await box.stet.edit({ glob: 'trees/two/*.ts', ...edit })).documents).toMatchObject([
      { path: 'trees/two/a.ts' },
    ]);
  });

  test('go on past a slow or oversized file, and name it', async () => {
    const box = sandbox({ 'a.txt': `${'a'.repeat(60)}!\n`, 'b.txt': 'aaa\n' });
    box.write('large.txt', Buffer.alloc(limits.fileBytes + 1, 'b\n'));
    box.write('large.a', Buffer.alloc(limits.fileBytes + 1));
    expect(await box.stet.locate({ regex: '(a+)+$' })).toMatchObject({
      matches: [{ path: 'b.txt' }],
      notes: [expect.stringMatching(/a\.txt.*took over/), expect.stringMatching(/large\.txt.*limit/)],
      omitted: expect.stringContaining('a.txt'),
    });
    expect(
      await refusal(box.stet.edit({ glob: '*.txt', regex: '(a+)+$', newText: '', all: true })),
    ).toMatchObject({
      reason: 'timeout',
      data: { path: 'a.txt' },
    });
  });

  test('do not hide a malformed target', async () => {
    const { stet } = sandbox(calls);
    expect((await refusal(stet.locate({ regex: 'absent(' }))).reason).toBe('invalid-pattern');
    expect((await refusal(stet.locate({ glob: '**/*.ts', query: '(absent' }))).reason).toBe(
      'invalid-pattern',
    );
  });
});

test('a search for a missed quote in other files says when it was cut short', async () => {
  const line = 'const total = price * count + shipping;\n';
  const box = sandbox({ 'a.ts': line });
  const miss = () => refusal(box.stet.edit({ path: 'a.ts', oldText: line.replace('+', '-'), newText: '' }));
  expect((await miss()).message).not.toContain('cut short');
  // Each has the quote's words, so each must be compared with it.
  for (let i = 0; i < 2000; i++) box.write(`lib/${i}.ts`, line.repeat(50));
  expect((await miss()).message).toContain('other files was cut short');
});
