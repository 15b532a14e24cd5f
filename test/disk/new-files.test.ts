// A new file is as its folder and its repository would have it.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { refusal, sandbox } from '../support/sandbox.ts';

test("a new file takes its line endings from git's attributes, unless .editorconfig names some", async () => {
  const box = sandbox({
    '.gitattributes': '*.bat eol=crlf\n*.sh text eol=lf\nraw.bat -text\n',
    'unix/.editorconfig': '[*]\nend_of_line = lf\n',
  });
  execFileSync('git', ['init', '-q'], { cwd: box.root });
  const names = ['new/a b.bat', 'raw.bat', 'unix/a.bat', 'a.txt'];
  await box.stet.edit([...names.map((path) => ({ path, create: 'a\n' })), { path: 'a.sh', create: 'a\r\n' }]);
  expect([...names, 'a.sh'].map(box.text)).toEqual(['a\r\n', 'a\n', 'a\n', 'a\n', 'a\n']);
});

test('insert_final_newline ends the last line of a new file as its others end', async () => {
  const box = sandbox({ '.editorconfig': '[*.txt]\ninsert_final_newline = true\n' });
  const sent = { 'a.txt': 'a', 'b.txt': 'a\r\nb', 'c.txt': 'a\n', 'd.txt': '', 'e.log': 'a' };
  await box.stet.edit(Object.entries(sent).map(([path, create]) => ({ path, create })));
  expect(Object.keys(sent).map(box.text)).toEqual(['a\n', 'a\r\nb\r\n', 'a\n', '', 'a']);
});

test('a root that has been deleted is not made again', async () => {
  const box = sandbox();
  const stet = box.client({ daemon: false });
  await stet.status();
  fs.rmdirSync(box.root);
  const { message } = await refusal(stet.edit({ path: 'src/a.txt', create: 'a\n' }));
  expect([message, fs.existsSync(box.root)]).toEqual([expect.stringContaining('has been deleted'), false]);
  fs.mkdirSync(box.root);
});

/** Gives user 4321 full rights in what is made in the folder, as `setfacl -d -m u:4321:rwx` does. */
const SET_DEFAULT_ACL = `import os, struct, sys
entries = [(1, 7, 0), (2, 7, 4321), (4, 5, 0), (16, 7, 0), (32, 5, 0)]
os.setxattr(sys.argv[1], 'system.posix_acl_default', struct.pack('<I', 2) + b''.join(struct.pack('<HHI', *e) for e in entries))`;
const HAS_ACL = "import os, sys; print('system.posix_acl_access' in os.listxattr(sys.argv[1]), end='')";
const python = (code, path) => execFileSync('python3', ['-c', code, path], { encoding: 'utf8' });

test("a file that stet writes inherits its folder's default ACL", async ({ skip }) => {
  const box = sandbox();
  try {
    python(SET_DEFAULT_ACL, box.root);
  } catch {
    skip('It needs python3, and a file system with POSIX ACLs.');
  }
  box.write('old.txt', 'one\n');
  await box.stet.edit([
    { path: 'old.txt', oldText: 'one', newText: 'two' },
    { path: 'sub/new.txt', create: 'new\n' },
  ]);
  expect(box.tree()).toEqual({ 'old.txt': 'two\n', 'sub/new.txt': 'new\n' });
  expect(['old.txt', 'sub/new.txt'].map((name) => python(HAS_ACL, box.path(name)))).toEqual(['True', 'True']);
});
