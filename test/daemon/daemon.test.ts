import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  chownSync,
  cpSync,
  existsSync,
  mkdirSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { connect } from 'node:net';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { CancellationTokenSource } from 'vscode-languageserver';
import { addressOf } from '../../server/install/address.ts';
import { findRoot } from '../../server/install/roots.ts';
import { frame, MAX_MESSAGE_BYTES } from '../../server/protocol/framing.ts';
import { lspClient } from '../support/lsp.ts';
import { isRunning, refusal, sandbox, until } from '../support/sandbox.ts';

const unix = test.skipIf(process.platform === 'win32');

test('ten clients that race to start the daemon get one', async () => {
  const box = sandbox();
  const runs = await Promise.all(Array.from({ length: 10 }, () => box.run(['status', '--json'])));
  expect(new Set(runs.map(({ stdout }) => JSON.parse(stdout).pid)).size).toBe(1);
});

test('a client that exits or is killed leaves the daemon serving', async () => {
  const box = sandbox();
  const { pid } = await box.stet.status();
  const [polite, killed] = [await lspClient(box), await lspClient(box)];
  expect((await box.stet.status()).clients).toBe(3);
  await polite.connection.sendRequest('shutdown');
  await polite.connection.sendNotification('exit');
  expect(await once(polite.child, 'exit')).toEqual([0, null]);
  killed.child.kill('SIGKILL');
  await until(async () => (await box.stet.status()).clients === 1);
  expect((await box.stet.status()).pid).toBe(pid);
});

test('a killed daemon is replaced by the next request, and versions still hold', async () => {
  const box = sandbox({ 'a.txt': 'one\n' });
  const { version } = await box.stet.read({ path: 'a.txt' });
  const { pid } = await box.stet.status();
  process.kill(pid, 'SIGKILL');
  await box.stet.edit({ path: 'a.txt', version, lines: [1, 1], newText: 'two' });
  expect(box.text('a.txt')).toBe('two\n');
  expect((await box.stet.status()).pid).not.toBe(pid);
});

test('an idle daemon exits, and removes its socket', async () => {
  const box = sandbox();
  const { pid } = JSON.parse((await box.run(['status', '--json'], { env: { STET_IDLE_MS: '300' } })).stdout);
  await until(() => !isRunning(pid));
  expect(existsSync(addressOf(box.root).socket)).toBe(false);
});

unix('a daemon of another build is not reused', async () => {
  const box = sandbox();
  const other = join(box.base, 'other');
  mkdirSync(join(other, 'dist'), { recursive: true });
  for (const name of ['grammars', 'queries', 'node_modules', 'package.json'])
    symlinkSync(resolve(name), join(other, name));
  for (const name of ['stet', 'cli', 'daemon', 'server'])
    cpSync(`dist/${name}.cjs`, join(other, `dist/${name}.cjs`));
  writeFileSync(join(other, 'dist/build-id'), 'another\n');
  const own = await box.stet.status();
  const child = spawn(process.execPath, [join(other, 'dist/stet.cjs'), 'status', '--json'], {
    cwd: box.root,
    env: box.env,
  });
  const theirs = JSON.parse(Buffer.concat(await child.stdout.toArray()).toString());
  process.kill(theirs.pid);
  expect(theirs.build).toBe('another');
  expect(theirs.pid).not.toBe(own.pid);
});

unix('the socket is private, and a folder that is not is refused', async () => {
  const box = sandbox();
  await box.stet.status();
  const { socket, folder } = addressOf(box.root);
  expect([statSync(socket).mode & 0o777, statSync(folder).mode & 0o777]).toEqual([0o600, 0o700]);
  chmodSync(folder, 0o777);
  await expect(box.client().status()).rejects.toThrow('others can write');
  chmodSync(folder, 0o700);
  if (process.getuid!() !== 0) return;
  chownSync(socket, 1, 1);
  await expect(box.client().status()).rejects.toThrow('belongs to another user');
  chownSync(socket, 0, 0);
});

unix('a STET_HOME too long for a socket still works', async () => {
  const box = sandbox();
  const env = { STET_HOME: join(box.base, 'h'.repeat(150)) };
  const { status } = await box.run(['status'], { env });
  await box.run(['stop'], { env });
  expect(status).toBe(0);
});

test('the root is the nearest folder with .git', () => {
  const box = sandbox({ '.git/HEAD': '', 'a/b/c.txt': '' });
  expect(findRoot(box.path('a/b'))).toBe(box.root);
  expect(findRoot(box.root, 'a')).toBe(box.path('a'));
});

