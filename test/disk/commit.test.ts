// Transactions land whole or not at all, whatever happens to the commit.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join, resolve } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { stateFolder } from '../../server/install/folders.ts';
import { beforeCall } from '../support/before-call.ts';
import { seeded } from '../support/random.ts';
import { bin, isRunning, sandbox, until } from '../support/sandbox.ts';

const calls = [
  'openSync',
  'readSync',
  'writeSync',
  'fsyncSync',
  'closeSync',
  'renameSync',
  'linkSync',
  'unlinkSync',
  'mkdirSync',
  'rmdirSync',
  'fchmodSync',
  'ftruncateSync',
  'readFileSync',
  'lstatSync',
  'readdirSync',
];
const old = {
  'a.txt': 'old a\n',
  'b.txt': 'old b, which is longer\n',
  'twin.txt': 'old b, which is longer\n',
  'c.txt': 'old c\n',
  'd.txt': 'old d\n',
};
const fresh = {
  'a.txt': 'new a\n',
  'b.txt': 'new\n',
  'twin.txt': 'new\n',
  'sub/e.txt': 'old d\n',
  'sub/deep/f.txt': 'made\n',
};
const edits = [
  { path: 'a.txt', oldText: 'old', newText: 'new' },
  { path: 'b.txt', oldText: 'old b, which is longer', newText: 'new' },
  { path: 'c.txt', delete: true },
  { path: 'd.txt', moveTo: 'sub/e.txt' },
  { path: 'sub/deep/f.txt', create: 'made\n' },
];

function reset(box) {
  for (const name of fs.readdirSync(box.root)) fs.rmSync(box.path(name), { recursive: true });
  for (const [name, text] of Object.entries(old)) if (name !== 'twin.txt') box.write(name, text);
  fs.linkSync(box.path('b.txt'), box.path('twin.txt'));
}

/** Any transaction takes the lock, and so settles what an earlier one left. */
const settle = (stet) => stet.edit({ dryRun: true, edits: [{ path: 'probe.txt', create: '' }] });

afterEach(() => vi.restoreAllMocks());

test('a full disk is named by a path on it', async () => {
  const box = sandbox({ 'a.txt': 'one\n' });
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(resolve('test/support/full-disk.cjs'))}` };
  const { stdout, stderr } = await box.run('edit a.txt --old one --new two --no-daemon'.split(' '), { env });
  expect(stdout + stderr).toContain(`no space left on device '${box.base}`);
});

test('a full disk is named when the journal is the first to find it so', async () => {
  const box = sandbox({ 'a.txt': 'one\n' });
  const stet = box.client({ daemon: false });
  const { writeFileSync } = fs;
  vi.spyOn(fs, 'writeFileSync').mockImplementation((file, text, ...rest) => {
    if (!String(text).includes('"staged"')) return writeFileSync(file, text, ...rest);
    throw Object.assign(new Error('ENOSPC: no space left'), { code: 'ENOSPC', syscall: 'write' });
  });
  await expect(stet.edit({ path: 'a.txt', oldText: 'one', newText: 'two' })).rejects.toThrow(box.home);
});

test.each(['one call', 'every call from then on'])(
  'failing %s, at each I/O call in turn, leaves all old or all new',
  { timeout: 240_000 },
  async (extent) => {
    const box = sandbox();
    const stet = box.client({ daemon: false });
    await stet.status();
    let [count, failAt] = [0, Infinity];
    for (const name of calls) {
      const real = fs[name];
      vi.spyOn(fs, name as any).mockImplementation((...args) => {
        const fails = ++count === failAt || (count > failAt && extent !== 'one call');
        if (fails && name === 'closeSync') real(...args);
        if (fails) throw Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' });
        return real(...args);
      });
    }
    vi.spyOn(console, 'error').mockImplementation(() => {});
    const outcomes = new Set();
    for (let n = 1, reached = true; reached; n++) {
      reset(box);
      [count, failAt] = [0, n];
      const error = await stet.edit(edits).then(
        () => undefined,
        (error) => error,
      );
      [reached, failAt] = [count >= n, Infinity];
      await settle(stet);
      if (error?.reason === 'outcome-unknown') expect([old, fresh], `call ${n}`).toContainEqual(box.tree());
      else
        expect([error?.reason, box.tree()], `call ${n}: ${error?.message}`).toEqual(
          error ? ['io-error', old] : [undefined, fresh],
        );
      outcomes.add(error?.reason);
    }
    expect([outcomes.has('io-error'), outcomes.has(undefined)]).toEqual([true, true]);
  },
);

