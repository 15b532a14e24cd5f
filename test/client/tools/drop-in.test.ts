import { existsSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createTools } from '../../../server/client/index.ts';
import { openSandbox } from '../../support/sandbox.ts';

let box: ReturnType<typeof openSandbox>;
let files = 0;
beforeAll(() => void (box = openSandbox()));
afterAll(() => box.dispose());

const code = 'function f() {\n  return 1;\n}\n\nfunction g() {\n  return 2;\n}\n';
const done = { isError: false };

/** Every answer is checked for words that these shapes do not have. */
function start(content: string | null = code, extension = 'ts') {
  const path = `f${++files}.${extension}`;
  if (content !== null) box.write(path, content);
  const tools = createTools(box.stet);
  const checked = (run) => async (input) => {
    const result = await run(input);
    expect(result.text).not.toMatch(
      /version|\bforce\b|accept|oldText|newText|occurrence|within|rebase|"(lines|all)"/i,
    );
    return result;
  };
  return {
    path,
    editor: (input) => checked(tools.textEditor)({ path, ...input }),
    patch: checked(tools.applyPatch),
    replace: checked(tools.replace),
    change: (from: string | RegExp, to: string) => box.write(path, box.text(path).replace(from, to)),
    text: () => box.text(path),
  };
}

const says = (reason: string, text: string) => ({
  isError: true,
  reason,
  text: expect.stringContaining(text),
});

describe.each(['text editor', 'apply_patch', 'old_string'])('%s', (shape) => {
  function open(content = code) {
    const file = start(content);
    const signed = (sign, text) => text.replace(/^/gm, sign);
    const swap = (from: string, to: string, path = file.path) =>
      shape === 'text editor'
        ? file.editor({ command: 'str_replace', path, old_str: from, new_str: to })
        : shape === 'old_string'
          ? file.replace({ file_path: path, old_string: from, new_string: to })
          : file.patch({ type: 'update_file', path, diff: `@@\n${signed('-', from)}\n${signed('+', to)}\n` });
    return { ...file, swap };
  }

  test('replaces, keeping the endings and the BOM', async () => {
    const before = `\ufeff${code.replaceAll('\n', '\r\n')}`;
    const { swap, text } = open(before);
    expect(await swap('  return 1;', '  return `$&`;')).toMatchObject(done);
    expect(text()).toBe(before.replace('1', () => '`$&`'));
  });

  test('a miss shows the true text, and a resend does not force it', async () => {
    const { swap, text } = open();
    for (let i = 0; i < 2; i++)
      expect(await swap('function g() {\n  return 3;', 'function g() {\n  return 4;')).toMatchObject(
        says('not-found', '6\t  return 2;'),
      );
    expect(text()).toBe(code);
  });

  test('several matches are shown with their neighbours', async () => {
    const { swap } = open(code.replace('2', '1'));
    expect(await swap('  return 1;', '  return 3;')).toMatchObject(
      says('ambiguous', 'line 6, in g:\n5\tfunction g'),
    );
  });

  test('a syntax error is forced by the same call, once', async () => {
    const { swap, text } = open();
    expect(await swap('  return 1;', '  return 1; (')).toMatchObject(says('syntax-error', 'same call again'));
    expect((await swap('  return 1;', '  return 1; [')).reason).toBe('syntax-error');
    expect(text()).toBe(code);
    expect(await swap('  return 1;', '  return 1; (')).toMatchObject(done);
    expect((await swap('  return 1;', '  return 1; (')).reason).toBe('already-applied');
    expect(text()).toBe(code.replace('1;', '1; ('));
  });

  test('an applied edit is never repeated, but can be on purpose', async () => {
    const { swap, text } = open();
    await swap('function f() {', 'function f() {\n  tick();');
    for (let i = 0; i < 3; i++)
      expect(await swap('function f() {', 'function f() {\n  tick();')).toMatchObject(
        says('already-applied', 'on purpose'),
      );
    expect(await swap('  tick();', '  tick();\n  tick();')).toMatchObject(done);
    expect(text().match(/tick/g)).toHaveLength(2);
  });

  test('a wrong path is told the right one', async () => {
    const { swap, path } = open();
    expect(await swap('  return 1;', '  return 3;', `src/${path}`)).toMatchObject(
      says('no-such-file', `mean ${path}`),
    );
  });
});

