// What a script relies on: whole output, values, many paths, filters, checks and tables as data.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

function shell(files) {
  const box = sandbox(files);
  const run = (line: string, input: string | Buffer = '', cwd = '.') =>
    box.run(line.split(' '), { input, cwd: box.path(cwd) });
  return { box, run };
}

test('matches and diffs are whole unless they are bounded, and git applies a diff', async () => {
  const text = `old ${'x'.repeat(100)}\n`.repeat(1500);
  const files = { 'a.txt': text, 'b.txt': '\ufeffold\r\nb\r\n', 'c d.txt': 'a\r\nold', 'e.md': 'e\n' };
  const { box, run } = shell(files);
  expect((await run('locate a.txt --old old --format grep')).stdout.split('\n')).toHaveLength(1501);
  expect((await run('locate a.txt --old old --budget 100')).stdout).toContain('Left out');
  const edit = 'edit --glob *.txt --old old --new new --all --dry-run';
  expect((await run(`${edit} --budget 100`)).stdout).toContain('not shown');
  const moves = '[{"path":"e.md","moveTo":"f.md"},{"path":"g","create":""},{"path":"h","create":"h"}]';
  for (const line of [edit, `edit --dry-run --edits ${moves}`])
    execFileSync('git', ['apply'], { cwd: box.root, input: (await run(line)).stdout, stdio: 'pipe' });
  expect(['a.txt', 'b.txt', 'c d.txt', 'f.md', 'g', 'h'].map((path) => box.text(path))).toEqual([
    text.replaceAll('old', 'new'),
    '\ufeffnew\r\nb\r\n',
    'a\r\nnew',
    'e\n',
    '',
    'h',
  ]);
});

test('get prints values, and takes no nested key for a missing one', async () => {
  const { run } = shell({
    'a.yaml': 'say: "a \\"b\\""\nv: 1.10\nno: null\nlist: [{n: 1}, {n: x}]\ndeep: {name: z}\n',
  });
  const values = { say: 'a "b"', '.v': '1.10', no: 'null', 'list[*].n': '1\nx', deep: '{\n  "name": "z"\n}' };
  for (const [key, value] of Object.entries(values))
    expect(await run(`get a.yaml ${key}`)).toEqual({ status: 0, stdout: `${value}\n`, stderr: '' });
  expect(await run('get a.yaml name')).toMatchObject({ status: 1, stdout: '' });
  expect(await run('get a.yaml name --allow-none')).toMatchObject({ status: 0, stdout: '' });
});

test('paths, folders and globs start at the working folder', async () => {
  const names = ['s/[a]*.txt', 's/ab.txt', 's/d/b.txt', 's/d/c.log', 'z.txt'];
  const { box, run } = shell({
    '.git/HEAD': '',
    ...Object.fromEntries(names.map((name) => [name, 'a x\n'])),
  });
  expect((await run('locate [a]*.txt d --glob !*.log --old x --format grep', '', 's')).stdout).toBe(
    '[a]*.txt:1:3:a x\nd/b.txt:1:3:a x\n',
  );
  expect(
    (await run('locate --glob ab* --glob d/* --glob !d/b* --old x --format paths', '', 's')).stdout,
  ).toBe('ab.txt\nd/c.log\n');
  expect(await run('edit s/d nothing --old x --new y --all')).toMatchObject({ status: 2 });
  expect((await run('edit s/d --delete')).status).not.toBe(0);
  expect(await run('edit s/d z.txt --old x --new y --all --quiet')).toEqual({
    status: 0,
    stdout: '',
    stderr: '',
  });
  expect(names.map((name) => box.text(name)[2]).join('')).toBe('xxyyy');
});

test('--check and --allow-none pass a target with no match, and not a wrong count', async () => {
  const { box, run } = shell({
    'a.txt': 'x x\n',
    'a.json': '{"v": 1}',
    'a.csv': 'A\n1\n',
    'b.csv': 'A\n2\n',
  });
  for (const [status, line] of [
    [1, 'edit a.txt --old x --new y --all --check'],
    [0, 'edit a.txt --old q --new y --check'],
    [0, 'edit a.json --symbol v --value 1 --check'],
    [0, 'edit --glob *.txt --old q --new y --all --count 2 --allow-none'],
    [1, 'edit a.txt --old x --new y --all --count 3 --allow-none'],
    [1, 'edit b.txt --old x --new y --allow-none'],
    [1, 'edit --glob *.tx --old x --new y --all --check'],
    [0, 'table a.csv --add-row A=1 --check'],
    [1, 'edit a.csv b.csv --table= --add-row A=1 --all --check'],
    [0, 'locate --old q --allow-none'],
  ] as const)
    expect(await run(line), line).toMatchObject({ status });
  expect(box.text('a.txt')).toBe('x x\n');
});

