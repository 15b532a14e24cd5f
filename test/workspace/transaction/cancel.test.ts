// A cancelled edit lands only if its commit had begun, and then the model is told.
import fs from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { createTools } from '../../../server/client/index.ts';
import { stateFolder } from '../../../server/install/folders.ts';
import { beforeCall } from '../../support/before-call.ts';
import { mcpClient } from '../../support/mcp.ts';
import { bin, refusal, sandbox, until } from '../../support/sandbox.ts';

afterEach(() => vi.restoreAllMocks());

const edit = { path: 'a.txt', oldText: 'one', newText: '1' };

test('an edit that is cancelled while its files are staged does not land', async () => {
  const files = Object.fromEntries(Array.from({ length: 100 }, (_, i) => [`${i}.txt`, 'one\n']));
  const box = sandbox(files);
  const cancel = new AbortController();
  beforeCall('fsyncSync', () => cancel.abort());
  const stet = box.client({ daemon: false });
  const error = await refusal(stet.edit({ ...edit, path: undefined, glob: '*', all: true }, cancel));
  expect([error.code, box.tree(), (await stet.history()).transactions]).toEqual([-32800, files, []]);
});

test('an edit that is cancelled in its commit lands, and the next answer says so, once', async () => {
  const box = sandbox({ 'a.txt': 'one\n', 'b.txt': 'b\n' });
  const tools = createTools(box.client({ daemon: false }));
  const cancel = new AbortController();
  beforeCall('renameSync', () => cancel.abort(), box.path('a.txt'));
  await tools.call('edit', edit, cancel);
  await tools.call('read', { path: 'b.txt' }, cancel);
  expect(box.text('a.txt')).toBe('1\n');
  expect((await tools.call('read', { path: 'b.txt' })).text).toMatch(
    /cancelled too late[^]*a\.txt[^]*b\.txt/,
  );
  expect((await tools.call('read', { path: 'b.txt' })).text).not.toContain('cancelled');
});

test('an MCP cancellation stops an edit that waits for its turn', async () => {
  const box = sandbox({ 'a.txt': 'one\n' });
  const { client } = await mcpClient([bin, 'mcp'], { cwd: box.root, env: box.env });
  onTestFinished(() => client.close());
  await client.callTool({ name: 'read', arguments: { path: 'a.txt' } });
  const lock = join(stateFolder(box.root), 'lock');
  const held = join(lock, `${process.pid}-test`);
  fs.writeFileSync(held, '');
  let isWaiting = false;
  const watcher = fs.watch(lock, () => (isWaiting = true));
  const cancel = new AbortController();
  const call = client.callTool({ name: 'edit', arguments: edit }, { signal: cancel.signal }).catch(() => {});
  await until(() => isWaiting);
  watcher.close();
  cancel.abort();
  await call;
  // Each of the two connections takes its messages in order.
  await client.listTools();
  await box.stet.status();
  fs.rmSync(held);
  const next = await client.callTool({ name: 'read', arguments: { path: 'a.txt' } });
  expect([JSON.stringify(next).includes('cancelled'), box.text('a.txt')]).toEqual([false, 'one\n']);
});