test.each(['linkSync', 'renameSync'])(
  'a write from outside just before %s is kept, and the edit still lands',
  async (call) => {
    const box = sandbox({ 'a.txt': 'one\n' });
    beforeCall(call, () => fs.appendFileSync(box.path('a.txt'), 'theirs\n'), box.path('a.txt'));
    await box.client({ daemon: false }).edit({ path: 'a.txt', oldText: 'one', newText: '1' });
    expect(box.tree()).toEqual({ 'a.txt': '1\ntheirs\n' });
  },
);

describe.skipIf(process.platform === 'win32').each(['linkSync', 'renameSync'])(
  'done to the second file just before the %s of the first',
  (call) => {
    async function editDuring(box, action) {
      beforeCall(call, action, box.path('a.txt'));
      await box.client({ daemon: false }).edit({ glob: '*.txt', oldText: 'one', newText: '1', all: true });
    }

    test('a chmod is kept', async () => {
      const box = sandbox({ 'a.txt': 'one\n', 'b.txt': 'one\n' });
      await editDuring(box, () => fs.chmodSync(box.path('b.txt'), 0o700));
      expect([box.text('b.txt'), fs.statSync(box.path('b.txt')).mode & 0o777]).toEqual(['1\n', 0o700]);
    });

    test('a new hard link stays one', async () => {
      const box = sandbox({ 'a.txt': 'one\n', 'b.txt': 'one\n' });
      await editDuring(box, () => fs.linkSync(box.path('b.txt'), box.path('twin')));
      expect(box.tree()).toEqual({ 'a.txt': '1\n', 'b.txt': '1\n', twin: '1\n' });
    });
  },
);

test('a file that is deleted while an edit is planned is left out, and not taken for read-only', async () => {
  const box = sandbox({ 'a.txt': 'one\n', 'b.txt': 'one\n' });
  beforeCall('accessSync', () => fs.rmSync(box.path('b.txt')), box.path('b.txt'));
  await box.client({ daemon: false }).edit({ glob: '*.txt', oldText: 'one', newText: '1', all: true });
  expect(box.tree()).toEqual({ 'a.txt': '1\n' });
});

describe.runIf(process.platform === 'linux')('bytes that are written while their edit is checked', () => {
  const early = (box) => join(stateFolder(box.root), 'early');

  test('are gone after a refusal, and so are those that a dead process left', async () => {
    const box = sandbox({ 'a.js': 'f(1);\n' });
    fs.mkdirSync(early(box), { recursive: true, mode: 0o700 });
    fs.writeFileSync(join(early(box), 'left'), 'f(2);\n');
    await expect(box.stet.edit({ path: 'a.js', oldText: '1)', newText: '1' })).rejects.toThrow(
      /syntax|Missing/,
    );
    expect([fs.readdirSync(early(box)), box.tree()]).toEqual([[], { 'a.js': 'f(1);\n' }]);
  });

  test('give way to a change of mode, and to a failure of their write', async () => {
    const box = sandbox({ 'a.txt': 'one\n' });
    const stet = box.client({ daemon: false });
    const { write } = fs;
    const spy = vi.spyOn(fs, 'write');
    spy.mockImplementationOnce((...args) => (fs.chmodSync(box.path('a.txt'), 0o751), write(...args)));
    await stet.edit({ path: 'a.txt', oldText: 'one', newText: 'two' });
    spy.mockImplementationOnce((...args) => args.at(-1)(new Error('EIO')));
    await stet.edit({ path: 'a.txt', oldText: 'two', newText: 'three' });
    expect(spy).toHaveBeenCalledTimes(2);
    expect([box.text('a.txt'), fs.statSync(box.path('a.txt')).mode & 0o777]).toEqual(['three\n', 0o751]);
    expect(fs.readdirSync(early(box))).toEqual([]);
  });
});

