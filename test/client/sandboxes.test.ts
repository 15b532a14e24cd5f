// The command line and the library where a sandbox denies the socket and the state folder.
import { spawn, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, watch, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { guestFolder } from '../../server/disk/guest-lock.ts';
import { lock } from '../../server/disk/lock.ts';
import { stateFolder } from '../../server/install/folders.ts';
import { bin, outputOf, sandbox, until } from '../support/sandbox.ts';

const library = JSON.stringify(pathToFileURL(resolve('dist/index.js')).href);
const NAMESPACES = ['--map-root-user', '--mount', '--pid', '--fork', '--kill-child', '--mount-proc'];

/** Runs Node with pids of its own, a read-only STET_HOME and no sight of the socket. */
function confined(context, box) {
  if (spawnSync('unshare', [...NAMESPACES, 'true']).status !== 0) {
    if (process.env.STET_REQUIRE_TOOLS === '1') throw new Error('`unshare` does not work here.');
    context.skip('`unshare` does not work here.');
  }
  const TMPDIR = join(box.base, 'tmp');
  for (const folder of [TMPDIR, box.home]) mkdirSync(folder, { recursive: true });
  const mounts = `mount --bind "$STET_HOME" "$STET_HOME" && mount -o remount,bind,ro "$STET_HOME" &&
    { [ ! -d "$STET_HOME/run" ] || mount -t tmpfs -o ro,mode=700 none "$STET_HOME/run"; } && exec "$@"`;
  return (...args) => {
    const child = spawn('unshare', [...NAMESPACES, 'sh', '-c', mounts, 'sh', process.execPath, ...args], {
      cwd: box.root,
      env: { ...box.env, TMPDIR },
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    return outputOf(child);
  };
}

test.for(['has never run', 'is running'])(
  'where the daemon %s, a command edits and undoes, and says what is lost',
  async (state, context) => {
    const box = sandbox({ 'a.txt': 'one\n' });
    if (state === 'is running') await box.stet.status();
    const node = confined(context, box);
    const { status, stderr } = await node(bin, 'edit', 'a.txt', '--old', 'one', '--new', 'two');
    expect([status, box.text('a.txt')], stderr).toEqual([0, 'two\n']);
    expect(stderr).toMatch(/^stet: .*unsaved text.*history and undo.*\n$/);
    expect(await node(bin, 'undo', '--no-daemon')).toMatchObject({ status: 0 });
    expect([box.text('a.txt'), readdirSync(box.root)]).toEqual(['one\n', ['a.txt']]);
  },
);

test('a confined library and a daemon edit at once, and lose no edit', async (context) => {
  const box = sandbox({ 'a.txt': 'start\n', 'b.txt': 'start\n' });
  await box.stet.status();
  const adding = (line) =>
    ['a.txt', 'b.txt'].map((path) => ({ path, at: 'end' as const, newText: `${line}\n` }));
  let isRunning = true;
  const guest = confined(context, box)(
    '--input-type=module',
    '-e',
    `const stet = await (await import(${library})).connect();
     for (let i = 0; i < 40; i++) await stet.edit((${adding})('guest ' + i));`,
  ).finally(() => (isRunning = false));
  let own = 0;
  while (isRunning) await box.stet.edit(adding(`own ${own++}`));
  const { status, stderr } = await guest;
  expect([status, stderr.trim().split('\n').length], stderr).toEqual([0, 1]);
  expect(box.text('a.txt')).toBe(box.text('b.txt'));
  expect(box.text('a.txt').trim().split('\n')).toHaveLength(1 + 40 + own);
  expect(readdirSync(box.root)).toEqual(['a.txt', 'b.txt']);
});

test('a confined command waits for the daemon’s lock, and the daemon for its', async (context) => {
  const box = sandbox({ 'a.txt': 'one\n' });
  await box.stet.status();
  const node = confined(context, box);
  const [usual, guests] = [join(stateFolder(box.root), 'lock'), guestFolder(box.root)];
  /** Holds one folder's lock until the edit has tried several times in the other. */
  const heldUp = async (held, tried, edit) => {
    const before = box.text('a.txt');
    const release = await lock(held);
    // A dead process's file keeps the folder there to be watched.
    mkdirSync(tried, { recursive: true });
    writeFileSync(join(tried, '0-dead'), '');
    const names = new Set();
    const watcher = watch(tried, (_event, name) => names.add(name));
    const editing = edit();
    await until(() => names.size > 4 || box.text('a.txt') !== before, 50_000).finally(() => watcher.close());
    expect(box.text('a.txt')).toBe(before);
    release();
    await editing;
  };
  await heldUp(usual, guests, () => node(bin, 'edit', 'a.txt', '--old', 'one', '--new', 'two'));
  await heldUp(guests, usual, () => box.stet.edit({ path: 'a.txt', oldText: 'two', newText: 'three' }));
  expect(box.text('a.txt')).toBe('three\n');
});

test('the library starts its daemon from a host that is not Node', async () => {
  const box = sandbox();
  const child = spawn(
    process.execPath,
    [
      '--input-type=module',
      '-e',
      `process.execPath = ${JSON.stringify(box.path('some-host'))};
       console.log((await (await (await import(${library})).connect()).status()).pid);`,
    ],
    { cwd: box.root, env: { ...box.env, PATH: dirname(process.execPath) } },
  );
  const { stdout, stderr } = await outputOf(child);
  expect(Number(stdout), stderr).toBe((await box.stet.status()).pid);
});
