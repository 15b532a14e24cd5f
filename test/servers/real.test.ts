// Each shipped row against its real server.
import { describe, expect, test } from 'vitest';
import { createTools } from '../../server/client/index.ts';
import { refusal, sandbox } from '../support/sandbox.ts';
import { serverRow, trusted, waitMs } from './installed.ts';
import { projects, writeSettings } from './projects.ts';

describe.for([
  ['tsc', projects.typescript],
  ['ty', projects.python],
  ['gopls', projects.go],
  ['typescript-language-server', projects.typescript],
  ['pyright', projects.python],
  ['rust-analyzer', projects.rust],
  ['clangd', projects.cpp],
] as const)('%s', ([id, project]) => {
  const { library, caller, files, name, method, breaks, harmless, callLine, mistake } = project;

  test(
    'tells only the errors that an edit adds, and never an older text’s',
    { timeout: 240_000 },
    async (context) => {
      const box = await trusted(id, context, files);
      const check = async (edit, more = {}) =>
        (await box.stet.edit({ edits: [{ path: library, ...edit }], typecheck: 'report', waitMs, ...more }))
          .typecheck!;
      const errors = async () =>
        (await box.client().diagnostics({ waitMs })).diagnostics.filter(
          ({ severity }) => severity === 'error',
        );
      const brokenCall = { path: caller, lines: [callLine, callLine], message: expect.any(String) };

      const [dry, meanwhile] = await Promise.all([check(breaks, { dryRun: true }), errors()]);
      expect(dry).toMatchObject({ state: 'checked', added: [brokenCall], fixed: 0 });
      expect(meanwhile).toEqual([]);
      const refused = await refusal(check(breaks, { typecheck: 'refuse' }));
      expect(refused.reason).toBe('type-error');
      expect(refused.message).toContain(`${caller}:${callLine}: `);
      expect(box.text(library)).toBe(files[library]);
      expect(await errors()).toEqual([]);

      expect(await check(breaks, { typecheck: 'refuse', force: true })).toMatchObject({
        added: [brokenCall],
      });
      expect(await check(harmless, { typecheck: 'refuse' })).toMatchObject({
        state: 'checked',
        added: [],
        fixed: 0,
      });
      const moved = await check({
        path: caller,
        oldText: 'is called here\n',
        newText: 'is called below\n\n\n',
      });
      expect(moved).toMatchObject({ state: 'checked', added: [], fixed: 0 });
      expect(await check({ oldText: breaks.newText, newText: breaks.oldText })).toMatchObject({
        added: [],
        fixed: 1,
      });

      box.write(caller, files[caller] + mistake);
      expect(await errors()).toMatchObject([{ path: caller }]);
      expect((await box.stet.status()).servers).toMatchObject([{ id, state: 'ready' }]);
    },
  );

  test(
    'tells a method from its namesake, and renames in one transaction',
    { timeout: 240_000 },
    async (context) => {
      const box = await trusted(id, context, files);
      const { matches } = await box.stet.locate({ uses: `Cart.${method}` });
      expect(matches.map(({ path, role, certain }) => [path, role, certain]).sort()).toEqual(
        [
          [library, 'declaration', true],
          [caller, 'call', true],
        ].sort(),
      );
      await box.stet.edit({ path: library, symbol: `Cart.${method}`, rename: 'Add' });
      for (const path of [library, caller]) expect(box.text(path)).toBe(files[path].replace(method, 'Add'));
      await box.stet.undo();
      for (const path of [library, caller]) expect(box.text(path)).toBe(files[path]);

      expect((await refusal(box.stet.edit({ path: library, symbol: name, rename: 'Shelf' }))).reason).toBe(
        'exists',
      );
      box.write('tool.rb', `${name}(1)\n`);
      const unsure = await refusal(box.stet.edit({ path: library, symbol: name, rename: 'Sum' }));
      expect(unsure).toMatchObject({ reason: 'ambiguous', message: expect.stringContaining('tool.rb: 1') });
      box.write('tool.rb', '');
      const guarded = box.client({ deny: [caller] });
      expect((await refusal(guarded.edit({ path: library, symbol: name, rename: 'Sum' }))).reason).toBe(
        'outside-root',
      );
      await box.stet.edit({ path: library, symbol: name, rename: 'Sum' });
      expect(box.text(caller)).toBe(files[caller].replace(new RegExp(`${name}(?! is)`, 'g'), 'Sum'));
    },
  );
});