test('bytes that are no message get an error, and the daemon goes on', async () => {
  const box = sandbox();
  const { pid } = await box.stet.status();
  const socket = connect(addressOf(box.root).socket);
  let heard = '';
  socket.on('data', (chunk) => (heard += chunk));
  socket.write('Content-Length: 5\r\n\r\n{oops');
  socket.write('Content-Length: 4\r\n\r\nnull');
  socket.write(
    frame({
      jsonrpc: '2.0',
      id: 1,
      method: 'stet/edit',
      params: { edits: [{ create: 'x'.repeat(MAX_MESSAGE_BYTES) }] },
    }),
  );
  socket.write(frame({ jsonrpc: '2.0', id: 2, method: 'stet/nothing' }));
  socket.write(frame({ jsonrpc: '2.0', id: 3, method: 'stet/read', params: [1, 2] }));
  await until(() => heard.includes('"id":3'));
  for (const part of ['-32700', '-32600', '"id":1,"error":{"code":-32803', 'too-large', '-32601', '-32602'])
    expect(heard).toContain(part);
  socket.write('GET / HTTP/1.1\r\n\r\n');
  await once(socket, 'close');
  expect((await box.stet.status()).pid).toBe(pid);
});

test('a client that never reads holds up nobody', async () => {
  const box = sandbox({ 'big.txt': 'line of text\n'.repeat(6000) });
  await box.stet.status();
  const socket = connect(addressOf(box.root).socket).pause();
  for (let id = 0; id < 100; id++)
    socket.write(frame({ jsonrpc: '2.0', id, method: 'stet/read', params: { path: 'big.txt' } }));
  await box.stet.edit({ path: 'big.txt', at: 'end', newText: 'last' });
  socket.destroy();
  expect(box.text('big.txt').endsWith('last\n')).toBe(true);
});

test('a runaway regex is refused, and others are served meanwhile', async () => {
  const box = sandbox({ 'a.txt': `${'a'.repeat(60)}!\n` });
  await box.stet.read({ path: 'a.txt' });
  const other = box.client();
  let over = false;
  const runaway = refusal(box.stet.edit({ path: 'a.txt', regex: '(a+)+$', newText: '' })).finally(
    () => (over = true),
  );
  for (let i = 0; i < 3; i++) await other.edit({ path: `${i}.txt`, create: 'x' });
  expect(over).toBe(false);
  expect((await runaway).reason).toBe('timeout');
});

test('standard LSP: sync, symbols and diagnostics', async () => {
  const box = sandbox({
    'a.ts': 'export class Door {\n  open() {}\n}\n',
    'b.py': 'def open_door():\n    pass\n',
  });
  const { connection, heard, uri, capabilities } = await lspClient(box, {
    capabilities: { textDocument: { documentSymbol: { hierarchicalDocumentSymbolSupport: true } } },
  });
  expect(capabilities.textDocumentSync.change).toBe(2);
  const textDocument = { uri: uri('a.ts') };
  expect(await connection.sendRequest('textDocument/documentSymbol', { textDocument })).toMatchObject([
    {
      name: 'Door',
      kind: 5,
      children: [{ name: 'open', kind: 6, range: { start: { line: 1, character: 2 } } }],
    },
  ]);
  const found = await connection.sendRequest('workspace/symbol', { query: 'door' });
  expect(found.map(({ name, location }) => [name, location.uri])).toEqual([
    ['Door', uri('a.ts')],
    ['open_door', uri('b.py')],
  ]);

  const latest = () => heard.findLast(({ method }) => method === 'textDocument/publishDiagnostics')?.params;
  await connection.sendNotification('textDocument/didOpen', {
    textDocument: { ...textDocument, languageId: 'typescript', version: 1, text: box.text('a.ts') },
  });
  expect((await until(latest)).diagnostics).toEqual([]);
  await connection.sendNotification('textDocument/didChange', {
    textDocument: { ...textDocument, version: 2 },
    contentChanges: [{ text: 'const a = (1;\n' }],
  });
  await until(() => latest().version === 2);
  expect(latest().diagnostics[0].range.start.line).toBe(0);
  expect((await box.stet.read({ path: 'a.ts' })).text).toBe('const a = (1;\n');
});

test('a long request reports progress, and can be cancelled', async () => {
  const slow = `${'a'.repeat(17)}!\n`;
  const box = sandbox(Object.fromEntries(Array.from({ length: 1500 }, (_, i) => [`${i}.txt`, slow])));
  const { connection } = await lspClient(box);
  const source = new CancellationTokenSource();
  const progress: any[] = [];
  connection.onProgress({}, 'p', (value) => (progress.push(value), source.cancel()));
  await expect(
    connection.sendRequest(
      'stet/locate',
      { glob: '*.txt', regex: '(a+)+$', workDoneToken: 'p' },
      source.token,
    ),
  ).rejects.toMatchObject({ code: -32800 });
  expect(progress[0]).toMatchObject({ kind: 'begin', message: expect.stringMatching(/^\d+ files$/) });
});