test('--allow-none passes over the matches that stand inside the new text, and takes the others', async () => {
  const { box, run } = shell({ 'ci/a.txt': 'x@v7\n', 'ci/b.txt': 'x@v7.1\nx@v7\n' });
  const bump = 'edit ci --old x@v7 --new x@v7.1 --all';
  expect(await run(bump)).toMatchObject({ status: 1, stderr: expect.stringContaining('add --outside') });
  for (const flag of ['--allow-none', '--allow-none', '--check']) {
    expect(await run(`${bump} ${flag}`)).toMatchObject({ status: 0 });
    expect(box.tree()).toEqual({ 'ci/a.txt': 'x@v7.1\n', 'ci/b.txt': 'x@v7.1\nx@v7.1\n' });
  }
});

test('a filter keeps every other byte, and prints nothing when it is refused', async () => {
  const { box, run } = shell({});
  const input = '\ufeffa = 1\r\nb = 2';
  expect(await run('edit - --as ../a.toml --symbol a --value 5', input)).toEqual({
    status: 0,
    stdout: input.replace('1', '5'),
    stderr: '',
  });
  expect(await run('edit - --as a.toml --old q --new r', input)).toMatchObject({ status: 1, stdout: '' });
  expect(await run('edit - --as a.toml --old q --new r --allow-none', input)).toMatchObject({
    status: 0,
    stdout: input,
  });
  expect(await run('edit - --old q --new r', input)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--as'),
  });
  expect(box.tree()).toEqual({});
});

test('--interactive writes what was taken as one transaction, and nothing if its input ends', async () => {
  const files = { 'a.txt': 'x\nx\n', 'b.txt': 'x\nx\n' };
  const { box, run } = shell(files);
  for (const [input, a, b] of [
    ['n\nwhat\ny\nq\n', 'x\ny\n', 'x\nx\n'],
    ['y\nn\na\n', 'y\nx\n', 'y\ny\n'],
  ]) {
    await run('edit . --old x --new y --interactive', input);
    expect(box.tree()).toEqual({ 'a.txt': a, 'b.txt': b });
    await run('undo');
  }
  expect(await run('edit . --old x --new y --interactive', 'y\n')).toMatchObject({ status: 2 });
  expect(box.tree()).toEqual(files);
});

test('a table is filled from CSV or JSON and printed as either, with cells as text', async () => {
  const { box, run } = shell({ 'r.md': '|ID|A|\n|-|-|\n|1||\n', 'r.csv': 'ID;A\r\n1;\r\n' });
  expect(await run('table r.md --fill -', 'ID,A\n1,x\n9,y\n')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--upsert'),
  });
  expect(await run('table r.md --fill -', 'ID,A\n1,x\n1,y\n')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('lines 2 and 3'),
  });
  await run('table r.md --fill - --upsert', '{"ID": 1, "A": 1.10}\n{"ID": "02", "A": "a|\\"b\\"\\nc"}\n');
  await run('table r.md --fill - --upsert', 'a,id\n1.10,1\n');
  const csv = (await run('table r.md --format csv')).stdout;
  expect(csv).toBe('ID,A\n1,1.10\n02,"a|""b""\nc"\n');
  await run('table r.csv --fill - --upsert', csv);
  expect(JSON.parse((await run('table r.csv --format json')).stdout)).toEqual([
    { ID: '1', A: '1.10' },
    { ID: '02', A: 'a|"b"\nc' },
  ]);
  expect((await box.stet.history()).transactions).toHaveLength(2);
});

test('the habits of other tools get a hint, in flags', async () => {
  const { run } = shell({ 'a.js': 'log(1);\n', 'a.json': '{"v": "1.0"}' });
  for (const [line, hint] of [
    ['edit a.js --regex (log) --new "\\1" --dry-run', 'write $1'],
    ['locate --pattern log(...)', 'U+2026'],
    ['edit --glob *.js --pattern log(...) --delete', 'U+2026'],
    ['edit a.js --old log --value 1', 'It takes: --new'],
    ['edit a.json --symbol v --value 2 --dry-run', 'number'],
    ['locate --pattern …', 'invalid-pattern: '],
  ]) {
    const { stdout, stderr } = await run(line);
    expect.soft(stdout + stderr).toContain(hint);
  }
});