describe('a commit of many files', () => {
  const names = Array.from({ length: 300 }, (_, i) => `${i}.txt`);
  const holding = (text) => Object.fromEntries(names.map((name) => [name, text]));
  const codemod = { glob: '*.txt', oldText: 'one', newText: 'two', all: true };
  const scratchOf = (box) => fs.readdirSync(join(stateFolder(box.root), 'journal'));

  test.runIf(process.platform === 'linux')(
    'leaves nothing open or behind if a late write fails',
    async () => {
      const box = sandbox(holding('one\n'));
      const { fchmodSync } = fs;
      let count = 0;
      vi.spyOn(fs, 'fchmodSync').mockImplementation((...args) => {
        if (++count < 200) return fchmodSync(...args);
        throw Object.assign(new Error('ENOSPC: no space left'), { code: 'ENOSPC', syscall: 'fchmod' });
      });
      await expect(box.client({ daemon: false }).edit(codemod)).rejects.toMatchObject({ reason: 'io-error' });
      const open = fs
        .readdirSync('/proc/self/fd')
        .map((fd) => `/proc/self/fd/${fd}`)
        .filter((link) => fs.existsSync(link) && fs.readlinkSync(link).startsWith(box.base));
      expect([box.tree(), scratchOf(box), open]).toEqual([holding('one\n'), [], []]);
    },
  );

  test('is cleared up by the daemon, soon after the answer', async () => {
    const box = sandbox(holding('one\n'));
    await box.stet.edit(codemod);
    expect(box.tree()).toEqual(holding('two\n'));
    await until(() => scratchOf(box).length === 0);
  });

  test('is cleared up by a daemon that is stopped straight after the answer', async () => {
    const box = sandbox(holding('one\n'));
    const { pid } = await box.stet.status();
    await box.stet.edit(codemod);
    await box.stet.request('stet/stop', {});
    await until(() => !isRunning(pid));
    expect(scratchOf(box)).toEqual([]);
  });

  test.runIf(process.platform === 'linux')('lands and is undone with few file descriptors', async () => {
    const box = sandbox(holding('one\n'));
    const limited = ['-c', 'ulimit -n 128 && exec "$@"', 'sh', process.execPath, bin, 'status'];
    expect(spawnSync('sh', limited, { cwd: box.root, env: box.env }).status).toBe(0);
    await box.stet.edit(codemod);
    expect(box.tree()).toEqual(holding('two\n'));
    await box.stet.undo();
    expect(box.tree()).toEqual(holding('one\n'));
  });

  test("is over before the answer in a script's own process, which may block at once", async () => {
    const box = sandbox(holding('one\n'));
    await box.client({ daemon: false }).edit(codemod);
    expect(scratchOf(box)).toEqual([]);
    const args = 'edit 0.txt --old two --new three --no-daemon'.split(' ');
    spawnSync(process.execPath, [bin, ...args], { cwd: box.root, env: box.env });
    expect(box.text('0.txt')).toBe('three\n');
  });

  test('matches again in a file that changes between the search and the plan', async () => {
    const box = sandbox({ 'a.txt': 'one\n', 'b.txt': 'one\n' });
    const stet = box.client({ daemon: false });
    await stet.status();
    // The lock is taken between the two.
    const spare = join(stateFolder(box.root), 'lock.spare');
    beforeCall('utimesSync', () => box.write('b.txt', 'first, one and one\n'), spare);
    await stet.edit(codemod);
    expect(box.tree()).toEqual({ 'a.txt': 'two\n', 'b.txt': 'first, two and two\n' });
  });
});

