// stet's own four tools, as the library gives them and `stet mcp` serves them.
import { symlinkSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createTools } from '../../../server/client/index.ts';
import { openSandbox } from '../../support/sandbox.ts';

let box: ReturnType<typeof openSandbox>;
let files = 0;
beforeAll(() => void (box = openSandbox()));
afterAll(() => box.dispose());

function start(content: string, extension = 'ts', options = {}) {
  const path = `f${++files}.${extension}`;
  box.write(path, content);
  const tools = createTools(box.stet, options);
  const change = (from: string | RegExp, to: string) => box.write(path, box.text(path).replace(from, to));
  return { path, tools, call: tools.call, change, text: () => box.text(path) };
}

const code = 'function f() {\n  return 1;\n}\n\nfunction g() {\n  return 2;\n}\n';
const newF = { symbol: 'f', newText: 'function f() {\n  return 10;\n}' };
const pair = { oldText: 'return 1', newText: 'return 10' };
const done = { isError: false };

describe('arguments', () => {
  test.each<[string, (path: string) => unknown]>([
    [
      'Claude Code',
      (file_path) => ({ file_path, old_string: 'return 1', new_string: 'return 10', replace_all: false }),
    ],
    [
      'Gemini',
      (file_path) => ({
        file_path,
        instruction: 'Ten',
        old_string: '1',
        new_string: '10',
        allow_multiple: 'true',
      }),
    ],
    [
      'OpenCode',
      (filePath) => ({ filePath, oldString: 'return 1', newString: 'return 10', replaceAll: null }),
    ],
    ['Anthropic', (path) => ({ command: 'str_replace', path, old_str: 'return 1', new_str: 'return 10' })],
    [
      'OpenAI',
      (path) => ({ operation: { type: 'update_file', path, diff: '@@\n-  return 1;\n+  return 10;\n' } }),
    ],
    ['edits as JSON text', (path) => ({ path, edits: JSON.stringify([pair]) })],
    ['edits as one object', (path) => ({ path, edits: pair })],
    ['all as JSON text', (path) => JSON.stringify({ edits: [{ path, ...pair, occurrence: '1' }] })],
    ['nulls', (path) => ({ path, undo: null, edits: [{ ...newF, value: null, at: null, lines: null }] })],
    [
      'switches that are off',
      (path) => ({ path, undo: false, force: 'false', edits: [{ ...pair, delete: false }] }),
    ],
    [
      'force inside the only edit',
      (path) => ({ edits: [{ path, lines: '2-2', newText: '  return 10;', force: true }] }),
    ],
    ['a whole file', (file_path) => ({ file_path, content: code.replace('1', '10'), force: true })],
    [
      'a list in sequence',
      (file_path) => ({
        file_path,
        edits: [
          { old_string: '1', new_string: '7' },
          { old_string: '7', new_string: '10' },
        ],
      }),
    ],
  ])('%s', async (_name, input) => {
    const { path, call, text } = start(code);
    expect(await call('edit', input(path))).toMatchObject(done);
    expect(text()).toBe(code.replace('1', '10'));
  });

  test.each<[string, (path: string) => unknown, string]>([
    ['edit', (path) => ({ path, ...pair, fuzzy: true }), '"fuzzy"'],
    ['edit', (path) => ({ path, edits: [{ ...pair, fuzzy: true }] }), '"fuzzy"'],
    ['edit', (path) => ({ path, edits: [pair], replace_all: true }), '"replace_all"'],
    ['edit', (path) => ({ path, ...pair, old_string: 'return 2' }), '"old_string"'],
    ['edit', (path) => ({ path, ...pair, undo: true }), '"oldText"'],
    ['edit', (path) => ({ path, ...pair, seen: {} }), '"seen"'],
    ['edit', (path) => ({ path, oldText: 'return 1' }), '"newText"'],
    ['edit', (path) => ({ path, oldText: 'return 1', newText: 7 }), 'newText'],
    ['edit', (path) => ({ path, edits: JSON.stringify([pair]).slice(0, -6) }), 'stops in "newText"'],
    ['edit', (path) => JSON.stringify({ path, ...pair }).slice(0, -4), 'stops in "newText"'],
    ['edit', (path) => ({ path, edits: [7] }), 'edits[0]'],
    ['edit', (path) => ({ path, edits: [] }), 'edits'],
    ['edit', () => ({ path: 7, ...pair }), 'path'],
    ['edit', () => pair, '"path"'],
    ['read', (path) => ({ path, symbl: 'f' }), '"symbl"'],
    ['read', (path) => ({ path, changes: true, symbol: 'f' }), '"symbol"'],
    ['outline', (path) => ({ path, deep: 1 }), '"deep"'],
    ['locate', (path) => ({ path, text: 'f' }), '"text"'],
    ['write', () => ({}), 'outline, read, locate, edit'],
  ])('malformed %s %#', async (tool, input, says) => {
    const { path, call, text } = start(code);
    const result = await call(tool, input(path));
    expect(result).toMatchObject({ isError: true, reason: 'invalid-params' });
    expect(result.text).toContain(says);
    expect(result.text).toContain('A right call');
    expect(text()).toBe(code);
  });

  test.each([
    { view_range: [5, -1] },
    { offset: 5, limit: '3' },
    { lines: '[5, 7]' },
    { symbol: 'g', section: '', table: '', lines: [], changes: false },
  ])('read %j', async (input) => {
    const { path, call } = start(code);
    expect((await call('read', { file_path: path, ...input })).text).toMatch(
      /\n5\tfunction g.*\n6\t.*\n7\t}$/,
    );
  });

  test('a value keeps its type', async () => {
    const { path, call, text } = start('{"a": 1, "b": 2}\n', 'json');
    await call('edit', {
      path,
      edits: [
        { symbol: 'a', value: null },
        { symbol: 'b', value: 'true' },
      ],
    });
    expect(text()).toBe('{"a": null, "b": "true"}\n');
  });
});

