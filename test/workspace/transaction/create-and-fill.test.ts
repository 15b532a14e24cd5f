import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { refusal, sandbox } from '../../support/sandbox.ts';

const create = { path: 'b.js', create: 'let a = 1;\n' };
const change = { path: 'b.js', oldText: 'a = 1', newText: 'a = 2' };

test.each([
  ['first', [create, change]],
  ['last', [change, create]],
])('a new file is edited by the transaction that creates it %s', async (_, edits) => {
  const box = sandbox();
  await box.stet.edit({ edits });
  expect(box.text('b.js')).toBe('let a = 2;\n');
});

test('symbols move into a new file', async () => {
  const box = sandbox({ 'a.js': 'function f() {}\n\nfunction g() {}\n' });
  await box.stet.edit({
    edits: [
      { path: 'b.js', create: '' },
      { path: 'b.js', at: 'end', from: { path: 'a.js', symbol: 'g' }, move: true },
    ],
  });
  expect([box.text('a.js'), box.text('b.js')]).toEqual(['function f() {}\n', 'function g() {}\n']);
});

test('a miss in the new file leaves no file', async () => {
  const box = sandbox();
  await refusal(box.stet.edit({ edits: [create, { ...change, oldText: 'nothing like it' }] }));
  expect(existsSync(join(box.root, 'b.js'))).toBe(false);
});

test('a file cannot be both overwritten and edited', async () => {
  const box = sandbox({ 'b.js': 'var a = 1;\n' });
  const { message } = await refusal(box.stet.edit({ edits: [create, change], force: true }));
  expect(message).toContain('changes this file too');
  expect(box.text('b.js')).toBe('var a = 1;\n');
});