describe('text editor', () => {
  test('views a file, a range and a folder', async () => {
    const { editor, path } = start();
    expect((await editor({ command: 'view' })).text).toContain('1\tfunction f() {\n2\t');
    expect((await editor({ command: 'view', view_range: [6, -1] })).text).toMatch(
      /in g\n6\t {2}return 2;\n7\t}$/,
    );
    expect(await editor({ command: 'view', view_range: [60, 70] })).toMatchObject(
      says('not-found', '7 lines'),
    );
    expect((await editor({ command: 'view', path: box.root })).text).toContain(path);
    expect((await editor({ command: 'view', path: 'nowhere' })).reason).toBe('no-such-file');
  });

  test('create overwrites a file that was seen as it is, and any other on a resend', async () => {
    const { editor, change, text } = start('old\n', 'txt');
    const create = (file_text) => editor({ command: 'create', file_text });
    expect(await create('one\n')).toMatchObject(says('exists', 'same call again'));
    expect(await create('one\n')).toMatchObject(done);
    expect(await create('two\n')).toMatchObject(done);
    change('two', 'theirs');
    expect(await create('three\n')).toMatchObject(says('stale', '+theirs'));
    expect(await create('three\n')).toMatchObject(done);
    expect(text()).toBe('three\n');
  });

  test.each([
    ['a\nb\n', 0, 'x', 'x\na\nb\n'],
    ['a\nb\n', 1, 'x\n', 'a\nx\nb\n'],
    ['a\nb\n', 2, 'x\ny', 'a\nb\nx\ny\n'],
    ['a\nb\n', 3, 'x\n', 'a\nb\nx\n'],
    ['a\nb', 2, 'x\n', 'a\nb\nx'],
    ['a\r\nb\r\n', 1, 'x\n\n', 'a\r\nx\r\n\r\nb\r\n'],
    ['a\nb\n', 1, '\n', 'a\n\nb\n'],
    ['', 0, 'x\n', 'x\n'],
    ['def f():\n    a\n', 2, 'x\n', 'def f():\n    a\nx\n'],
  ])('inserts in %j after line %i', async (before, insert_line, insert_text, after) => {
    const { editor, text } = start(before, 'py');
    expect(await editor({ command: 'insert', insert_line, insert_text })).toMatchObject(done);
    expect(text()).toBe(after);
  });

  test('undo_edit takes back the last edit of that file', async () => {
    const { editor, text } = start();
    await editor({ command: 'str_replace', old_str: '1', new_str: '3' });
    await editor({ command: 'create', path: 'later.txt', file_text: 'a' });
    expect(await editor({ command: 'undo_edit' })).toMatchObject(done);
    expect((await editor({ command: 'undo_edit' })).isError).toBe(true);
    expect([text(), box.text('later.txt')]).toEqual([code, 'a']);
  });

  test('an insert counts its own edits, and is carried past those of others', async () => {
    const { editor, change, text } = start('a\nb\nc\n', 'txt');
    const insert = (insert_line, new_str) => editor({ command: 'insert', insert_line, new_str });
    await editor({ command: 'view' });
    await insert(1, 'x');
    change(/^/, 'top\n');
    expect(await insert(3, 'y')).toMatchObject(done);
    expect(text()).toBe('top\na\nx\nb\ny\nc\n');
    // The model may now count with or without the line at the top.
    expect(await insert(5, 'z')).toMatchObject(says('stale', '5\ty\n6\tc'));
    expect(await insert(6, 'z')).toMatchObject(done);
    change('x', 'changed');
    expect(await insert(3, 'w')).toMatchObject(says('stale', '3\tchanged'));
    expect(await insert(3, 'w')).toMatchObject(done);
    expect(text()).toBe('top\na\nchanged\nw\nb\ny\nc\nz\n');
  });

  test.each([
    [{ command: 'str_replace', old_str: 'return 1' }, '"new_str" is missing'],
    [{ command: 'str_replace', old_str: '', new_str: 'x' }, '"old_str" is empty'],
    [{ command: 'str_replace', old_str: '1', new_str: '2', replace_all: true }, '"replace_all"'],
    [{ command: 'create' }, '"file_text" is missing'],
    [{ command: 'insert', insert_line: 50, insert_text: 'x' }, 'has 7 lines'],
    [{ command: 'insert', insert_text: 'x' }, '"insert_line"'],
    [{ command: 'view', view_range: [5, 2] }, '"view_range"'],
    [{ command: 'rewrite' }, '"command"'],
  ])('%j is malformed', async (input, problem) => {
    const { editor, text } = start();
    expect(await editor(input)).toMatchObject(says('invalid-params', problem));
    expect(text()).toBe(code);
  });
});

