import {
  chmodSync,
  chownSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lspClient } from '../support/lsp.ts';
import { refusal, sandbox } from '../support/sandbox.ts';

const change = (path) => ({ path, oldText: 'one', newText: 'two' });
const reasonOf = async (request) => (await refusal(request)).reason;

describe.skipIf(process.platform === 'win32')('files keep what they are', () => {
  test('mode and owner', async () => {
    const box = sandbox({ 'a.sh': 'one\n' });
    if (process.getuid!() === 0) chownSync(box.path('a.sh'), 12, 34);
    chmodSync(box.path('a.sh'), 0o751);
    const { mode, uid, gid } = statSync(box.path('a.sh'));
    await box.stet.edit([change('a.sh'), { path: 'a.sh', moveTo: 'b.sh' }]);
    await box.stet.edit({ path: 'b.sh', oldText: 'two', newText: 'three' });
    expect(statSync(box.path('b.sh'))).toMatchObject({ mode, uid, gid, nlink: 1 });
  });

  test('a symlink is written through, and is itself what gets moved or deleted', async () => {
    const box = sandbox({ 'real.txt': 'one\n' });
    symlinkSync('real.txt', box.path('link.txt'));
    await box.stet.edit([change('link.txt'), { path: 'real.txt', at: 'end', newText: 'more' }]);
    expect([lstatSync(box.path('link.txt')).isSymbolicLink(), box.text('real.txt')]).toEqual([
      true,
      'two\nmore\n',
    ]);
    await box.stet.edit({ path: 'link.txt', moveTo: 'moved.txt' });
    expect(readlinkSync(box.path('moved.txt'))).toBe('real.txt');
    await box.stet.edit({ path: 'moved.txt', delete: true });
    expect(box.tree()).toEqual({ 'real.txt': 'two\nmore\n' });
    await box.stet.undo();
    await box.stet.undo();
    expect(readlinkSync(box.path('link.txt'))).toBe('real.txt');
  });

  test('hard links stay joined, also when one transaction names both', async () => {
    const box = sandbox({ 'a.txt': 'one and more\n' });
    linkSync(box.path('a.txt'), box.path('b.txt'));
    await box.stet.edit(change('a.txt'));
    await box.stet.edit({ path: 'a.txt', moveTo: 'c.txt' });
    expect([box.text('b.txt'), statSync(box.path('c.txt')).nlink]).toEqual(['two and more\n', 2]);
    await box.stet.edit([
      { path: 'b.txt', oldText: 'and', newText: 'or' },
      { path: 'c.txt', oldText: 'more', newText: 'less' },
    ]);
    await box.stet.edit({ glob: '*.txt', oldText: 'two', newText: '2', all: true });
    expect(box.tree()).toEqual({ 'b.txt': '2 or less\n', 'c.txt': '2 or less\n' });
  });

  test('a link that is replaced by a file leaves its target alone', async () => {
    const box = sandbox({ 'real.txt': 'one\n' });
    symlinkSync('real.txt', box.path('link.txt'));
    const edits = [
      { path: 'link.txt', delete: true },
      { path: 'link.txt', create: 'own\n' },
    ];
    await box.stet.edit({ edits, force: true });
    expect(box.tree()).toEqual({ 'link.txt': 'own\n', 'real.txt': 'one\n' });
    await box.stet.undo();
    expect(readlinkSync(box.path('link.txt'))).toBe('real.txt');
  });

  test('a move onto a hard link leaves its other name alone', async () => {
    const box = sandbox({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
    linkSync(box.path('b.txt'), box.path('twin.txt'));
    await box.stet.edit({ edits: [{ path: 'a.txt', moveTo: 'b.txt' }], force: true });
    expect(box.tree()).toEqual({ 'b.txt': 'a\n', 'twin.txt': 'b\n' });
  });

  test('the move of a link is undone, though it now leads out of the root', async () => {
    const box = sandbox({ 'real.txt': 'one\n', 'sub/keep.txt': '' });
    symlinkSync('../real.txt', box.path('sub/link.txt'));
    await box.stet.edit({ path: 'sub/link.txt', moveTo: 'link.txt' });
    await box.stet.undo();
    expect(box.tree()).toEqual({ 'real.txt': 'one\n', 'sub/keep.txt': '', 'sub/link.txt': 'one\n' });
  });

  test('no link leads out of the root', async () => {
    const box = sandbox({ 'a.txt': 'one\n' });
    const outside = join(box.base, 'outside');
    mkdirSync(outside);
    writeFileSync(join(outside, 'secret.txt'), 'one\n');
    symlinkSync(outside, box.path('door'));
    symlinkSync(join(outside, 'new.txt'), box.path('dangling.txt'));
    for (const edit of [
      change('door/secret.txt'),
      { path: 'dangling.txt', create: 'x' },
      { path: 'door/sub/new.txt', create: 'x' },
      { path: 'a.txt', moveTo: 'door/a.txt' },
      { path: 'a.txt', at: 'end', from: { path: 'door/secret.txt' } },
      { ...change(undefined), glob: 'door/*' },
      { patch: '*** Begin Patch\n*** Add File: ../x.txt\n+x\n*** End Patch' },
    ]) {
      expect(await reasonOf(box.stet.edit(edit as any))).toBe('outside-root');
    }
    expect((await box.stet.locate({ glob: '**', oldText: 'one' })).matches.map(({ path }) => path)).toEqual([
      'a.txt',
    ]);
    await box.client({ allow: [outside] }).edit(change('door/secret.txt'));
    expect(box.tree(outside)).toEqual({ 'secret.txt': 'two\n' });
    expect((await box.stet.history()).transactions).toEqual([]);
    expect(await reasonOf(box.stet.undo())).toBe('outside-root');
  });
});

test('a read-only file is read-only, for root too', async () => {
  const box = sandbox({ 'a.txt': 'one\n' });
  chmodSync(box.path('a.txt'), 0o444);
  for (const edit of [change('a.txt'), { path: 'a.txt', delete: true }])
    expect(await reasonOf(box.stet.edit({ edits: [edit], force: true }))).toBe('read-only');
});

test('nothing inside .git is written', async () => {
  const box = sandbox({ '.git/config': 'one\n', 'a.txt': 'one\n' });
  for (const edit of [
    change('.git/config'),
    { path: 'sub/.GIT/hooks/x', create: '' },
    { path: 'a.txt', moveTo: '.git/a' },
  ])
    expect(await reasonOf(box.stet.edit(edit))).toBe('read-only');
  expect([readFileSync(box.path('.git/config'), 'utf8'), existsSync(box.path('sub'))]).toEqual([
    'one\n',
    false,
  ]);
});

test('a read-only client can read and rehearse, and not write', async () => {
  const box = sandbox({ 'a.txt': 'one\n' });
  const { connection } = await lspClient(box, {
    args: ['--read-only'],
    initializationOptions: { readOnly: false },
  });
  await expect(connection.sendRequest('stet/edit', { edits: [change('a.txt')] })).rejects.toMatchObject({
    data: { reason: 'read-only' },
  });
  expect(
    (await connection.sendRequest('stet/edit', { edits: [change('a.txt')], dryRun: true })).diff,
  ).toContain('+two');
  await box.stet.edit(change('a.txt'));
  expect(await reasonOf(box.client({ readOnly: true }).undo())).toBe('read-only');
});

test('what is denied does not show anywhere', async () => {
  const secret = 'the password is one two three\n';
  const box = sandbox({ 'app/.env': secret, 'keys/a.txt': secret, 'a.txt': 'other\n' });
  const stet = box.client({ deny: ['.env', 'keys'] });
  const { cursor } = await stet.changes();
  await box.stet.edit({ path: 'keys/a.txt', at: 'end', newText: 'x' });
  expect(await reasonOf(stet.read({ path: 'app/.env' }))).toBe('outside-root');
  expect(await reasonOf(stet.edit({ path: 'a.txt', moveTo: 'keys/b.txt' }))).toBe('outside-root');
  const answers = [
    await stet.outline(),
    await stet.locate({ regex: 'password' }),
    await stet.changes({ cursor }),
    await stet.history(),
    ...(await Promise.all(
      [stet.edit({ path: 'a.txt', oldText: secret, newText: '' }), stet.read({ path: 'key/a.txt' })].map(
        (request) => refusal(request).then(({ message }) => message),
      ),
    )),
  ];
  expect(JSON.stringify(answers)).not.toMatch(/\.env|keys\/|password/);
});
