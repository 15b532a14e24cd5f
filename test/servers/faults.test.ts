// Trust, settings and the life of a server's process, with a server that misbehaves on purpose.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { createTools } from '../../server/client/index.ts';
import { isRunning, refusal, sandbox, until } from '../support/sandbox.ts';
import { waitMs } from './installed.ts';
import { writeSettings } from './projects.ts';

function withServer(mode, more = {}) {
  const box = sandbox({ 'a.rb': 'def save\nend\n', 'b.rb': 'save\n', 'notes.md': 'a\n' });
  const log = join(box.base, 'pids');
  const command = [process.execPath, resolve('test/servers/faulty-server.js'), mode, log];
  writeSettings(box, [{ id: 'faulty', command, extensions: { '.rb': 'ruby' }, patienceMs: waitMs, ...more }]);
  return Object.assign(box, {
    pids: () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n').map(Number) : []),
    append: (newText, more = {}) =>
      box.stet.edit({ edits: [{ path: 'b.rb', at: 'end', newText }], typecheck: 'report', waitMs, ...more }),
  });
}

const allEnded = (box) => until(() => box.pids().length > 0 && !box.pids().some(isRunning));

test('no server runs without trust, and no request can grant it', async () => {
  const box = withServer('fine');
  expect((await box.append('wrong\n')).typecheck).toMatchObject({ state: 'unchecked', cause: 'untrusted' });
  expect((await refusal(box.append('fine\n', { typecheck: 'refuse' }))).reason).toBe('type-error');
  expect(box.text('b.rb')).toBe('save\nwrong\n');
  expect(await box.stet.diagnostics()).toMatchObject({
    state: 'unchecked',
    why: expect.stringContaining('stet trust'),
  });
  const tools = createTools(box.stet);
  const edit = async (path, newText) => (await tools.call('edit', { path, at: 'end', newText })).text;
  expect(await edit('notes.md', 'b\n')).not.toContain('unchecked');
  expect(await edit('b.rb', 'one\n')).toContain('Types unchecked: No language server runs here');
  expect(await edit('b.rb', 'two\n')).not.toContain('unchecked');

  const wide = box.client({ allow: [box.home] });
  const forged = wide.edit({ path: join(box.home, 'config/trust/forged.json'), create: '{}' });
  expect((await refusal(forged)).reason).toBe('read-only');
  expect((await box.run(['trust', '--root', box.base])).stderr).toContain('cannot be trusted');
  expect(box.pids()).toEqual([]);

  await box.run(['trust']);
  expect((await box.append('wrong again\n')).typecheck).toEqual({
    state: 'checked',
    added: [{ path: 'b.rb', lines: [5, 5], message: 'This is wrong.' }],
    fixed: 0,
  });
  await box.run(['trust', '--revoke']);
  await allEnded(box);
  expect((await box.append('more\n')).typecheck!.cause).toBe('untrusted');
});

test.for([
  ['crash', /exited with status 3 \(out of cheese\)/, {}],
  ['hang', /gave no answer/, { patienceMs: 300 }],
  ['flood', /flooded/, {}],
] as const)('an edit lands unchecked when the server starts to %s', async ([mode, why, row]) => {
  const box = withServer(mode, row);
  await box.run(['trust']);
  expect((await box.append('one\n')).typecheck).toMatchObject({
    state: 'unchecked',
    why: expect.stringMatching(why),
  });
  expect(box.text('b.rb')).toBe('save\none\n');
  expect((await box.stet.status()).servers).toMatchObject([{ id: 'faulty', state: 'failed' }]);
  await until(() => !box.pids().some(isRunning));
});

test('a server that keeps crashing is left alone', async () => {
  const box = withServer('crash');
  await box.run(['trust']);
  for (let i = 0; i < 5; i++) expect((await box.append(`n${i}\n`)).typecheck!.state).toBe('unchecked');
  expect(box.pids()).toHaveLength(3 * 2);
});

test('a hung server holds up no writer, and does not outlive a killed daemon', async () => {
  const box = withServer('hang', { patienceMs: 600_000 });
  await box.run(['trust']);
  expect((await box.append('one\n', { waitMs: 50 })).typecheck).toEqual({
    state: 'pending',
    added: [],
    fixed: 0,
  });
  expect((await refusal(box.append('two\n', { typecheck: 'refuse', waitMs: 50 }))).reason).toBe('type-error');
  await box.append('three\n', { typecheck: undefined });
  expect(box.text('b.rb')).toBe('save\none\nthree\n');
  await until(() => box.pids().length === 2);
  process.kill((await box.stet.status()).pid, 'SIGKILL');
  await allEnded(box);
});

test('clients share one server', async () => {
  const box = withServer('fine');
  await box.run(['trust']);
  const answers = await Promise.all([box.client(), box.client()].map((each) => each.diagnostics({ waitMs })));
  expect(answers.map(({ state }) => state)).toEqual(['checked', 'checked']);
  expect(box.pids()).toHaveLength(2);
});

test('a server stops when idle, and starts again', async () => {
  const box = withServer('fine', { idleMs: 1 });
  await box.run(['trust']);
  expect((await box.stet.diagnostics({ waitMs })).state).toBe('checked');
  await allEnded(box);
  expect((await box.stet.status()).servers).toEqual([{ id: 'faulty', state: 'stopped' }]);
  expect((await box.append('wrong\n')).typecheck!.added).toHaveLength(1);
});

test('a partial answer is not taken for a whole one', async () => {
  const box = withServer('fine');
  await box.run(['trust']);
  const unsure = await refusal(box.stet.edit({ path: 'a.rb', symbol: 'save', rename: 'store' }));
  expect(unsure).toMatchObject({ reason: 'ambiguous', message: expect.stringContaining('b.rb: 1') });
});

test('a repeated request is checked again, and edits nothing', async () => {
  const box = withServer('fine');
  await box.run(['trust']);
  const first = await box.append('wrong\n', { requestId: 'once' });
  expect((await box.append('wrong\n', { requestId: 'once' })).typecheck).toEqual(first.typecheck);
  expect(box.text('b.rb')).toBe('save\nwrong\n');
});

test.for([
  ['{"version": 2}', 'version: This build reads version 1'],
  ['{"version": 1, "servers": [{"id": "x", "extensions": {}}]}', 'servers[0].command'],
  ['{"version": 1,', 'JSON'],
  ['\ufeff{"version": 1}\r\n', 'stet knows no language server for .rb files'],
])('the settings %j give a reason', async ([text, why]) => {
  const box = withServer('fine');
  writeFileSync(join(box.home, 'config/settings.json'), text);
  expect((await box.append('one\n')).typecheck).toMatchObject({
    state: 'unchecked',
    why: expect.stringContaining(why),
  });
});
