// Which of a buffer and its file speaks for the document.
import { execFileSync } from 'node:child_process';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openSandbox, refusal, until } from '../support/sandbox.ts';
import { scripted } from './scripted.ts';

let box, agent;
beforeAll(() => {
  box = openSandbox();
  agent = box.client({ name: 'agent' });
});
afterAll(() => box.dispose());

const textOf = async (path) => (await agent.read({ path })).text;
const reasonOf = async (request) => (await refusal(request)).reason;

async function opened(path, text, options = {}) {
  box.write(path, text);
  const editor = await scripted(box, options);
  await editor.open(path);
  return editor;
}

test.each([true, false])('opening a file does not change its version (plugin: %s)', async (plugin) => {
  const editor = await scripted(box, { plugin });
  const shiftJis = Buffer.from('93fa967b8cea82cc8365834c8358836782c582b781420a', 'hex');
  const files: [string | Buffer, string][] = [
    ['a\r\nb\r\n', 'a\nb\n'],
    ['a\r\nb\n', 'a\r\nb\n'],
    ['\ufeffa', 'a'],
    [Buffer.from('\ufeffé\r\n', 'utf16le'), 'é\n'],
    [Buffer.from('café crème\n', 'latin1'), 'café crème\n'],
    [shiftJis, shiftJis.toString('latin1')],
    ['', plugin ? '' : '\n'],
  ];
  for (const [i, [bytes, shown]] of files.entries()) {
    const path = `version-${plugin}-${i}.txt`;
    box.write(path, bytes);
    const { version } = await agent.read({ path });
    await editor.open(path, shown);
    expect([i, (await agent.read({ path })).version]).toEqual([i, version]);
  }
});

test('unsaved text has the version that its save will have', async () => {
  const path = 'crlf.txt';
  const editor = await opened(path, '\ufeffa\r\n', { plugin: false });
  await editor.type(path, 'a\nb\n');
  box.write('twin.txt', '\ufeffa\r\nb\r\n');
  expect((await agent.read({ path })).version).toBe((await agent.read({ path: 'twin.txt' })).version);
});

test.each([true, false])('an untouched buffer yields to git checkout (plugin: %s)', async (plugin) => {
  const path = `git-${plugin}.txt`;
  const git = (...args) =>
    execFileSync('git', ['-c', 'core.autocrlf=false', ...args], { cwd: box.root, stdio: 'ignore' });
  box.write(path, 'staged\n');
  git('init');
  git('add', path);
  await opened(path, 'working\n', { plugin });
  expect(await textOf(path)).toContain('working');
  git('checkout', '--', path);
  await agent.edit({ path, oldText: 'staged', newText: 'edited' });
  expect(box.text(path)).toBe('edited\n');
});

test.each([true, false])('when both have changed, edits wait for a save (plugin: %s)', async (plugin) => {
  const path = `both-${plugin}.txt`;
  const editor = await opened(path, 'one\n', { plugin });
  await editor.type(path, 'one typed\n');
  box.write(path, 'one outside\n');
  const edit = { path, oldText: 'one', newText: '1' };
  expect(await reasonOf(agent.edit({ edits: [edit], force: true }))).toBe('editor-conflict');
  await editor.save(path);
  await agent.edit(edit);
  expect(box.text(path)).toBe('1 typed\n');
});

test('a buffer that arrives with unsaved text over a changed file is a conflict', async () => {
  const path = 'resent.txt';
  box.write(path, 'one outside\n');
  const editor = await scripted(box);
  await editor.open(path, 'one typed\n');
  editor.on.flush = ({ uris }) => ({
    now: 0,
    documents: [{ uri: uris[0], modified: true, diskChanged: true }],
  });
  expect(await reasonOf(agent.edit({ path, oldText: 'one', newText: '1' }))).toBe('editor-conflict');
});

