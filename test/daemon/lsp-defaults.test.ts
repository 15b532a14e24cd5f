import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { lspClient } from '../support/lsp.ts';
import { refusal, sandbox } from '../support/sandbox.ts';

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

test('a client that denies versioned edits is sent none', async () => {
  const box = sandbox({ 'a.txt': 'one\n' });
  const workspace = { applyEdit: true, workspaceEdit: { documentChanges: false } };
  const { connection, uri } = await lspClient(box, { capabilities: { workspace } });
  const sent: unknown[] = [];
  connection.onRequest('workspace/applyEdit', (params) => (sent.push(params), { applied: true }));
  const textDocument = { uri: uri('a.txt'), languageId: '', version: 1, text: 'one\ntyped\n' };
  await connection.sendNotification('textDocument/didOpen', { textDocument });
  await connection.sendRequest('stet/status', {});
  const { reason } = await refusal(box.stet.edit({ path: 'a.txt', oldText: 'one', newText: 'two' }));
  expect([reason, sent]).toEqual(['editor-conflict', []]);
});

test("a second workspace folder's documents go to the daemon of their own root", async () => {
  const box = sandbox({ 'a.txt': 'one\n' });
  const second = join(box.base, 'second');
  mkdirSync(second);
  writeFileSync(join(second, 'b.ts'), 'let saved;\n');
  const agent = box.client({ root: second });
  const { connection } = await lspClient(box, {
    workspaceFolders: [box.root, second].map((path) => ({ uri: pathToFileURL(path).href, name: path })),
    capabilities: { workspace: { applyEdit: true, workspaceEdit: { documentChanges: true } } },
  });
  const uri = pathToFileURL(join(second, 'b.ts')).href;
  const text = 'function typed() {}\n';
  connection.onRequest('workspace/applyEdit', async () => {
    const contentChanges = [{ text: text.replace('typed', 'edited') }];
    await connection.sendNotification('textDocument/didChange', {
      textDocument: { uri, version: 2 },
      contentChanges,
    });
    return { applied: true };
  });
  try {
    await connection.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId: '', version: 1, text },
    });
    const symbols = () => connection.sendRequest('textDocument/documentSymbol', { textDocument: { uri } });
    expect(await symbols()).toMatchObject([{ name: 'typed' }]);
    const { documents } = await agent.edit({ path: 'b.ts', oldText: 'typed', newText: 'edited' });
    expect([documents, await symbols()]).toMatchObject([[{ saved: false }], [{ name: 'edited' }]]);
    expect(await connection.sendRequest('stet/read', { path: 'a.txt' })).toMatchObject({ path: 'a.txt' });
  } finally {
    await agent.stopDaemon();
  }
});
