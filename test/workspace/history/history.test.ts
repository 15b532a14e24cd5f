import {
  appendFileSync,
  chmodSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lock } from '../../../server/disk/lock.ts';
import { Log } from '../../../server/disk/log.ts';
import { stateFolder } from '../../../server/install/folders.ts';
import { seeded } from '../../support/random.ts';
import { refusal, sandbox } from '../../support/sandbox.ts';

const five = 'one\r\ntwo\nthree\r\nfour\nfive';

test('any transaction is undone byte for byte, keeping later changes; undoing that is redo', async () => {
  const box = sandbox({ 'a.txt': five });
  const { transaction } = await box.stet.edit({
    label: 'first',
    edits: [{ path: 'a.txt', oldText: 'one\ntwo\n', newText: '' }],
  });
  await box.stet.edit({ path: 'a.txt', oldText: 'five', newText: '5' });
  await box.stet.stopDaemon();
  const undo = await box.stet.undo({ transaction: transaction! });
  expect(box.text('a.txt')).toBe(five.replace('five', '5'));
  expect((await refusal(box.stet.undo({ transaction: transaction! }))).reason).toBe('already-applied');
  expect((await box.stet.history({ path: 'a.txt' })).transactions).toMatchObject([
    { undoes: transaction },
    { author: 'test' },
    { label: 'first', files: ['a.txt'], undone: true },
  ]);
  await box.stet.undo({ transaction: undo.transaction! });
  expect(box.text('a.txt')).toBe('three\r\nfour\n5');
});

test('a conflict is refused with its lines', async () => {
  const box = sandbox({ 'a.txt': five });
  await box.stet.edit([
    { path: 'a.txt', oldText: 'three', newText: '3' },
    { path: 'b.txt', create: 'new\n' },
  ]);
  box.write('a.txt', five.replace('three', 'drei'));
  box.write('b.txt', 'new\nmine\n');
  const { message, data } = await refusal(box.stet.undo());
  expect(message).toMatch(/line 3:\n3\tdrei[^]*b\.txt[^]*\+mine/);
  expect(data).toMatchObject({ reason: 'stale', others: [{ reason: 'stale' }] });
  expect(box.text('b.txt')).toBe('new\nmine\n');
});

test('an undo finds its block after a reorder, and its file after a move', async () => {
  const admin = 'admin:\n  auth: required\n  public: false\n  replicas: 1\n';
  const web = 'web:\n  public: true\n  replicas: 1\n';
  const box = sandbox({ 's.yaml': admin + web });
  await box.stet.edit({ path: 's.yaml', symbol: 'web.public', value: false });
  box.write('s.yaml', web.replace('true', 'false') + admin);
  const other = box.client({ name: 'other' });
  await other.edit({ path: 's.yaml', moveTo: 't.yaml' });
  await other.edit([
    { path: 't.yaml', moveTo: 'deploy/u.yaml' },
    { path: 's.yaml', create: admin },
  ]);
  await box.stet.undo();
  expect(box.tree()).toEqual({ 's.yaml': admin, 'deploy/u.yaml': web + admin });
});

test('an edit that would take a file past the size limit is refused', async () => {
  const box = sandbox({ 'a.log': `first\n${`${'x'.repeat(1023)}\n`.repeat(32 * 1024 - 1)}` });
  const error = await refusal(box.stet.edit({ path: 'a.log', oldText: 'first', newText: 'y'.repeat(2000) }));
  expect([error.reason, box.text('a.log').slice(0, 6)]).toEqual(['too-large', 'first\n']);
});

test('edits of a large file are undone after a restart and a write by another program', async () => {
  const text = Array.from({ length: 100_000 }, (_, i) => `entry ${i}\n`).join('');
  const box = sandbox({ 'a.log': text });
  for (let i = 0; i < 7; i++) {
    await box.stet.edit({ path: 'a.log', oldText: `entry ${(i + 1) * 10_000}\n`, newText: `ours ${i}\n` });
    appendFileSync(box.path('a.log'), `theirs ${i}\n`);
  }
  await box.stet.stopDaemon();
  const stored = Object.values(box.tree(join(stateFolder(box.root), 'history'))).join('');
  expect(stored.length).toBeLessThan(text.length * 1.1);
  for (let i = 0; i < 7; i++) await box.stet.undo();
  expect(box.text('a.log').replace(/theirs \d\n/g, '') === text).toBe(true);
});