describe('TypeScript', { timeout: 240_000 }, () => {
  const { files, breaks } = projects.typescript;

  test('a rename goes through re-exports, shorthands and keys, and keeps each file’s bytes', async (context) => {
    const text =
      "import { total } from './index.js';\r\nconst é = { total };\r\nexport const n = total(é.total(1));\r\n";
    const box = await trusted('tsc', context, {
      ...files,
      'index.ts': "\ufeffexport { total } from './cart.js';\n",
      'wide.ts': Buffer.from(`\ufeff${text}`, 'utf16le'),
      'keys.ts':
        "import { Cart } from './cart.js';\nconst { put } = new Cart();\nput(1);\nnew Cart()['put'](2);\n",
    });
    await box.stet.edit({ path: 'cart.ts', symbol: 'total', rename: 'sum' });
    expect(box.text('index.ts')).toBe("\ufeffexport { sum } from './cart.js';\n");
    expect(box.bytes('wide.ts').toString('utf16le')).toBe(
      "\ufeffimport { sum } from './index.js';\r\nconst é = { total: sum };\r\nexport const n = sum(é.total(1));\r\n",
    );
    await box.stet.edit({ path: 'cart.ts', symbol: 'Cart.put', rename: 'add' });
    expect(box.text('keys.ts')).toContain("const { add: put } = new Cart();\nput(1);\nnew Cart()['add'](2);");

    box.write('loose.ts', 'export const call = (cart: any) => cart.add(1);\n');
    const unsure = await refusal(box.stet.edit({ path: 'cart.ts', symbol: 'Cart.add', rename: 'push' }));
    expect(unsure).toMatchObject({ reason: 'ambiguous', message: expect.stringContaining('loose.ts: 1') });
  });

  test('a move takes its imports along, and a deleted or new file is checked', async (context) => {
    const box = await trusted('tsc', context, files);
    const check = async (edits) =>
      (await box.stet.edit({ edits, typecheck: 'report', dryRun: true, waitMs })).typecheck;
    expect((await check([{ path: 'cart.ts', delete: true }]))!.added[0]).toMatchObject({ path: 'main.ts' });
    expect(
      await check([{ path: 'new/a.ts', create: "import { total } from '../cart.js';\ntotal();\n" }]),
    ).toMatchObject({
      added: [{ path: 'new/a.ts', lines: [2, 2] }],
    });
    const moves = [
      { path: 'cart.ts', moveTo: 'lib/cart.ts', imports: true },
      { path: 'main.ts', moveTo: 'bin/main.ts', imports: true },
    ];
    expect(await check(moves)).toMatchObject({ state: 'checked', added: [] });
    await box.stet.edit(moves);
    expect(box.text('bin/main.ts')).toBe(files['main.ts'].replace('./cart.js', '../lib/cart.js'));
    await box.stet.undo();
    expect(box.tree()).toEqual(files);
  });

  test('the tools and the command line tell new errors, late ones too', async (context) => {
    const row = serverRow('tsc', context);
    const box = sandbox(files);
    // The server starts only once the file `go` is there, so the first check is surely late.
    const gate = `while [ ! -e '${box.base}/go' ]; do sleep 0.05; done; for tsc in $(which -a tsc); do "$tsc" -v | grep -q ' 7' && exec "$tsc" --lsp --stdio; done`;
    writeSettings(box, [
      { ...row, command: ['sh', '-c', gate], version: { args: ['-c', 'echo ok'], matches: 'ok' } },
    ]);
    await box.run(['trust']);
    const tools = createTools(box.stet);
    expect((await tools.call('edit', { path: 'cart.ts', ...breaks })).text).toContain('Type check pending');
    box.write('../go', '');
    await box.stet.diagnostics({ waitMs });
    let late = '';
    while (!late.includes('Type check')) late = (await tools.call('outline', { path: 'main.ts' })).text;
    expect(late).toMatch(/earlier edits: Type check: 1 new error:\nmain.ts:4: Expected 2 arguments/);
    expect((await tools.call('outline', { path: 'main.ts' })).text).not.toContain('Type check');
    expect(await tools.remainingErrors()).toMatchObject([{ path: 'main.ts' }]);
    expect((await tools.call('read', { diagnostics: true })).text).toMatch(/^main.ts:4: /);
    expect(await box.run(['diagnostics'])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^main.ts:4: /),
    });

    const mended = await box.run([
      'edit',
      'main.ts',
      '--old',
      'total(1)',
      '--new',
      'total(1, 2)',
      '--typecheck',
      'refuse',
    ]);
    expect(mended.stdout).toContain('Type check: no new errors, 1 fixed.');
    expect(await tools.remainingErrors()).toEqual([]);
    expect(await box.run(['diagnostics'])).toMatchObject({ status: 0, stdout: 'No errors.\n' });
  });
});

test(
  'ty does not follow overrides, so a method that may be one makes a rename uncertain',
  { timeout: 240_000 },
  async (context) => {
    const { files } = projects.python;
    const box = await trusted('ty', context, {
      ...files,
      'big.py':
        'from cart import Cart\n\n\nclass Big(Cart):\n    def put(self, n: int) -> None:\n        pass\n',
    });
    const unsure = await refusal(box.stet.edit({ path: 'cart.py', symbol: 'Cart.put', rename: 'add' }));
    expect(unsure).toMatchObject({ reason: 'ambiguous', message: expect.stringContaining('big.py: 5') });
    const unmoved = await refusal(box.stet.edit({ path: 'cart.py', moveTo: 'lib/cart.py', imports: true }));
    expect(unmoved.message).toContain('ty does not update imports');
  },
);
