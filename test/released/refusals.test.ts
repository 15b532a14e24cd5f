// Each released reason for a refusal, and the fields that come with one. cli.test.ts has io-error.
import { createHash } from 'node:crypto';
import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { lspClient } from '../support/lsp.ts';
import { refusal } from '../support/sandbox.ts';
import { changed, files, sampleWorkspace } from './sample.ts';

const box = sampleWorkspace();
const text = expect.any(String);
const toLime = { path: 'a.txt', oldText: 'green', newText: 'lime' };
const unclosed = { path: 'a.ts', oldText: 'log(1);', newText: 'log(1;' };
const elided = { path: 'a.ts', symbol: 'one', newText: 'function one() {\n  // ... rest unchanged\n}' };

test.each([
  ['stale', { ...toLime, version: 'aaaaaaaaaa' }],
  ['not-found', { ...toLime, oldText: 'purple' }],
  ['ambiguous', { path: 'a.ts', oldText: 'log', newText: 'say' }],
  ['overlap', [toLime, { ...toLime, oldText: 'green\nblue', newText: 'x' }]],
  ['invalid-pattern', { path: 'a.txt', regex: '(', newText: '' }],
  ['invalid-patch', { path: 'a.txt', patch: 'no patch' }],
  ['no-such-file', { ...toLime, path: 'absent.txt' }],
  [
    'already-applied',
    { path: 'a.ts', oldText: 'function one() {\n  print(1);\n}', newText: 'function one() {\n  log(1);\n}' },
  ],
  ['unencodable', { ...toLime, encoding: 'latin1', newText: '→' }],
  ['read-only', { path: '.git/config', create: '' }],
  ['outside-root', { path: '../b.txt', create: '' }],
])('%s', async (reason, edits) => {
  expect(await refusal(box.stet.edit(edits))).toMatchObject({ code: -32803, data: { reason } });
  expect(box.tree()).toEqual(files);
});

test.each([
  ['stale', { path: 'a.txt', lines: [1, 1], newText: 'x' }],
  ['exists', { path: 'a.txt', create: 'x' }],
  ['syntax-error', unclosed],
  ['placeholder', elided],
])('%s, which force overrides', async (reason, edit: any) => {
  expect((await refusal(box.stet.edit(edit))).data).toMatchObject({ reason, forcible: true });
  expect(box.tree()).toEqual(files);
  await box.stet.edit({ edits: [edit], force: true });
  expect(box.tree()).not.toEqual(files);
});

test('binary, too-large and timeout', async () => {
  box.write('b.bin', Buffer.from([0, 1, 2, 0, 0, 0, 255, 0, 3]));
  expect((await refusal(box.stet.read({ path: 'b.bin' }))).reason).toBe('binary');
  truncateSync(box.path('b.bin'), 2 ** 30);
  expect((await refusal(box.stet.read({ path: 'b.bin' }))).reason).toBe('too-large');
  box.write('b.txt', `${'a'.repeat(60)}!`);
  expect((await refusal(box.stet.read({ path: 'b.txt', regex: '^(a+)+\\1$' }))).reason).toBe('timeout');
});

test('malformed params and unknown methods have the codes of JSON-RPC', async () => {
  expect((await refusal(box.stet.request('stet/read', { path: 'a.txt', nonsense: 1 }))).code).toBe(-32602);
  expect((await refusal(box.stet.request('stet/nonsense', {}))).code).toBe(-32601);
});

test('a refusal names its edit, the others that failed, and candidates to accept', async () => {
  const near = {
    path: 'a.ts',
    oldText: 'function two() {\n  log(3);',
    newText: 'function two() {\n  say(2);',
  };
  const missing = { path: 'a.json', symbol: 'absent', delete: true };
  expect((await refusal(box.stet.edit([toLime, near, missing]))).data).toMatchObject({
    path: 'a.ts',
    edit: 1,
    problem: text,
    others: [{ reason: 'not-found', edit: 2, message: text }],
  });
  expect((await refusal(box.stet.edit(unclosed))).data.advice).toEqual(text);
  const [candidate] = (await refusal(box.stet.edit(near))).data.candidates;
  expect(candidate).toMatchObject({
    path: 'a.ts',
    lines: [5, 6],
    range: { start: { line: 4 } },
    enclosing: 'two',
    text,
    diff: expect.stringContaining('[-3-]{+2+}'),
  });
  await box.stet.edit({ accept: candidate.id });
  expect(box.tree()).toEqual(changed('a.ts', 'log(2)', 'say(2)'));
});

test('a plugin is sent stet/flush and stet/apply: editor-conflict, outcome-unknown', async () => {
  const editor = await lspClient(box, { capabilities: { experimental: { stet: true } } });
  const uri = editor.uri('a.txt');
  const applies = [];
  editor.connection.onRequest('stet/flush', ({ uris }) => ({
    now: Date.now(),
    documents: uris.map((uri) => ({ uri, modified: true })),
  }));
  editor.connection.onRequest('stet/apply', (params) => new Promise(() => applies.push(params)));
  const textDocument = { uri, languageId: 'text', version: 1, text: 'typed\ngreen\n' };
  await editor.connection.sendNotification('textDocument/didOpen', { textDocument });
  expect(await editor.connection.sendRequest('stet/read', { uri })).toMatchObject({
    text: textDocument.text,
  });
  expect((await refusal(box.stet.edit({ path: 'a.txt', delete: true }))).reason).toBe('editor-conflict');
  expect((await refusal(box.stet.edit({ edits: [toLime], label: 'why' }))).reason).toBe('outcome-unknown');
  const documents = [
    {
      uri,
      hash: createHash('sha256').update(textDocument.text).digest('hex'),
      edits: [{ range: { start: { line: 1 } }, newText: text }],
    },
  ];
  expect(applies[0]).toMatchObject({
    id: text,
    author: 'test',
    label: 'why',
    expires: expect.any(Number),
    save: true,
    documents,
  });
});