describe('after kill -9', () => {
  /** Runs the transaction in a process that kills itself at the nth call of one function. */
  async function dieAt(box, call, n) {
    const args = ['--require', resolve('test/support/die-at.cjs'), bin, 'call', 'stet/edit', '--no-daemon'];
    const child = spawn(process.execPath, args, {
      cwd: box.root,
      env: { ...box.env, DIE_AT: `${call} ${n}` },
      stdio: ['pipe', 'ignore', 'inherit'],
    });
    child.stdin.end(JSON.stringify({ edits, requestId: `${call} ${n}` }));
    return (await once(child, 'exit'))[0] !== 0;
  }

  test.each(['renameSync', 'ftruncateSync', 'unlinkSync'])(
    'at each %s, the next start finds all old or all new, and a retry lands once',
    async (call) => {
      const box = sandbox();
      for (let n = 1, died = true; died; n++) {
        reset(box);
        died = await dieAt(box, call, n);
        expect(died || n > 1).toBe(true);
        const stet = box.client({ daemon: false });
        await stet.status();
        expect([old, fresh]).toContainEqual(box.tree());
        await stet.edit({ edits, requestId: `${call} ${n}` });
        expect(box.tree()).toEqual(fresh);
      }
    },
  );

  test.each([
    ['a file already written', 'a.txt', { ...fresh, 'a.txt': 'new a\ntheirs\n' }],
    ['a file not yet written', 'c.txt', { ...old, 'c.txt': 'old c\ntheirs\n' }],
  ])("someone's write to %s is never overwritten", async (_, name, wanted) => {
    const box = sandbox();
    reset(box);
    await dieAt(box, 'ftruncateSync', 1);
    fs.appendFileSync(box.path(name), 'theirs\n');
    await box.stet.status();
    expect(box.tree()).toEqual(wanted);
  });

  test.each([3, 5])('a new file that someone has built on keeps the rest with it (%i)', async (n) => {
    const box = sandbox();
    reset(box);
    await dieAt(box, 'unlinkSync', n);
    fs.appendFileSync(box.path('sub/deep/f.txt'), 'theirs\n');
    await box.stet.status();
    expect(box.tree()).toEqual({ ...fresh, 'sub/deep/f.txt': 'made\ntheirs\n' });
  });

  test('an edit that someone has since made by other means is not rolled back', async () => {
    const box = sandbox();
    reset(box);
    await dieAt(box, 'renameSync', 1);
    box.write('a.tmp', fresh['a.txt']);
    fs.renameSync(box.path('a.tmp'), box.path('a.txt'));
    box.write('sub/deep/f.txt', 'made\n');
    expect((await box.stet.status()).notes).toEqual([]);
    expect(box.tree()).toEqual({ ...old, 'a.txt': fresh['a.txt'], 'sub/deep/f.txt': 'made\n' });
  });

  test('a damaged journal stops no edit', async () => {
    const box = sandbox({ 'a.txt': 'one\n' });
    await box.stet.status();
    const journal = { format: 1, files: [{ path: 7 }, null], folders: [], elsewhere: [] };
    fs.writeFileSync(join(stateFolder(box.root), 'journal', 'x.json'), JSON.stringify(journal));
    await box.stet.edit({ path: 'a.txt', oldText: 'one', newText: 'two' });
    expect(box.tree()).toEqual({ 'a.txt': 'two\n' });
  });

  const kills = Number(process.env.STET_KILLS ?? 5);
  test(
    `at ${kills} random moments, every file is at the same step, and no acknowledged edit is lost`,
    { timeout: 30_000 + kills * 5000 },
    async () => {
      const names = Array.from({ length: 12 }, (_, i) => `dir${i % 3}/${i}.txt`);
      const box = sandbox(Object.fromEntries(names.map((name) => [name, 'step 0\n'])));
      const random = seeded(9).below;
      let [step, midway] = [0, 0];
      for (let kill = 0; kill < kills; kill++) {
        const stet = box.client();
        const { pid } = await stet.status();
        const next = () =>
          stet.edit(
            names.map((path) => ({ path, oldText: `step ${step}\n`, newText: `step ${step + 1}\n` })),
          );
        await next();
        step++;
        setTimeout(() => (process.kill(pid, 'SIGKILL'), stet.close()), random(60));
        while (await next().catch(() => false)) step++;
        await until(() => !isRunning(pid));
        midway += fs.readdirSync(join(stateFolder(box.root), 'journal')).length;
        await box.stet.status();
        const found = box.tree();
        expect([`step ${step}\n`, `step ${step + 1}\n`]).toContain(found[names[0]]);
        expect(found).toEqual(Object.fromEntries(names.map((name) => [name, found[names[0]]])));
        step = Number(found[names[0]].slice(5));
      }
      if (process.env.STET_KILLS) console.log(`${midway} of ${kills} kills cut a commit short`);
    },
  );
});
