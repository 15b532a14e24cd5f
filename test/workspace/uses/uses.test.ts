import { expect, test } from 'vitest';
import { renderMatches } from '../../../server/client/render.ts';
import { refusal, sandbox } from '../../support/sandbox.ts';

const SHOP = {
  'db.py': 'def save(item):\n    """Call save last."""\n    return item\n',
  'app/cart.py':
    'import db\nfrom db import save\n\nclass Cart:\n    def close(self):\n        db.save(1)\n        self.store.db.save(save(2))\n        return map(save, [])\n',
  'README.md': 'Use save.\n',
  'page.unknown': 'save(3)\n',
};

test('locate gives each identifier with its role, and counts what it passed over', async () => {
  const { stet } = sandbox(SHOP);
  const result = await stet.locate({ uses: 'save', wholeLines: true });
  expect(result.matches.map(({ path, lines, role, enclosing }) => [path, lines[0], role, enclosing])).toEqual(
    [
      ['db.py', 1, 'declaration', 'save'],
      ['app/cart.py', 2, 'import', undefined],
      ['app/cart.py', 6, 'call', 'Cart.close'],
      ['app/cart.py', 7, 'call', 'Cart.close'],
      ['app/cart.py', 7, 'call', 'Cart.close'],
      ['app/cart.py', 8, 'reference', 'Cart.close'],
    ],
  );
  expect(result.matches.map(({ certain }) => certain)).toEqual(Array(6).fill(false));
  expect(result.notes).toEqual([
    'Passed over 2 mentions in strings, comments or prose, such as db.py:2.',
    'Passed over 1 mention in files with no grammar, which may be code, such as page.unknown:1.',
  ]);
  expect(renderMatches(result)).toContain('1 (declared)\tdef save(item):');
});

test('a path, a glob and within narrow it', async () => {
  const { stet } = sandbox(SHOP);
  const totals = [{ path: 'db.py' }, { path: 'app' }, { glob: '*.py' }, { within: { symbol: 'close' } }].map(
    async (where) => (await stet.locate({ uses: 'save', ...where })).total,
  );
  expect(await Promise.all(totals)).toEqual([1, 5, 1, 4]);
});

test('declaredIn must declare the symbol', async () => {
  const { stet } = sandbox(SHOP);
  const { total, notes } = await stet.locate({ uses: 'Cart.close', declaredIn: 'app/cart.py' });
  expect([total, notes[0]]).toEqual([1, expect.stringContaining('all the identifiers named close')]);
  for (const [params, reason] of [
    [{ uses: 'save', declaredIn: 'app/cart.py' }, 'not-found'],
    [{ uses: 'save', declaredIn: 'none.py' }, 'no-such-file'],
    [{ oldText: 'save', declaredIn: 'db.py' }, undefined],
    [{ uses: ' ' }, undefined],
    [{ uses: 'save', symbol: 'save' }, undefined],
  ] as any) {
    expect((await refusal(stet.locate(params))).reason).toBe(reason);
    expect((await refusal(stet.edit({ ...params, newText: 'x', all: true }))).reason).toBe(reason);
  }
});

test('with a pattern, every call changes, and its qualifier stays', async () => {
  const box = sandbox(SHOP);
  const { documents } = await box.stet.edit({
    uses: 'save',
    pattern: 'save(…)',
    newText: 'save(…, True)',
    all: true,
  });
  expect(box.tree()).toEqual({
    ...SHOP,
    'app/cart.py': SHOP['app/cart.py']
      .replace('save(1)', 'save(1, True)')
      .replace('save(2))', 'save(2, True), True)'),
  });
  expect(documents[0].notes.join(' ')).toContain(
    'does not fit 1 reference of that name, such as app/cart.py:8',
  );
});

test.each([
  ['a.ts', 'a?.b.save(1);\nsave(2);\nnew X().save(3);\n'],
  ['a.go', 'package a\n\nfunc f() {\n\tx.save(1)\n\tsave(2)\n}\n'],
  ['a.rs', 'fn f() {\n    a::save(1);\n    b.save(2);\n    m!(c.save(3));\n}\n'],
  ['a.php', '<?php\nA::save(1);\n$a?->save(2);\n'],
])('qualified calls in %s', async (path, text) => {
  const box = sandbox({ [path]: text });
  await box.stet.edit({ uses: 'save', pattern: 'save(…)', newText: 'keep(0, …)', all: true });
  expect(box.text(path)).toBe(text.replaceAll('save(', 'keep(0, '));
});