test("with no id, undo walks back through this name's own transactions", async () => {
  const box = sandbox({ 'a.txt': five });
  await box.stet.edit({ path: 'a.txt', oldText: 'one', newText: '1' });
  await box.stet.edit({ path: 'a.txt', oldText: 'three', newText: '3' });
  await box.client({ name: 'other' }).edit({ path: 'a.txt', oldText: 'five', newText: '5' });
  await box.stet.undo();
  await box.stet.undo();
  expect(box.text('a.txt')).toBe(five.replace('five', '5'));
  expect((await refusal(box.stet.undo())).reason).toBe('not-found');
});

test('creates, deletes and moves are undone, with modes, folders and later edits', async () => {
  const box = sandbox({ 'run.sh': 'echo 1\n', 'a.txt': five, 'b.txt': 'B\n' });
  chmodSync(box.path('run.sh'), 0o750);
  const { mode } = statSync(box.path('run.sh'));
  await box.stet.edit({
    force: true,
    edits: [
      { path: 'run.sh', delete: true },
      { path: 'a.txt', moveTo: 'b.txt' },
      { path: 'x/y/new.txt', create: '' },
    ],
  });
  appendFileSync(box.path('b.txt'), '!');
  await box.stet.undo();
  expect(box.tree()).toEqual({ 'run.sh': 'echo 1\n', 'a.txt': `${five}!`, 'b.txt': 'B\n' });
  expect([statSync(box.path('run.sh')).mode, existsSync(box.path('x'))]).toEqual([mode, false]);
});

test('random edits, all undone, give back the first bytes', async () => {
  const first = {
    'a.txt': Buffer.from(`\ufeff${five}`),
    'b.txt': Buffer.from('caf\xe9\r\nth\xe9\r\n', 'latin1'),
    'c.txt': Buffer.from(`\ufeff${five}`, 'utf16le'),
  };
  const box = sandbox(first);
  const random = seeded(5).below;
  const names = ['a.txt', 'b.txt', 'c.txt', 'd/e.txt'];
  let landed = 0;
  for (let i = 0; i < 250; i++) {
    const edits = Array.from({ length: 1 + random(2) }, () => {
      const line = 1 + random(3);
      const inside = [
        { lines: [line, line + random(2)], newText: `é${i}\n`.repeat(random(3)) },
        { at: 'end', newText: `end ${i}` },
        { at: 'start', newText: 'same' },
      ];
      return {
        path: names[random(4)],
        ...[
          ...inside,
          ...inside,
          { delete: true },
          { create: `made ${i}\nx\ny\n` },
          { create: 'z' },
          { moveTo: names[random(4)] },
        ][random(10)],
      };
    });
    landed += await box.stet.edit({ edits, force: true } as any).then(
      ({ transaction }) => (transaction ? 1 : 0),
      () => 0,
    );
  }
  expect(landed).toBeGreaterThan(80);
  for (let i = 0; i < landed; i++) await box.stet.undo();
  expect(Object.fromEntries(Object.keys(box.tree()).map((name) => [name, box.bytes(name)]))).toEqual(first);
});

test.each(
  Object.entries({
    garbage: (log) =>
      writeFileSync(
        log,
        Buffer.from('{"format":1,"key":"transaction x","transaction":7}\t\n\0\xff{{\t\nnull\t\n', 'latin1'),
      ),
    'a cut': (log) => writeFileSync(log, readFileSync(log).subarray(0, -30)),
    'wrong bytes': (log) => writeFileSync(log, readFileSync(log, 'utf8').replace(/\t\w{8}/g, '\tAAAAAAAA')),
    'a file for its folder': (log) => (
      rmSync(join(log, '..'), { recursive: true }),
      writeFileSync(join(log, '..'), '')
    ),
  }),
)('a history damaged by %s never stops editing, or restores wrong bytes', async (damageName, damage) => {
  const box = sandbox({ 'a.txt': five });
  await box.stet.edit({ path: 'a.txt', oldText: 'one', newText: '1' });
  await box.stet.stopDaemon();
  damage(join(stateFolder(box.root), 'history', '00000001.log'));
  await box.stet.edit({ path: 'a.txt', oldText: 'two', newText: '2' });
  expect(box.text('a.txt')).toBe(five.replace('one', '1').replace('two', '2'));
  await box.stet.history();
  const undone = damageName !== 'a file for its folder';
  await (undone ? box.stet.undo() : refusal(box.stet.undo()));
  expect(box.text('a.txt')).toBe(five.replace('one', '1').replace('two', undone ? 'two' : '2'));
});

