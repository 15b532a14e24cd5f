// Runs job.mjs on each Node that STET_NODES lists, and on the node.exe that STET_WINDOWS_NODE names, under wine.
import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const job = resolve('test/platforms/job.mjs');
const nodes = process.env.STET_NODES?.split(delimiter) ?? [];
const windowsNode = process.env.STET_WINDOWS_NODE;
const steps = ['edit and undo', 'feed', 'search', 'a file that is open', 'mcp'];
const passed = (names) => names.map((name) => `ok ${name}\n`).join('');

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'stet-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

test.runIf(process.env.STET_REQUIRE_TOOLS === '1')('the other platforms are installed', () => {
  expect(nodes).not.toEqual([]);
  expect(windowsNode).toBeTruthy();
});

for (const node of [process.execPath, ...nodes])
  test.skipIf(process.platform === 'win32').each([[[]], [['alone']]])(
    `the main job on ${node} %j`,
    (mode) => {
      const run = spawnSync(node, [job, scratch(), ...mode], { encoding: 'utf8', timeout: 55_000 });
      expect(run).toMatchObject({ stdout: passed(steps), status: 0 });
    },
  );

test.skipIf(!windowsNode)(
  'the main job under wine (needs STET_WINDOWS_NODE)',
  () => {
    const base = scratch();
    const env = { ...process.env, WINEPREFIX: join(base, 'wine'), WINEDEBUG: '-all' };
    const log = join(base, 'log');
    // Windows Node cannot use a Unix pipe as its output.
    const fd = openSync(log, 'w');
    try {
      const setUp = spawnSync('wine', ['winecfg', '-v', 'win10'], { env, stdio: 'ignore', timeout: 60_000 });
      expect(setUp).toMatchObject({ status: 0 });
      spawnSync('wine', [windowsNode!, `Z:${job}`, 'C:\\job'], {
        env,
        stdio: ['ignore', fd, fd],
        timeout: 60_000,
      });
    } finally {
      closeSync(fd);
      // It ends the server of this prefix alone.
      spawnSync('wineserver', ['-k'], { env, stdio: 'ignore' });
    }
    expect(readFileSync(log, 'utf8')).toBe(
      passed([
        ...steps,
        'reserved names',
        'one new file under two spellings',
        'a secret in the name of the pipe',
        'paths of Git Bash',
        'case and backslashes',
      ]),
    );
  },
  130_000,
);
