import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { renderOutline } from '../../../server/client/render.ts';
import { scripted } from '../../editors/scripted.ts';
import { sandbox } from '../../support/sandbox.ts';

const many = (count: number, file: (i: number) => [string, string]) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => file(i)));

const PROJECT = {
  'README.md': '# Shop\n',
  // Every file says `get` and `name`, and none means these.
  'a/common.py': 'def get(): pass\ndef name(): pass\n',
  'z/deep/money.py': 'def unused(): pass\ndef convert(): pass\nclass Price: pass\n',
  ...many(100, (i) => [`codes/page${i}.py`, `def table${i}(d): return d.get("name")\n`]),
  ...many(20, (i) => [
    `views/view${i}.py`,
    `from z.deep import money\nmoney.Price(${i < 5 ? 'money.convert()' : ''})\n`,
  ]),
  ...many(50, (i) => [`tests/case${i}.py`, 'from a.common import get\n']),
};

test('a large folder names each top folder, then what its code uses most', async () => {
  const box = sandbox(PROJECT);
  const map: any = await box.stet.outline({ budget: 300 });
  expect(map.folders).toEqual([
    { path: 'a', files: 1 },
    { path: 'codes', files: 100 },
    { path: 'tests', files: 50 },
    { path: 'views', files: 20 },
    { path: 'z', files: 1 },
  ]);
  expect(map.documents.slice(0, 2)).toMatchObject([
    { path: 'README.md' },
    {
      path: 'z/deep/money.py',
      items: [{ name: 'Price', kind: 'class', lines: [3, 3] }, { name: 'convert' }],
    },
  ]);
  expect(map.omitted).toMatch(/of 173 files/);
  expect(renderOutline(map)).toContain('codes/ 100 files\n');

  for (let i = 0; i < 20; i++) box.write(`views/view${i}.py`, 'from a.common import name\n');
  const next: any = await box.stet.outline({ budget: 300 });
  expect(next.documents[1]).toMatchObject({ path: 'a/common.py', items: [{ name: 'name' }] });
});

test('a subfolder is mapped by paths from the root, and denied files are not counted', async () => {
  const box = sandbox(PROJECT);
  expect(await box.stet.outline({ path: 'z' })).toMatchObject({ folders: [{ path: 'z/deep', files: 1 }] });
  const { folders }: any = await box.client({ deny: ['z', 'page1*'] }).outline({ budget: 300 });
  expect(folders.map(({ files }) => files)).toEqual([1, 89, 50, 20]);
});

test('a new file in an editor is in its folder', async () => {
  const box = sandbox({ 'src/a.ts': '' });
  const editor = await scripted(box);
  await editor.open('src/new.ts', '');
  await editor.type('src/new.ts', 'export function draft() {}\n');
  expect(await box.stet.outline()).toMatchObject({
    folders: [{ path: 'src', files: 2 }],
    documents: [{ path: 'src/a.ts' }, { path: 'src/new.ts', items: [{ name: 'draft' }] }],
  });
});

test('a relative import credits only the file that it leads to', async () => {
  const { stet } = sandbox({
    'a/text.ts': 'export function join() {}\n',
    'b/text.ts': 'export function join() {}\n',
    ...many(60, (i) => [`c/use${i}.ts`, `import { join } from '${i < 3 ? '../b/text.js' : 'text'}';\n`]),
  });
  const { documents }: any = await stet.outline({ budget: 100 });
  expect(documents[0]).toMatchObject({ path: 'b/text.ts', items: [{ name: 'join' }] });
});

test('an empty outline says why', async () => {
  const box = sandbox({
    '.gitignore': '*.log\n',
    'logs/a.log': '',
    'empty.ts': '\n',
    'calls.py': 'print(1)\n',
    'broken.json': '}{',
    'a.unknown': 'thing {}\n',
    'prose.md': 'Just words.\n',
  });
  mkdirSync(box.path('hollow'));
  for (const [path, why] of [
    ['hollow', 'folder is empty'],
    ['logs', 'ignored'],
    ['empty.ts', 'file is empty'],
    ['calls.py', 'no declarations'],
    ['broken.json', 'syntax errors'],
    ['a.unknown', 'no grammar'],
    ['prose.md', 'no headings'],
  ])
    expect((await box.stet.outline({ path })).omitted, path).toContain(why);
});