describe('apply_patch', () => {
  test('creates, updates and deletes', async () => {
    const { patch, path, change, text } = start(null, 'txt');
    const operation = { type: 'create_file', path, diff: '+a\n+\n+b\n' };
    await patch({ type: 'apply_patch_call', id: 'x', call_id: 'y', status: 'completed', operation });
    expect(text()).toBe('a\n\nb\n');
    await patch(`*** Begin Patch\n*** Update File: ${path}\n@@\n-a\n+c\n*** End Patch`);
    expect(text()).toBe('c\n\nb\n');
    change('b', 'theirs');
    expect(await patch({ type: 'delete_file', path })).toMatchObject(says('stale', '+theirs'));
    expect(await patch({ operation: { type: 'delete_file', path } })).toMatchObject(done);
    expect(existsSync(box.path(path))).toBe(false);
  });

  test.each(['+a\n', '+a\n+\n', '+a\n*** End Patch\n'])('create_file takes %j', async (diff) => {
    const { patch, path, text } = start(null, 'txt');
    await patch({ type: 'create_file', path, diff });
    expect(text()).toBe('a\n');
  });

  test('"Add File" overwrites a file that the model has seen, unless it has changed since', async () => {
    const { patch, editor, path, change, text } = start('a\r\n', 'txt');
    const adding = (line) => ({
      type: 'custom_tool_call',
      name: 'apply_patch',
      call_id: 'c',
      input: `*** Begin Patch\n*** Add File: ${path}\n+${line}\n*** End Patch\n`,
    });
    expect(await patch(adding('unseen'))).toMatchObject({ reason: 'exists' });
    await editor({ command: 'view', path });
    expect(await patch(adding('b'))).toMatchObject(done);
    expect(text()).toBe('b\r\n');
    change('b', 'theirs');
    expect(await patch(adding('c'))).toMatchObject(says('stale', '+theirs'));
  });

  test('a call that is cut off or malformed writes nothing', async () => {
    const { patch, path, text } = start();
    const operation = { type: 'update_file', path, diff: '@@\n-  return 1;\n' };
    expect(await patch({ type: 'apply_patch_call', status: 'in_progress', operation })).toMatchObject(
      says('invalid-params', 'cut off'),
    );
    expect(
      await patch({ input: `*** Begin Patch\n*** Update File: ${path}\n${operation.diff}` }),
    ).toMatchObject(says('invalid-patch', 'cut short'));
    expect(await patch({ ...operation, diff: undefined })).toMatchObject(
      says('invalid-params', '"diff" is missing'),
    );
    expect(await patch({ ...operation, mode: 'x' })).toMatchObject(says('invalid-params', '"mode"'));
    expect(await patch({ ...operation, type: 'create_file' })).toMatchObject(
      says('invalid-params', 'start with "+"'),
    );
    expect(text()).toBe(code);
  });
});

