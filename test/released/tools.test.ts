// The released tools for models: their names, fields and other spellings, over MCP and in the library.
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { createTools, toolDefinitions } from '../../server/client/index.ts';
import { mcpClient } from '../support/mcp.ts';
import { bin } from '../support/sandbox.ts';
import { changed, edits, files, lime, needsForce, patch, sampleWorkspace } from './sample.ts';

const box = sampleWorkspace();
const call = (name, input) => createTools(box.stet).call(name, input);
const toLime = { path: 'a.txt', oldText: 'green', newText: 'lime' };
const said = changed('a.ts', /log/g, 'say');
const made = { ...files, 'b.txt': 'made\n' };
const { 'a.txt': _, ...withoutText } = files;
const schemas = JSON.parse(readFileSync('test/fixtures/released/tool-schemas.json', 'utf8'));
const schemasOf = (tools) => Object.fromEntries(tools.map(({ name, inputSchema }) => [name, inputSchema]));

test('the definitions keep their fields', () => {
  expect(schemasOf(toolDefinitions)).toMatchObject(schemas);
});

test('stet mcp serves the tools, under the name of its client', async () => {
  const host = await mcpClient([bin, 'mcp'], { cwd: box.root, env: box.env });
  onTestFinished(() => host.client.close());
  expect(schemasOf((await host.client.listTools()).tools)).toMatchObject(schemas);
  expect(await host.call('edit', { edits: [toLime] })).toMatchObject({ isError: false });
  expect(box.tree()).toEqual(lime);
  expect((await box.stet.history()).transactions[0].author).toBe('host');
  expect(await host.call('read', { path: 'absent' })).toMatchObject({ isError: true });
});

test.each(edits.map(([, edit, after]) => [edit, after]))('edit %j', async (edit, after) => {
  expect(await call('edit', { edits: [edit], force: needsForce(edit) })).toMatchObject({ isError: false });
  expect(box.tree()).toEqual(after);
});

test.each([
  ['outline', { path: 'a.ts', depth: 1 }, 'function two()', 'log'],
  ['read', { path: 'a.ts', symbol: 'two' }, 'log(2)', 'log(1)'],
  ['read', { path: 'a.md', section: 'Notes' }, 'Text.', 'ship'],
  ['read', { path: 'a.md', table: 'Runs' }, 'bad', 'ship'],
  ['read', { path: 'a.txt', lines: [2, 2] }, 'green', 'blue'],
  ['read', { path: 'a.txt', view_range: [2, 2] }, 'green', 'blue'],
  ['read', { file: 'a.txt', offset: '2', limit: 1, symbol: null }, 'green', 'blue'],
  ['locate', { glob: '*.ts', pattern: 'log(…)', limit: 1, budget: 500 }, 'log(1);', 'log(2)'],
])('%s %j', async (name, input, shown, left) => {
  const { text, isError } = await call(name, input);
  expect([isError, text.includes(shown), text.includes(left)], text).toEqual([false, true, false]);
});

test.each([
  [{ file_path: 'a.txt', old_string: 'green', new_string: 'lime', instruction: 'why' }, lime],
  [{ filePath: 'a.txt', oldString: 'green', newString: 'lime' }, lime],
  [{ file: 'a.txt', old_str: 'green', new_str: 'lime' }, lime],
  ...[
    { replace_all: true },
    { replaceAll: 'true' },
    { allow_multiple: true },
    { expected_replacements: 2 },
  ].map((all) => [{ edits: [{ path: 'a.ts', old_string: 'log', new_string: 'say', ...all }] }, said]),
  [{ path: 'b.txt', file_text: 'made\n' }, made],
  [{ path: 'b.txt', content: 'made\n' }, made],
  [{ diff: patch }, lime],
  [{ edits: JSON.stringify([toLime]) }, lime],
  [{ edits: toLime }, lime],
  [{ edits: [toLime], dryRun: true }, files],
  [{ command: 'str_replace', path: 'a.txt', old_str: 'green', new_str: 'lime' }, lime],
  [{ operation: { type: 'delete_file', path: 'a.txt' } }, withoutText],
])('edit takes %j', async (input, after) => {
  expect(await call('edit', input)).toMatchObject({ isError: false });
  expect(box.tree()).toEqual(after);
});