test.skipIf(process.platform === 'win32')('the history is private, and outside the workspace', async () => {
  const box = sandbox({ 'a.txt': five });
  await box.stet.edit({ path: 'a.txt', oldText: 'one', newText: '1' });
  const state = stateFolder(box.root);
  const open = (readdirSync(state, { recursive: true }) as string[]).filter(
    (name) => statSync(join(state, name)).mode & 0o077,
  );
  expect([open, readdirSync(box.root)]).toEqual([[], ['a.txt']]);
});

test('a log stays within its size and its age', () => {
  const folder = sandbox().path('log');
  const log = new Log(folder, { bytes: 160_000, days: 30 });
  for (let i = 0; i < 400; i++)
    log.append(log.current(), [{ key: `k${i}`, header: {}, data: Buffer.alloc(1000) }]);
  expect(readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0)).toBeLessThan(
    175_000,
  );
  expect([log.find('k0'), log.find('k399')].map(Boolean)).toEqual([false, true]);
  for (const name of readdirSync(folder)) utimesSync(join(folder, name), 0, 0);
  expect(log.find('k399')).toBeUndefined();
});

// The fixture was written by the first release of format 1, and must never be regenerated.
test('a history in format 1 opens whole', async () => {
  const box = sandbox({ 'b.txt': 'one\r\n2\r\n', 'new.txt': 'made\n' });
  cpSync('test/fixtures/history-1', join(stateFolder(box.root), 'history'), { recursive: true });
  const log = join(stateFolder(box.root), 'history', '00000001.log');
  utimesSync(log, new Date(), new Date());
  expect((await box.stet.history()).transactions.map(({ label }) => label)).toEqual(['files', 'line']);
  await box.stet.undo();
  await box.stet.undo();
  expect(box.tree()).toEqual({ 'a.txt': 'one\r\ntwo\r\n', 'gone.txt': 'bye\n' });
});

const service = (name, open) => `name: ${name}\nreplicas: 1\npublic: ${open}\n`;

test('an undo follows two files that have changed places', async () => {
  const box = sandbox({ 'a.yaml': service('web', 1), 'b.yaml': service('admin', 2) });
  await box.stet.edit(['a.yaml', 'b.yaml'].map((path) => ({ path, symbol: 'public', value: 0 })));
  await box.client({ name: 'other' }).edit([
    { path: 'a.yaml', moveTo: 'b.yaml' },
    { path: 'b.yaml', moveTo: 'a.yaml' },
  ]);
  await box.stet.undo();
  expect(box.tree()).toEqual({ 'b.yaml': service('web', 1), 'a.yaml': service('admin', 2) });
});

test.each([
  ['replaced', [{ path: 'b.yaml', moveTo: 'a.yaml' }]],
  [
    'deleted',
    [
      { path: 'a.yaml', delete: true },
      { path: 'b.yaml', moveTo: 'a.yaml' },
    ],
  ],
  [
    'moved and deleted',
    [
      { path: 'a.yaml', moveTo: 'c.yaml' },
      { path: 'a.yaml', create: service('admin', 0) },
      { path: 'c.yaml', delete: true },
    ],
  ],
])('an undo leaves alone a like file at the path of one that was %s', async (_, later) => {
  const first = { 'a.yaml': service('web', 1), 'b.yaml': service('admin', 0) };
  const box = sandbox(first);
  await box.stet.edit({ path: 'a.yaml', symbol: 'public', value: 0 });
  const other = box.client({ name: 'other' });
  for (const edit of later) await other.edit({ edits: [edit], force: true });
  expect((await refusal(box.stet.undo())).reason).toBe('stale');
  expect(box.text('a.yaml')).toBe(service('admin', 0));
  for (let i = 0; i < later.length; i++) await other.undo();
  await box.stet.undo();
  expect(box.tree()).toEqual(first);
});

test('an undo follows a file that moves while it waits for its turn', async () => {
  const box = sandbox({ 'a.yaml': service('web', 1), 'b.yaml': service('admin', 0) });
  const { transaction } = await box.stet.edit({ path: 'a.yaml', symbol: 'public', value: 0 });
  const release = await lock(join(stateFolder(box.root), 'lock'));
  const swap = box.stet.edit([
    { path: 'a.yaml', moveTo: 'b.yaml' },
    { path: 'b.yaml', moveTo: 'a.yaml' },
  ]);
  await box.stet.history({});
  const undo = box.stet.undo({ transaction: transaction! });
  await box.stet.history({});
  release();
  await Promise.all([swap, undo]);
  expect(box.tree()).toEqual({ 'b.yaml': service('web', 1), 'a.yaml': service('admin', 0) });
});