describe('old_string', () => {
  test('a list that is not sequential is found in the same text, as Pi has it', async () => {
    const { replace, path, text } = start('a b\n', 'txt');
    const edits = [
      { oldText: 'a', newText: 'b' },
      { oldText: 'b', newText: 'a' },
    ];
    await replace({ path, edits, sequential: false });
    expect(text()).toBe('b a\n');
  });

  test('a list applies in sequence, all or none', async () => {
    const { replace, path: file_path, text } = start();
    const edits = [
      { old_string: 'return', new_string: 'throw', replace_all: true },
      { old_string: 'throw 2', new_string: 'throw 3' },
    ];
    const wrong = { old_string: 'class Missing {}', new_string: '' };
    expect(await replace({ file_path, edits: [...edits, wrong] })).toMatchObject(
      says('not-found', 'edits[2]'),
    );
    expect(text()).toBe(code);
    expect(await replace({ file_path, edits })).toMatchObject(done);
    expect(text()).toBe(code.replaceAll('return', 'throw').replace('2', '3'));
  });

  test('refusals name the fields of the caller’s own tool', async () => {
    const { replace, path } = start();
    const gemini = { file_path: path, instruction: 'Throw', old_string: 'return', new_string: 'throw' };
    expect((await replace(gemini)).text).toContain('"allow_multiple": true');
    expect((await replace({ filePath: path, oldString: 'return', newString: 'throw' })).text).toContain(
      '"replaceAll": true',
    );
    expect(await replace({ file_path: path, old_string: 'return 1' })).toMatchObject(
      says('invalid-params', '"new_string" is missing'),
    );
    await replace({ ...gemini, allow_multiple: true });
    expect((await box.stet.history({ path })).transactions[0].label).toBe('Throw');
  });

  test('an empty quote makes a file, and never overwrites one', async () => {
    const { replace, path: file_path, text } = start(null, 'txt');
    expect(await replace({ file_path, old_string: '', new_string: 'a\n' })).toMatchObject(done);
    for (let i = 0; i < 2; i++)
      expect(await replace({ file_path, old_string: '', new_string: 'b\n' })).toMatchObject(
        says('invalid-params', 'exists'),
      );
    expect(text()).toBe('a\n');
  });
});

describe('each refusal has a way out', () => {
  test('a wrong number of matches, overlapping ones, and a missing file', async () => {
    const { path: file_path, replace } = start('x\nx\nx\n', 'txt');
    const call = { file_path, old_string: 'x', new_string: 'y' };
    expect(await replace({ ...call, expected_replacements: 4 })).toEqual(
      says('not-found', 'Correct the expected number'),
    );
    expect(await replace({ ...call, old_string: 'x\nx', replace_all: true })).toEqual(
      says('overlap', 'whole passage in "old_string"'),
    );
    expect(await replace({ ...call, file_path: 'absent/file' })).toEqual(
      says('no-such-file', 'send an empty "old_string"'),
    );
  });

  test('an anchor that is not there', async () => {
    const { path, patch } = start('a\nx\nb\nx\n', 'txt');
    expect(await patch({ type: 'update_file', path, diff: '@@ zz\n-x\n+y\n' })).toEqual(
      says('not-found', 'Correct the "@@" line'),
    );
  });

  test('an undo that others have overtaken', async () => {
    const { editor, change } = start();
    await editor({ command: 'str_replace', old_str: 'return 1', new_str: 'return 3' });
    change('3', '4');
    expect(await editor({ command: 'undo_edit' })).toEqual(says('stale', 'with str_replace'));
  });

  test('an insert that is sent twice', async () => {
    const { editor, text } = start('a\nb\n', 'txt');
    const call = { command: 'insert', insert_line: 1, insert_text: 'x\ny\n' };
    await editor(call);
    expect(await editor(call)).toEqual(says('already-applied', '"insert_line": 3'));
    await editor({ ...call, insert_line: 3 });
    expect(text()).toBe('a\nx\ny\nx\ny\nb\n');
  });

  test('a match in a list is not shown as other lines of the file', async () => {
    const { path, replace } = start();
    const edits = [
      { old_string: 'function f', new_string: '// a\n// b\nfunction f' },
      { old_string: 'return 22;', new_string: 'return 3;' },
    ];
    expect(await replace({ file_path: path, edits })).toEqual(says('not-found', 'as the edits before it'));
    edits[1].old_string = 'return';
    expect((await replace({ file_path: path, edits })).text).toContain('line 4, in f:\nreturn\n');
  });
});