test('undo, history, changes and transactions', async () => {
  const tools = createTools(box.stet);
  await tools.call('edit', JSON.stringify(toLime));
  expect(tools.transactions).toHaveLength(1);
  expect((await tools.call('read', { history: true })).text).toContain(tools.transactions[0]);
  await tools.call('edit', { undo: true });
  await tools.call('edit', toLime);
  await tools.call('edit', { undo: tools.transactions[0] });
  expect([box.tree(), tools.transactions]).toEqual([files, []]);
  await tools.call('read', { changes: true });
  await box.client({ name: 'other' }).edit({ ...toLime, newText: 'theirs' });
  expect((await tools.call('read', { changes: true })).text).toContain('theirs');
});

test('an error has its reason, and approve is asked with the diff', async () => {
  expect(await call('edit', { ...toLime, oldText: 'purple' })).toMatchObject({
    isError: true,
    reason: 'not-found',
  });
  expect(await call('edit', { ...toLime, nonsense: 1 })).toMatchObject({ reason: 'invalid-params' });
  const tools = createTools(box.stet, { approve: (diff) => !diff.includes('+lime') });
  expect(await tools.call('edit', toLime)).toMatchObject({ reason: 'declined' });
  expect(await tools.call('edit', toLime, { signal: AbortSignal.abort() })).toMatchObject({
    reason: 'failure',
  });
  expect(box.tree()).toEqual(files);
});

const diff = '@@\n red\n-green\n+lime\n';

test.each([
  ['textEditor', { command: 'str_replace', path: 'a.txt', old_str: 'green', new_str: 'lime' }, lime],
  ['textEditor', { command: 'create', path: 'b.txt', file_text: 'made\n' }, made],
  ...['insert_text', 'new_str'].map((field) => [
    'textEditor',
    { command: 'insert', path: 'a.txt', insert_line: 1, [field]: 'x\n' },
    changed('a.txt', 'green', 'x\ngreen'),
  ]),
  [
    'applyPatch',
    { type: 'apply_patch_call', call_id: 'c', operation: { type: 'update_file', path: 'a.txt', diff } },
    lime,
  ],
  ['applyPatch', { type: 'create_file', path: 'b.txt', diff: '+made\n' }, made],
  ['applyPatch', { type: 'delete_file', path: 'a.txt' }, withoutText],
  ['applyPatch', `*** Begin Patch\n*** Update File: a.txt\n${diff}*** End Patch`, lime],
  ['replace', { file_path: 'a.ts', old_string: 'log', new_string: 'say', replace_all: true }, said],
  ['replace', { filePath: 'a.txt', oldString: 'green', newString: 'lime' }, lime],
  ['replace', { file_path: 'b.txt', old_string: '', new_string: 'made\n' }, made],
  [
    'replace',
    {
      file_path: 'a.txt',
      edits: [
        { old_string: 'green', new_string: 'x' },
        { old_string: 'x', new_string: 'lime' },
      ],
    },
    lime,
  ],
])('%s %j', async (tool: string, input, after) => {
  expect(await createTools(box.stet)[tool](input)).toMatchObject({ isError: false });
  expect(box.tree()).toEqual(after);
});

test('a drop-in forces a call that is sent again, and can view and undo', async () => {
  const { textEditor } = createTools(box.stet);
  const broken = { command: 'str_replace', path: 'a.ts', old_str: 'log(1);', new_str: 'log(1;' };
  expect(await textEditor(broken)).toMatchObject({ reason: 'syntax-error' });
  await textEditor(broken);
  expect((await textEditor({ command: 'view', path: 'a.ts', view_range: [2, 2] })).text).toContain('log(1;');
  await textEditor({ command: 'undo_edit', path: 'a.ts' });
  expect(box.tree()).toEqual(files);
});
