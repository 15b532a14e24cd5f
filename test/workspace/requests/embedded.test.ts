// What the answers show of notebooks, components and merge conflicts, in each front.
import { execFileSync } from 'node:child_process';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { renderOutline } from '../../../server/client/render.ts';
import { openSandbox, refusal } from '../../support/sandbox.ts';

const code = (id, source, outputs = [] as object[]) => ({
  cell_type: 'code',
  execution_count: null,
  id,
  metadata: {},
  outputs,
  source,
});
const cells = [
  { cell_type: 'markdown', id: 'top', metadata: {}, source: ['# Sales'] },
  code('load', ['def load(name):\n', '    return read("données", name)']),
  code(
    'plot',
    ['plot(load("a"))'],
    [
      { output_type: 'display_data', metadata: {}, data: { 'image/png': 'AAAA', 'text/plain': 'load' } },
      { output_type: 'error', ename: 'KeyError', evalue: "'a'", traceback: [] },
    ],
  ),
];
const notebook = JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5 }, null, 1).replace(
  'é',
  '\\u00e9',
);
const path = 'n.ipynb';

let box: ReturnType<typeof openSandbox>;
beforeAll(() => void (box = openSandbox()));
beforeEach(() => box.write(path, notebook));
afterAll(() => box.dispose());

const cellsOf = (name) => JSON.parse(box.text(name)).cells;

test('an outline lists the cells, with their symbols and outputs', async () => {
  const lines = renderOutline(await box.stet.outline({ path })).split('\n');
  expect(lines.slice(1).map((line) => line.split('\t')[1])).toEqual([
    'cell 1 (markdown, id top): # Sales',
    '  section Sales',
    'cell 2 (code, id load): def load(name):',
    '  def load(name)',
    `cell 3 (code, id plot): plot(load("a")) → image/png; KeyError: 'a'`,
  ]);
});

test('a notebook reads as code, and by lines or key as JSON', async () => {
  const load = 'def load(name):\n    return read("données", name)';
  const listing = `# %% cell 2 (code, id load)\n${load}\n# %% cell 3`;
  expect((await box.stet.read({ path, decode: true })).text).toContain(listing);
  expect((await box.run(['read', path])).stdout).toContain(listing);
  expect(await box.stet.read({ path, symbol: 'load' })).toMatchObject({ text: load, decoded: true });
  expect(await box.stet.read({ path, cell: 3 })).toMatchObject({
    text: 'plot(load("a"))',
    notes: [`Its outputs: image/png; KeyError: 'a'`],
  });
  expect((await box.stet.read({ path, lines: [1, 999] })).text).toBe(notebook);
  expect((await box.stet.read({ path, symbol: 'cells[1].id' })).value).toBe('load');
});

test('a program that reads a whole notebook gets its JSON', async () => {
  expect((await box.stet.read({ path })).text).toBe(notebook);
  expect((await box.run(['read', path, '--raw'])).stdout).toBe(notebook);
  expect(JSON.parse((await box.run(['read', path, '--json'])).stdout).text).toBe(notebook);
});

test('a search finds code that the file spells with escapes, and leaves outputs out', async () => {
  const found = async (target) => (await box.stet.locate({ glob: '*.ipynb', ...target })).matches;
  expect(await found({ oldText: 'read("données"' })).toMatchObject([
    { text: 'read("données"', enclosing: 'cell 2: load' },
  ]);
  expect(await found({ regex: 'load\\("a"' })).toMatchObject([{ text: 'load("a"' }]);
  expect(await found({ uses: 'load' })).toMatchObject([{ role: 'declaration' }, { role: 'call' }]);
  expect(await found({ oldText: 'PLOT(LOAD("A', ignoreCase: true })).toMatchObject([
    { text: 'plot(load("a' },
  ]);
});