describe('versions', () => {
  test('an edit lands beside a change, and tells of it once', async () => {
    const { path, call, change, text } = start(code);
    await call('read', { path });
    change('2', '20');
    expect((await call('edit', { path, ...newF })).text).toContain('+  return 20;');
    expect((await call('edit', { path, symbol: 'g', delete: true })).text).not.toContain('others');
    expect(text()).toBe(`${newF.newText}\n`);
  });

  test.each(['read', 'outline', 'locate'])(
    'after %s, overwriting a change is stale until sent again',
    async (tool) => {
      const { path, call, change, text } = start(code);
      await call(tool, { path: box.path(path), ...(tool === 'locate' && { symbol: 'f' }) });
      change('1', '5');
      expect(await call('edit', { path: `./${path}`, ...newF })).toMatchObject({
        reason: 'stale',
        text: expect.stringContaining('+  return 5;'),
      });
      expect(text()).toContain('5');
      expect(await call('edit', { path, ...newF })).toMatchObject(done);
    },
  );

  test.skipIf(process.platform === 'win32')('a link is the same file', async () => {
    const { path, call, change } = start(code);
    symlinkSync(path, box.path('link.ts'));
    await call('read', { path: 'link.ts' });
    change('1', '5');
    expect((await call('edit', { path, ...newF })).reason).toBe('stale');
  });

  test.each([
    ['read', { symbol: 'g' }],
    ['outline', {}],
    ['locate', { symbol: 'g' }],
  ])('%s of a part tells what changed in the rest', async (tool, target) => {
    const { path, call, change } = start(code);
    await call('read', { path });
    change('1', '5');
    expect((await call(tool, { path, ...target })).text).toContain('+  return 5;');
    expect(await call('edit', { path, ...newF })).toMatchObject(done);
  });

  test('a change that a long difference left out is not overwritten unseen', async () => {
    const { path, call, change, text } = start(code);
    await call('read', { path });
    change('1', '5');
    change(/^/, '// a line that the difference has to show\n'.repeat(200) + '\n');
    expect((await call('read', { path, symbol: 'g' })).text).not.toContain('return 5');
    expect(await call('edit', { path, symbol: 'g', delete: true })).toMatchObject(done);
    expect(await call('edit', { path, ...newF })).toMatchObject({
      reason: 'stale',
      text: expect.stringContaining('return 5'),
    });
    expect(await call('edit', { path, ...newF })).toMatchObject(done);
    expect(text()).toContain('return 10');
  });

  test('a mistyped version does not count as having seen the file', async () => {
    const { path, call, change } = start(code);
    await call('read', { path });
    change('2', '20');
    expect((await call('edit', { path, ...pair, version: 'nonsense' })).reason).toBe('stale');
    expect((await call('read', { path, changes: true })).text).toContain('+  return 20;');
  });

  test('line numbers need their version, and hold after its own edit', async () => {
    const { path, call, text } = start(code);
    const [, version] = /version (\w+)/.exec((await call('read', { path })).text)!;
    await call('edit', { path, at: 'start', newText: '// one\n// two\n' });
    const edit = { path, lines: [6, 6], newText: '  return 20;' };
    expect((await call('edit', edit)).reason).toBe('stale');
    expect(await call('edit', { ...edit, version })).toMatchObject(done);
    expect(text()).toBe(`// one\n// two\n${code.replace('2', '20')}`);
  });

  test('calls made together are no news to each other', async () => {
    const { path, call } = start(code);
    await call('read', { path });
    const results = await Promise.all([
      call('edit', { path, ...pair }),
      call('edit', { path, symbol: 'f', delete: true }),
    ]);
    expect(results).toMatchObject([done, { text: expect.not.stringContaining('others'), ...done }]);
  });
});