test('unsaved text is not deleted or moved, and is forgotten once closed', async () => {
  const path = 'kept.txt';
  const editor = await opened(path, 'one\n');
  await editor.type(path, 'typed\n');
  expect(await reasonOf(agent.edit({ path, delete: true }))).toBe('editor-conflict');
  expect(await reasonOf(agent.edit({ path, moveTo: 'moved.txt' }))).toBe('editor-conflict');
  expect((await agent.locate({ glob: 'k*.txt', oldText: 'typed' })).matches).toMatchObject([{ path }]);
  await editor.close(path);
  expect(await textOf(path)).toContain('one');
});

test("a plain client's unsaved text takes no transaction over several files", async () => {
  const paths = ['several-1.txt', 'several-2.txt'];
  const editor = await opened(paths[0], 'one\n', { plugin: false });
  await editor.type(paths[0], 'one typed\n');
  box.write(paths[1], 'one\n');
  expect(await reasonOf(agent.edit(paths.map((path) => ({ path, oldText: 'one', newText: '1' }))))).toBe(
    'editor-conflict',
  );
  expect([editor.text(paths[0]), box.text(paths[1])]).toEqual(['one typed\n', 'one\n']);
});

test.each([true, false])('history, undo and the feed cover a buffer (plugin: %s)', async (plugin) => {
  const path = `feed-${plugin}.txt`;
  const editor = await opened(path, 'one\n-\n', { plugin });
  await agent.read({ path });
  const { cursor } = await agent.changes();
  await editor.type(path, 'one\n-\na\n');
  const { transaction } = await agent.edit({ path, oldText: 'one', newText: '1' });
  await editor.type(path, '1\n-\nab\n');
  await agent.undo();
  expect(editor.text(path)).toBe('one\n-\nab\n');
  const { transactions } = await agent.history({ path });
  expect(transactions.filter(({ author }) => author === 'agent')).toMatchObject([
    { undoes: transaction },
    { undone: true },
  ]);
  const changes = (await agent.changes({ cursor })).changes.filter((change) => change.path === path);
  expect(changes.map(({ author }) => author)).toEqual(['editor', 'agent', 'editor', 'agent']);
});

test('diagnostics follow the buffer', async () => {
  const path = 'broken.js';
  const editor = await opened(path, 'let a = 1;\n', { plugin: false });
  const diagnosticsAt = async (version) =>
    (await until(() => editor.heard.find(({ params }) => params.diagnostics && params.version === version)))
      .params.diagnostics;
  expect(await diagnosticsAt(1)).toEqual([]);
  await editor.type(path, 'let a = 1;\nf(2;\n');
  expect(await diagnosticsAt(2)).toMatchObject([{ source: 'stet', range: { start: { line: 1 } } }]);
  await editor.type(path, 'let a = 1;\nf(2);\n');
  expect(await diagnosticsAt(3)).toEqual([]);
});

test.each([
  [true, '\n'],
  [true, '\r\n'],
  [false, '\n'],
])('a buffer that holds its BOM keeps it (plugin: %s, ending: %j)', async (plugin, ending) => {
  const path = `bom-${plugin}-${ending.length}.txt`;
  const editor = await opened(path, `\ufeffone${ending}`, { plugin });
  await editor.type(path, `\ufeffone${ending}two${ending}`);
  await agent.edit({ path, oldText: 'one', newText: '1' });
  expect(editor.text(path)).toBe(`\ufeff1${ending}two${ending}`);
});

test('unsaved text that was read in another encoding takes only ASCII', async () => {
  const path = 'misread.txt';
  const shiftJis = Buffer.from('93fa967b8cea82cc8365834c8358836782c582b781420a', 'hex');
  box.write(path, shiftJis);
  const editor = await scripted(box, { plugin: false });
  await editor.open(path, shiftJis.toString('latin1'));
  await editor.type(path, `${editor.text(path)}one\n`);
  expect(await reasonOf(agent.edit({ path, oldText: 'one', newText: '§' }))).toBe('editor-conflict');
  await agent.edit({ path, oldText: 'one', newText: '1' });
  expect(editor.text(path)).toBe(`${shiftJis.toString('latin1')}1\n`);
});