test("views show code, and git applies a dry run's diff", async () => {
  const edits = [{ oldText: '"a"', newText: '"b"' }];
  const { diff, documents } = await box.stet.edit({ path, edits, dryRun: true });
  execFileSync('git', ['apply'], { cwd: box.root, input: diff });
  expect(cellsOf(path)[2].source).toEqual(['plot(load("b"))']);
  execFileSync('git', ['apply', '--reverse'], { cwd: box.root, input: diff });
  expect(documents[0].view).toContain('cell 3 (code, id plot): line 1\n1\tplot(load("b"))');
  const since = documents[0].previousVersion!;
  await box.stet.edit({ path, edits });
  expect((await box.stet.read({ path, since })).diff).toContain('+plot(load("b"))');
});

test('a diff hides no change of the JSON', async () => {
  const edits = [
    { oldText: '"a"', newText: '"b"' },
    { symbol: 'metadata.owner', value: 'me' },
  ];
  const since = (await box.stet.edit({ path, edits })).documents[0].previousVersion!;
  expect((await box.stet.read({ path, since })).diff).toContain('"owner": "me"');
});

test('new and copied cells get ids of their own, where the version has ids', async () => {
  const twice = { cell: 1, at: 'after', newText: 'a = 1' } as const;
  await box.stet.edit({ path, edits: [twice, twice, { at: 'end', from: { cell: 'plot' } }] });
  const ids = cellsOf(path).map(({ id }) => id);
  expect(new Set(ids).size).toBe(6);
  for (const id of ids) expect(id).toMatch(/^[\w-]{1,64}$/);

  box.write('old.ipynb', '{"cells":[],"metadata":{},"nbformat":4,"nbformat_minor":2}');
  await box.stet.edit({ path: 'old.ipynb', edits: [{ at: 'end', from: { path, cell: 'plot' } }] });
  expect(cellsOf('old.ipynb')).toEqual([{ ...cells[2], id: undefined }]);
});

test('a near miss in a cell can be accepted', async () => {
  const edits = [{ oldText: 'return read("données", nome)', newText: 'return scan("données", nome)' }];
  const { data, message } = await refusal(box.stet.edit({ path, edits }));
  expect(message).toContain('return read("données", name)');
  await box.stet.edit({ edits: [{ accept: data!.candidates![0].id }] });
  expect(cellsOf(path)[1].source[1]).toBe('    return scan("données", name)');
});

test('the command line takes cells and conflicts', async () => {
  await box.run(['edit', path, '--cell', '1', '--at', 'before', '--from-cell', 'plot', '--move']);
  expect(cellsOf(path).map(({ id }) => id)).toEqual(['plot', 'top', 'load']);

  box.write('a.txt', '<<<<<<< HEAD\na\n||||||| base\n=======\nb\nc\n>>>>>>> topic\n');
  expect((await box.run(['outline', 'a.txt'])).stdout).toContain(
    '1-7\tconflict 1: ours (HEAD) 1 line, base 0 lines, theirs (topic) 2 lines',
  );
  await box.run(['edit', 'a.txt', '--conflict', '--take', 'theirs']);
  expect(box.text('a.txt')).toBe('b\nc\n');
});

test('a rename in a module reaches the components that use it', async () => {
  box.write('money.ts', 'export function price() {}\n');
  const component = (name) =>
    `<script setup>\nimport { ${name} } from './money';\n</script>\n<template><p>The price: {{ ${name}() }}</p></template>\n`;
  box.write('A.vue', component('price'));
  await box.stet.edit({ path: 'money.ts', edits: [{ symbol: 'price', rename: 'cost', all: true }] });
  expect(box.text('A.vue')).toBe(component('cost'));
});

test('an outline names the conflict markers that it does not list', async () => {
  box.write('doc.py', 'def f():\n    """\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> t\n    """\n');
  expect(renderOutline(await box.stet.outline({ path: 'doc.py' }))).toContain('or a fence, at line 3');
});

test('a rewrite too large to check at every place says so', async () => {
  box.write('many.py', `f(1)\n# ${'-'.repeat(1000)}\n`.repeat(150));
  const edits = [{ oldText: 'f(1)', newText: 'f(2)', all: true }];
  const { documents } = await box.stet.edit({ path: 'many.py', edits });
  expect(documents[0].notes?.join()).toContain('only 50 of 150 places');
});
