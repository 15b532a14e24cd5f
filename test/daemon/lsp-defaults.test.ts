import { once } from 'node:events';
import { expect, test } from 'vitest';
import { lspClient } from '../support/lsp.ts';
import { sandbox } from '../support/sandbox.ts';

async function symbols(name, text, documentSymbol?) {
  const capabilities = { textDocument: { documentSymbol } };
  const { connection, uri } = await lspClient(sandbox({ [name]: text }), { capabilities });
  return connection.sendRequest('textDocument/documentSymbol', { textDocument: { uri: uri(name) } });
}

test('a client that declares nothing gets flat symbols of the first 18 kinds', async () => {
  expect(await symbols('a.ts', 'type T = 1;\nclass A {\n  f() {}\n}\n')).toMatchObject([
    { name: 'T', kind: 5 },
    { name: 'A', kind: 5 },
    { name: 'f', kind: 6, containerName: 'A' },
  ]);
});

test('a client gets the kinds that it declares, and a name is selected as a whole word', async () => {
  const support = { hierarchicalDocumentSymbolSupport: true, symbolKind: { valueSet: [26] } };
  expect(await symbols('a.ts', 'export type e = 1;\n', support)).toMatchObject([
    { kind: 26, selectionRange: { start: { character: 12 }, end: { character: 13 } } },
  ]);
});

test('an edit after shutdown is refused', async () => {
  const box = sandbox({ 'a.txt': 'one\n' });
  const { connection } = await lspClient(box);
  await connection.sendRequest('shutdown');
  const edits = [{ path: 'a.txt', oldText: 'one', newText: 'two' }];
  await expect(connection.sendRequest('stet/edit', { edits })).rejects.toMatchObject({ code: -32600 });
  expect(box.text('a.txt')).toBe('one\n');
});

test('exit without shutdown gives status 1', async () => {
  const { connection, child } = await lspClient(sandbox());
  const exited = once(child, 'exit');
  await connection.sendNotification('exit');
  expect(await exited).toEqual([1, null]);
});

test.skipIf(process.platform === 'win32')('a root URI with a host does not end the server', async () => {
  const box = sandbox();
  const { capabilities } = await lspClient(box, {
    rootUri: 'file://elsewhere/src',
    args: ['--root', box.root],
  });
  expect(capabilities.experimental.stet.root).toBe(box.root);
});
