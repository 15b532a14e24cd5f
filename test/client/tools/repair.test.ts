// A host's edit comes back exact, in its own shape.
import { expect, test } from 'vitest';
import { repairEdit } from '../../../server/client/index.ts';
import { scripted } from '../../editors/scripted.ts';
import { sandbox } from '../../support/sandbox.ts';

const code = 'function f() {\n\tlog(1);\n}\n\nfunction g() {\n\tlog(1);\n\tlog(2);\n}\n';
const envelope = (...lines) => ['*** Begin Patch', ...lines, '*** End Patch\n'].join('\n');

test.each([
  ['LF', code],
  ['CRLF and a BOM', `\ufeff${code.replaceAll('\n', '\r\n')}`],
  ['no last newline', code.trimEnd()],
])('a misquote becomes whole lines that match one place (%s)', async (_name, content) => {
  const { stet } = sandbox({ 'a.js': content });
  const sent = { filePath: 'a.js', oldString: 'g() {\n  log(1);', newString: 'g() {\n  log("$&");' };
  const { input } = await repairEdit(stet, sent);
  expect(input).toEqual({
    filePath: 'a.js',
    oldString: 'function g() {\n\tlog(1);\n\tlog(2);\n',
    newString: 'function g() {\n\tlog("$&");\n\tlog(2);\n',
  });
});

test('arguments that come as JSON text are answered as an object', async () => {
  const { stet } = sandbox({ 'a.js': code });
  const sent = { file_path: 'a.js', old_string: 'log( 2 );', new_string: 'log(3);' };
  const { input } = await repairEdit(stet, JSON.stringify(sent));
  expect(input).toEqual({ file_path: 'a.js', old_string: '\tlog(2);\n', new_string: '\tlog(3);\n' });
});

test('a misquote of every place becomes one replacement', async () => {
  const { stet } = sandbox({ 'a.js': code });
  const sent = { file_path: 'a.js', old_string: 'log( 1 );', new_string: 'log(3);', replace_all: true };
  const { input }: any = await repairEdit(stet, sent);
  expect(code.replaceAll(input.old_string, input.new_string)).toBe(code.replaceAll('(1)', '(3)'));
});

test('a patch keeps its adds, deletes and moves, with paths from the host’s folder', async () => {
  const box = sandbox({ 'src/a.js': code, 'src/old.txt': 'x\n', 'top.txt': 'one\n' });
  const others = ['*** Add File: n.txt', '+n', '+', '*** Delete File: old.txt'];
  const command = envelope(
    ...['*** Update File: a.js', '*** Move to: b.js', '@@', '-  log( 2 );', '+  log(4);'],
    ...others,
    ...['*** Update File: ../top.txt', '@@', '-one', '+two'],
  );
  const { input }: any = await repairEdit(box.stet, { command }, { cwd: box.path('src') });
  const sections = (patch) => patch.split(/^(?=\*\*\* (?!Move))/m).sort();
  expect(sections(input.command)).toEqual(
    sections(
      envelope(
        ...['*** Update File: a.js', '*** Move to: b.js', '@@', ' ', ' function g() {', ' \tlog(1);'],
        ...['-\tlog(2);', '+\tlog(4);', ' }', ...others, '*** Update File: ../top.txt', '@@', '-one', '+two'],
      ),
    ),
  );
});

test('a hunk gets context until its first place is the right one', async () => {
  const body = 'a\nb\nc\nd\nold\ne\nf\ng\n';
  const { stet } = sandbox({ 'a.txt': `first\n${body}second\n${body}` });
  const command = envelope('*** Update File: a.txt', '@@ second', '-old', '+new');
  const { input }: any = await repairEdit(stet, { command });
  expect(input.command).toContain(' second\n a\n b\n c\n d\n-old\n+new\n');
});

test('a patch never quotes a line that starts with a BOM', async () => {
  const { stet } = sandbox({ 'a.txt': '\ufeffone\ntwo\nthree\n' });
  const changing = (line) =>
    repairEdit(stet, { command: envelope('*** Update File: a.txt', '@@', `-${line}`, '+new') });
  expect((await changing('three')).input).toEqual({
    command: envelope('*** Update File: a.txt', '@@', ' two', '-three', '+new'),
  });
  expect((await changing('one')).input).toBeUndefined();
});

test('a refusal is in the host’s words, and a file that the host would damage is sent to stet’s edit', async () => {
  const { stet } = sandbox({ 'a.js': code, 'wide.txt': Buffer.from('\ufeffold\n', 'utf16le') });
  const twice = await repairEdit(stet, { file_path: 'a.js', old_string: 'log(1)', new_string: 'log(3)' });
  expect(twice).toEqual({ refusal: expect.stringContaining('"replace_all": true'), forcible: false });
  const wide = { file_path: 'wide.txt', old_string: 'old', new_string: 'new' };
  expect((await repairEdit(stet, wide, { damages: ['utf-16'] })).refusal).toContain('stet\'s "edit"');
  expect(await repairEdit(stet, wide)).toEqual({});
});

test('a hunk gets context past a twin that differs only in white space', async () => {
  const body = 'a\nb\nc\nd\nold\ne\nf\ng\n';
  const text = `first\n${body.replace('old', 'old ')}second\n${body}`.replaceAll('\n', '\r\n');
  const command = envelope('*** Update File: a.txt', '@@ second', '-old', '+new');
  const { input }: any = await repairEdit(sandbox({ 'a.txt': text }).stet, { command });
  expect(input.command).toContain(' second\n');
});

test('a patch whose sections depend on their order stands as it is', async () => {
  const { stet } = sandbox({ 'a.txt': 'one\ntwo\n' });
  const move = ['*** Update File: a.txt', '*** Move to: b.txt', '@@', '-two', '+2'];
  const command = envelope(...move, '*** Add File: a.txt', '+see b', '+one', '+two');
  const { input, refusal } = await repairEdit(stet, { command });
  expect([input, refusal]).toEqual([undefined, undefined]);
});

test('an edit is never rewritten from unsaved text, since the host edits the disk', async () => {
  const gap = '1\n2\n3\n4\n';
  const box = sandbox({ 'a.txt': `old\n${gap}old\n` });
  const editor = await scripted(box);
  await editor.open('a.txt');
  await editor.type('a.txt', `old\n${gap}typed\n`);
  const sent = { file_path: 'a.txt', old_string: 'old', new_string: 'new' };
  for (const more of [{}, { replace_all: true }])
    expect((await repairEdit(box.stet, { ...sent, ...more })).input).toBeUndefined();
});