test('a match is shown on its whole line, once', async () => {
  const { path, call } = start('const total = price + price;\n');
  expect((await call('locate', { path, glob: '', oldText: 'price' })).text).toMatch(
    /total:\n1\tconst total = price \+ price;$/,
  );
});

test('undo after a refusal does not reach for an older edit', async () => {
  const { path, call, text } = start(code);
  await box.stet.edit({ path, ...pair });
  await call('edit', { path, symbol: 'missing', delete: true });
  expect((await call('edit', { undo: true })).isError).toBe(true);
  expect(text()).toContain('10');
});

test('a candidate is accepted by its id', async () => {
  const { path, call, text } = start(code);
  const refusal = await call('edit', { path, oldText: 'return', newText: 'throw' });
  const accept = [...refusal.text.matchAll(/^\[(\w+)\]/gm)][1][1];
  expect(await call('edit', { edits: [{ accept }] })).toMatchObject(done);
  expect(text()).toBe(code.replace('return 2', 'throw 2'));
});

test('undo takes back its own edits, and not those of a client of the same name', async () => {
  const { path, call, tools, text } = start(code);
  await call('edit', { path, ...pair });
  await createTools(box.stet).call('edit', { path, oldText: 'return 2', newText: 'return 20' });
  expect((await call('read', { path, history: true })).text).toContain(tools.transactions[0]);
  expect(await call('edit', { undo: true })).toMatchObject({
    ...done,
    text: expect.stringContaining('+  return 20'),
  });
  expect((await call('edit', { undo: true })).isError).toBe(true);
  expect(text()).toBe(code.replace('2', '20'));
});

test('changes are told once, and its own never', async () => {
  const { path, call, change } = start(code);
  await call('read', { path });
  change('2', '20');
  expect((await call('read', { changes: true })).text).toContain('+  return 20;');
  await call('edit', { path, ...pair });
  expect((await call('read', { changes: true })).text).toBe('No changes.');
  await box.client({ name: 'other' }).edit({ path: 'new.txt', create: 'x\n' });
  expect((await call('read', { changes: true })).text).toContain('new.txt created by other');
});

test('a call that was cancelled before its turn writes nothing', async () => {
  const { path, call, text } = start(code);
  expect((await call('edit', { path, ...pair }, { signal: AbortSignal.abort() })).isError).toBe(true);
  expect(text()).toBe(code);
});

test('many rows are repeated only where a cell did not land as sent', async () => {
  const ids = Array.from({ length: 20 }, (_, i) => `r${i}`);
  const { path, call } = start(
    `# T\n\n| ID | A |\n| - | - |\n${ids.map((id) => `| ${id} | |\n`).join('')}`,
    'md',
  );
  const edits = ids.map((ID, i) => ({ table: 'T', row: { ID }, set: { A: i === 15 ? 'a|b' : i } }));
  expect((await call('edit', { path, edits })).text).toMatch(/\[lines 8-16 as sent\][^]*a\\\|b/);
});

test('approve sees the diff, and a no writes nothing', async () => {
  const diffs: string[] = [];
  const { path, call, text } = start(code, 'ts', { approve: (diff) => diffs.push(diff) > 1 });
  expect((await call('edit', { path, ...pair })).reason).toBe('declined');
  expect(text()).toBe(code);
  expect(await call('edit', { path, ...pair })).toMatchObject(done);
  expect(diffs[0]).toContain('+  return 10;');
});

