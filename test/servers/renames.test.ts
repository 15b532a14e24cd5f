// Renames that a server would get wrong with no error to show for it, and errors that lie far from their cause.
import { describe, expect, test } from 'vitest';
import { refusal } from '../support/sandbox.ts';
import { trusted, waitMs } from './installed.ts';
import { projects } from './projects.ts';

const ambiguousAt = (place) => ({ reason: 'ambiguous', message: expect.stringContaining(place) });

describe('tsc', { timeout: 240_000 }, () => {
  const { files } = projects.typescript;

  test('a member of a library’s base is taken, and a key with no type may fill an optional member', async (context) => {
    const box = await trusted('tsc', context, {
      ...files,
      'a.ts':
        'export class Ids extends Set<number> {\n  reset(): void {}\n}\nnew Ids().reset();\nexport interface Options {\n  size: number;\n  tag?: string;\n}\nexport function make(o: Options) {}\n',
      'b.ts': "import { make } from './a.js';\nconst given = { size: 1, tag: 'x' };\nmake(given);\n",
    });
    const rename = (symbol, rename) => box.stet.edit({ path: 'a.ts', symbol, rename });
    expect((await refusal(rename('Ids.reset', 'clear'))).reason).toBe('exists');
    await rename('Ids.reset', 'empty');
    expect(await refusal(rename('Options.tag', 'label'))).toMatchObject(ambiguousAt('b.ts: 2'));
  });

  test('a parameter is renamed in its function, whatever else has its name', async (context) => {
    const box = await trusted('tsc', context, { ...files, 'n.ts': 'export const count = 1;\n' });
    await box.stet.edit({ path: 'cart.ts', uses: 'count', within: { symbol: 'total' }, rename: 'items' });
    expect(box.text('cart.ts')).toBe(files['cart.ts'].replaceAll('count', 'items'));
  });

  test('an edit of uses says what it left, and takes no namesake in a file that has changed', async (context) => {
    const box = await trusted('tsc', context, {
      ...files,
      'loose.ts': 'export const call = (cart: any) => cart.put(1);\n',
    });
    expect((await box.stet.locate({ uses: 'Cart.put' })).notes!.toSorted()).toEqual([
      'Passed over 2 identifiers of another put, such as main.ts:6.',
      'The language server is not sure of 1 of these, such as loose.ts:1.',
    ]);
    const edits = [
      { path: 'main.ts', oldText: 'total(1)', newText: 'total(2)' },
      { uses: 'Cart.put', pattern: 'put(…)', newText: 'put(0)', all: true },
    ];
    expect((await refusal(box.stet.edit({ edits, sequential: true }))).reason).toBe('stale');
    await box.stet.edit({ edits: edits.toReversed(), sequential: true });
    expect(box.text('main.ts')).toContain('total(2);\nnew Cart().put(0);\nnew Shelf().put(2);');
  });

  test('a check and a move say what the server cannot see', async (context) => {
    const box = await trusted('tsc', context, {
      ...files,
      'Cart.vue': `<script setup lang="ts">\nimport { total } from './cart.js';\ntotal(1);\n</script>\n`,
      'mocks.ts': "declare function mock(path: string): void;\nmock('./cart.js');\nexport {};\n",
    });
    const edits = [{ path: 'cart.ts', ...projects.typescript.breaks }];
    const { typecheck } = await box.stet.edit({ edits, typecheck: 'report', dryRun: true, waitMs });
    expect(typecheck!.notes).toEqual(['Not checked: 1 file that may use what changed.']);
    const { documents } = await box.stet.edit({ path: 'cart.ts', moveTo: 'lib/cart.ts', imports: true });
    expect(documents.flatMap(({ notes }) => notes).join()).toContain('still used at Cart.vue:2; mocks.ts:2.');
  });

  test('an error is told in a file that names nothing of what changed', async (context) => {
    const box = await trusted('tsc', context, {
      ...files,
      'size.ts': 'export interface Size {\n  width: number;\n}\n',
      'make.ts':
        "import type { Size } from './size.js';\ninterface Options {\n  box: Size;\n}\nexport function make(o: Options) {}\n",
      'use.ts': "import { make } from './make.js';\nmake({ box: { width: 1 } });\n",
    });
    const edits = [{ path: 'size.ts', symbol: 'Size', at: 'end' as const, newText: 'depth: number;' }];
    const { typecheck } = await box.stet.edit({ edits, typecheck: 'report', waitMs });
    expect(typecheck!.added).toMatchObject([{ path: 'use.ts', lines: [2, 2] }]);
  });
});

test(
  'ty: the code behind a stub, and an import with a fallback, are uncertain',
  { timeout: 240_000 },
  async (context) => {
    const box = await trusted('ty', context, {
      ...projects.python.files,
      'fast.py': 'def scan():\n    return 1\n',
      'fast.pyi': 'def scan() -> int: ...\n',
      'compat.py':
        'try:\n    from os import fspath\nexcept ImportError:\n    def fspath(x):\n        return x\n',
      'use.py': 'from compat import fspath\nfrom fast import scan\n\nfspath(str(scan()))\n',
    });
    const rename = (path, symbol) => refusal(box.stet.edit({ path, symbol, rename: 'other' }));
    expect(await rename('fast.pyi', 'scan')).toMatchObject(ambiguousAt('fast.py: 1'));
    expect(await rename('compat.py', 'fspath')).toMatchObject(ambiguousAt('compat.py: 2'));
  },
);

test(
  'gopls: another platform’s twin is uncertain, and only force overrides its objection',
  { timeout: 240_000 },
  async (context) => {
    const main =
      'package main\n\ntype Base struct{}\n\nfunc (Base) Run() {}\n\ntype Kid struct{ Base }\n\nfunc (Kid) Hop() {}\n\ntype Frog struct{}\n\nfunc (Frog) Hop() {}\n\nfunc main() {\n\thook()\n\tKid{}.Run()\n}\n';
    const box = await trusted('gopls', context, {
      'go.mod': projects.go.files['go.mod'],
      'main.go': main,
      'hook.go': '//go:build !plan9\n\npackage main\n\nfunc hook() {}\n',
      'hook_plan9.go': 'package main\n\nfunc hook() {}\n',
    });
    const twin = await refusal(box.stet.edit({ path: 'hook.go', symbol: 'hook', rename: 'start' }));
    expect(twin).toMatchObject(ambiguousAt('hook_plan9.go: 3'));

    const edits = [{ path: 'main.go', symbol: 'Kid.Hop', rename: 'Run', all: true }];
    expect(await refusal(box.stet.edit({ edits }))).toMatchObject({
      reason: 'type-error',
      message: expect.stringContaining('would shadow'),
    });
    await box.stet.edit({ edits, force: true });
    expect(box.text('main.go')).toBe(main.replace('(Kid) Hop', '(Kid) Run'));
  },
);