test('a replacement that would part a call from its qualifier is refused', async () => {
  const box = sandbox(SHOP);
  const wrap = { uses: 'save', pattern: 'save(…)', newText: 'wrap(save(…))', all: true };
  expect((await refusal(box.stet.edit(wrap))).reason).toBe('changes-meaning');
  expect(box.tree()).toEqual(SHOP);
});

test('an edit takes all of several uses only when asked, within its folder', async () => {
  const box = sandbox(SHOP);
  expect((await refusal(box.stet.edit({ uses: 'save', newText: 'keep' }))).reason).toBe('ambiguous');
  await box.stet.edit({ path: 'app', uses: 'save', newText: 'keep', all: true, count: 5 });
  expect(box.tree()).toEqual({ ...SHOP, 'app/cart.py': SHOP['app/cart.py'].replaceAll('save', 'keep') });
});

test('the command line finds and renames from a subfolder', async () => {
  const box = sandbox({ ...SHOP, '.git/HEAD': '' });
  const cwd = box.path('app');
  const found = await box.run(['locate', '--uses', 'save', '--declared-in', '../db.py', '--json'], { cwd });
  expect(JSON.parse(found.stdout).total).toBe(6);
  const renamed = await box.run(['edit', '../db.py', '--symbol', 'save', '--rename', 'keep', '--all'], {
    cwd,
  });
  expect(renamed).toMatchObject({ status: 0, stderr: '' });
  const call = await box.run(['edit', '--uses', 'keep', '--pattern', 'keep(1)', '--new', 'keep(9)'], { cwd });
  expect(call).toMatchObject({ status: 0, stderr: '' });
  expect(box.text('app/cart.py')).toBe(SHOP['app/cart.py'].replaceAll('save', 'keep').replace('(1)', '(9)'));
});

const WEB = {
  'src/url.ts': 'export function merge() {}\n\nexport function lone() {}\n\nexport const base = merge();\n',
  'src/app.ts': "import { merge } from './url.js';\n\nmerge();\n",
  'src/own.ts':
    "import { a } from 'url';\nimport b from '../lib/url';\n\nfunction merge() {}\nmerge(); // merge\n",
  'src/new.ts': 'export {};\n',
  'pkg/a.go': 'package pkg\n\nfunc Open() {}\n',
  'pkg/b.go': 'package pkg\n\nfunc run() { Open() }\n',
};

test.each([
  [
    { path: 'src/url.ts', symbol: 'merge', delete: true },
    'merge is still used at src/url.ts:3; src/app.ts:1, 3.',
  ],
  [{ path: 'src/url.ts', symbol: 'lone', delete: true }, undefined],
  [
    { path: 'src/new.ts', from: { path: 'src/url.ts', symbol: 'merge' }, move: true, at: 'end' },
    'merge is still used at src/url.ts:3; src/app.ts:1, 3.',
  ],
  [{ path: 'src/url.ts', symbol: 'base', from: { symbol: 'merge' }, move: true, at: 'after' }, undefined],
  [{ path: 'src/url.ts', moveTo: 'lib/path.ts' }, 'src/url.ts is still used at src/app.ts:1'],
  [{ path: 'src/url.ts', delete: true }, 'src/url.ts is still used at src/app.ts:1'],
  [{ path: 'pkg/a.go', delete: true }, 'pkg/a.go is still used at pkg/b.go:3.'],
  [{ path: 'pkg/a.go', moveTo: 'pkg/c.go' }, undefined],
] as any)('%j notes what is still used', async (edit, note) => {
  const { documents } = await sandbox(WEB).stet.edit(edit);
  const notes = documents.flatMap((document) => document.notes).filter((each) => each.includes('still used'));
  expect(notes).toEqual(note ? [expect.stringContaining(note)] : []);
  expect(notes.join()).not.toContain('own.ts');
});

test('a use that the same transaction removes is not noted', async () => {
  const { documents } = await sandbox(WEB).stet.edit([
    { path: 'pkg/a.go', symbol: 'Open', delete: true },
    { path: 'pkg/b.go', oldText: '{ Open() }', newText: '{}' },
  ]);
  expect(documents.flatMap(({ notes }) => notes)).toEqual([]);
});

test.each([
  ['a.ts', "import { save as keep } from './b';\nkeep(1);\n"],
  ['a.js', "const { save: keep } = require('./b');\nkeep(1);\n"],
  ['a.py', 'from b import save as keep\nkeep(1)\n'],
  ['a.rs', 'use b::save as keep;\nfn f() { keep(1); }\n'],
])('the calls under an alias in %s are said to be left out', async (path, text) => {
  const { stet } = sandbox({ [path]: text });
  expect((await stet.locate({ uses: 'save', pattern: 'save(…)' })).notes).toEqual([
    expect.stringContaining(`as keep at ${path}:1`),
  ]);
});