test('a long text is repeated only where it did not land as sent', async () => {
  const body = (indent) => Array.from({ length: 20 }, (_, i) => `${indent}step(${i});\n`).join('');
  const { path, call } = start(code);
  const same = await call('edit', { path, symbol: 'f', newText: `function f() {\n${body('  ')}}` });
  expect(same.text).toContain('[lines 4-19 as sent]');
  const shifted = await call('edit', {
    path,
    symbol: 'g',
    at: 'start',
    newText: body('').replaceAll('step', 'go'),
  });
  expect(shifted.text).toContain('\t  go(10);');
});

describe('edits that are sent again', () => {
  const vague = { oldText: 'return', newText: 'yield' };
  const last = { at: 'end', newText: '// end\n' };

  test.each<[string, (accept: string) => object[]]>([
    ['alone', (accept) => [{ accept }]],
    ['in place of the edit', (accept) => [last, { accept }]],
    ['inside the edit', (accept) => [last, { ...vague, accept }]],
  ])('an accept %s runs the transaction once', async (_, edits) => {
    const { path, call, text } = start(code, 'txt');
    const [, id] = /\[(\w+)\]/.exec((await call('edit', { path, edits: [last, vague] })).text.slice(8))!;
    expect(await call('edit', { path, edits: edits(id) })).toMatchObject(done);
    expect(text()).toBe(`${code.replace('return', 'yield')}// end\n`);
  });

  test('an accept beside another new text is refused', async () => {
    const { path, call, text } = start(code, 'txt');
    const [, accept] = /\[(\w+)\]/.exec((await call('edit', { path, ...vague })).text)!;
    expect(await call('edit', { path, ...vague, newText: 'throw', accept })).toMatchObject({ isError: true });
    expect(text()).toBe(code);
  });

  test('an insertion by lines lands once, unless it is undone or forced', async () => {
    const { path, call, text } = start('a\nb\n', 'txt');
    const { version } = await box.stet.read({ path });
    const insertion = { path, version, lines: [1, 1], at: 'after', newText: 'x' };
    await call('edit', insertion);
    expect(await call('edit', insertion)).toMatchObject({ reason: 'already-applied' });
    await call('edit', { undo: true });
    await call('edit', insertion);
    await call('edit', { ...insertion, force: true });
    expect(text()).toBe('a\nx\nx\nb\n');
  });
});

test('blank fields are named, and a blank version is none', async () => {
  const { path, call } = start(code);
  const { text } = await call('edit', { path, edits: [{ ...pair, symbol: '', lines: [], set: {} }] });
  expect(text).toContain('These are empty: "symbol", "lines", "set"');
  expect(await call('edit', { path, edits: [{ ...pair, version: '' }] })).toMatchObject(done);
});

test('an empty old_string makes a file', async () => {
  await start('').call('edit', { file_path: 'made.txt', old_string: '', new_string: 'x\n' });
  expect(box.text('made.txt')).toBe('x\n');
});

test('short lines and dry runs stay within the budget', async () => {
  const { path, call } = start('1\n'.repeat(30_000), 'txt');
  expect((await call('read', { path })).text.split('\n').length).toBeLessThan(2100);
  const { text } = await call('edit', { path, create: '2\n'.repeat(30_000), force: true, dryRun: true });
  expect(text).toContain('not shown');
  expect(text.length).toBeLessThan(11_000);
});

test('line numbers in a list of old_string edits count in their version', async () => {
  const { path, call, text } = start('a\nb\nc\n', 'txt');
  const { version } = await box.stet.read({ path });
  const edits = [
    { old_string: 'a', new_string: 'a\nx' },
    { lines: [3, 3], version, newText: 'C' },
  ];
  await call('edit', { path, edits });
  expect(text()).toBe('a\nx\nb\nC\n');
});

test('expected_replacements means every match, also in a call without "edits"', async () => {
  box.write('counted.txt', 'x\ny\nx\n');
  const call = { path: 'counted.txt', old_string: 'x', new_string: 'z', expected_replacements: 2 };
  await createTools(box.stet).call('edit', call);
  expect(box.text('counted.txt')).toBe('z\ny\nz\n');
});
