// The released commands, flags, exit statuses and environment variables.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { bin, isRunning, sandbox, until } from '../support/sandbox.ts';
import { changed, edits, files, lime, patch, sampleWorkspace } from './sample.ts';

const box = sampleWorkspace();
const run = (line: string, options?) => box.run(line.split(' '), options);
const TO_LIME = 'edit a.txt --old green --new lime';

async function json(line: string, options?) {
  return JSON.parse((await run(`${line} --json`, options)).stdout);
}

test.each(edits.map(([words, , after]) => [words.split('|'), after]))('edit %j', async (words, after) => {
  expect(await box.run(['edit', ...words])).toMatchObject({ status: 0 });
  expect(box.tree()).toEqual(after);
});

const twins = (names: string) => names.split(' ').flatMap((name) => [name, `${name}-file`]);
const tableTarget = twins('table columns row column');
const target = [
  ...twins('old pattern symbol section task regex query'),
  ...tableTarget,
  'flags',
  'lines',
  'range',
];
const inner = (prefix) => [...target, 'occurrence'].map((name) => `${prefix}-${name}`);
const file = ['path', 'uri', 'encoding'];
const picking = ['occurrence', 'all', 'count', ...twins('within'), ...inner('within')];
const targeting = [...target, ...picking, 'wildcard', ...file];
const recording = ['dry-run', 'request-id', ...twins('label')];
const transaction = [
  ...recording,
  ...twins('seen'),
  ...'if-version rebase accept tolerance sequential force'.split(' '),
];
const tableActions = [
  ...twins('set add-row add-column new value string rename'),
  ...'upsert align at delete from from-version move'.split(' '),
  ...inner('from'),
  ...transaction,
];
const everywhere = 'json root no-daemon read-only deny allow name version'.split(' ');
const SWITCHES =
  'json no-daemon read-only version all raw upsert align delete move dry-run rebase sequential force stdio'.split(
    ' ',
  );

test.each(
  Object.entries({
    outline: ['depth', 'budget', ...file],
    read: [...targeting, 'raw', 'since', 'budget'],
    locate: [...targeting, 'glob', 'limit', 'budget'],
    edit: [...targeting, ...tableActions, ...twins('add-table create edits'), 'glob', 'move-to'],
    patch: [...twins('patch'), ...transaction, ...file],
    table: [...tableTarget, ...picking, ...tableActions, 'budget', ...file],
    undo: ['transaction', ...recording],
    history: ['limit', 'path', 'uri'],
    changes: ['cursor', 'wait-ms'],
    watch: ['cursor'],
    lsp: ['stdio'],
    mcp: ['stdio'],
    ...Object.fromEntries(['status', 'stop', 'call', 'completions', 'guide'].map((name) => [name, []])),
  }),
)('%s takes each of its flags', async (command, own) => {
  // Flags are checked before --help is answered. A flag and its twin cannot be given together.
  for (const isTwin of [false, true]) {
    const flags = [...everywhere, ...own].filter((name) => name.endsWith('-file') === isTwin);
    if (flags.length === 0) continue;
    const words = flags.map((name) => (SWITCHES.includes(name) ? `--${name}` : `--${name}=1`));
    expect(await box.run([command, ...words, '--help'])).toMatchObject({ status: 0, stderr: '' });
  }
});

test.each([
  [0, 'read a.txt'],
  [1, 'edit a.txt --old purple --new x'],
  [1, 'locate --old purple'],
  [1, `${TO_LIME} --read-only`],
  [1, `${TO_LIME} --deny *.txt`],
  [0, `${TO_LIME} --dry-run`],
  [2, 'read a.txt --nonsense --help'],
  [2, 'nonsense'],
  [2, 'call stet/nonsense'],
  [3, `${TO_LIME} --if-version aaaaaaaaaa`],
])('exit status %i: %s', async (status, line) => {
  expect(await run(line, { input: '{}' })).toMatchObject({ status });
  expect(box.tree()).toEqual(files);
});

test('exit status 4, and the reason io-error', async () => {
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(resolve('test/support/full-disk.cjs'))}` };
  const { status, stdout } = await run(`${TO_LIME} --no-daemon --json`, { env });
  expect([status, JSON.parse(stdout).error.data.reason, box.tree()]).toEqual([4, 'io-error', files]);
});

test.each([
  ['read a.txt --lines 2 --raw', /^green\n$/],
  ['read a.txt --lines 2', /^a\.txt version \w{10}\b.*\n2\tgreen\n$/],
  ['outline a.ts', /^1-3\tfunction one\(\)$/m],
  ['table a.md Runs --row ID=22 --column Result', /^bad\n$/],
  ['guide', /stet edit/],
  ['--version', /^\d+\.\d+\.\d+/],
  ...['bash', 'zsh', 'fish', 'powershell'].map((shell) => [`completions ${shell}`, /outline/]),
])('%s prints what a script reads', async (line: string, printed) => {
  expect((await run(line)).stdout).toMatch(printed);
});

test.each([
  ['outline a.md --depth 1', { items: [{ children: [] }, { children: [] }, {}] }],
  ['locate --glob *.ts --pattern log(___) --wildcard ___ --limit 1', { matches: [{ text: 'log(1)' }] }],
  ['read a.ts --old log --within {"symbol":"two"}', { lines: [6, 6] }],
  ['table a.md Runs', { columns: ['ID', 'Result'] }],
  ['status', { pid: expect.any(Number) }],
  ['changes', { cursor: expect.any(String) }],
  ['read absent', { error: { code: -32803, message: expect.any(String), data: { reason: 'no-such-file' } } }],
])('%s --json', async (line, result) => {
  expect(await json(line)).toMatchObject(result);
});

test.each([
  ['patch', patch],
  ['patch --patch-file -', patch],
  ['edit a.txt --old green --new-file -', 'lime'],
  [
    'edit a.txt --sequential --edits-file -',
    '[{"oldText":"green","newText":"x"},{"oldText":"x","newText":"lime"}]',
  ],
  ['call stet/edit', '{"edits":[{"path":"a.txt","oldText":"green","newText":"lime"}]}'],
  [`${TO_LIME} --no-daemon`, ''],
])('%s', async (line, input) => {
  expect(await run(line, { input })).toMatchObject({ status: 0 });
  expect(box.tree()).toEqual(lime);
});

test('--root, --uri and --allow', async () => {
  writeFileSync(join(box.base, 'b.txt'), 'outside');
  const uri = pathToFileURL(join(box.base, 'b.txt')).href;
  const read = (...more) =>
    box.run(['read', '--uri', uri, '--raw', '--root', box.root, ...more], { cwd: box.base });
  expect(await read()).toMatchObject({ status: 1 });
  expect(await read('--allow', box.base)).toMatchObject({ stdout: 'outside' });
});

test('--since, --seen, --rebase and --accept', async () => {
  const { version } = await json('read a.ts');
  box.write('a.ts', changed('a.ts', 'log(1);', 'top();\n  log(1);')['a.ts']);
  expect((await json(`read a.ts --since ${version}`)).diff).toContain('+  top();');
  expect(await run(`edit a.ts --symbol one --delete --seen a.ts=${version}`)).toMatchObject({ status: 3 });
  await run(`edit a.ts --range 5:6-5:7 --new 3 --if-version ${version} --rebase`);
  const { candidates } = (await json('edit a.ts --old log --new say')).error.data;
  await run(`edit --accept ${candidates[1].id}`);
  expect(box.text('a.ts')).toContain('say(3)');
});

test('authors, labels, --request-id, changes, history and undo', async () => {
  const { cursor } = await json('changes');
  const append = 'edit a.txt --at end --new x --request-id once --label why --name ada';
  const { transaction } = await json(append);
  expect(await json(append)).toMatchObject({ transaction });
  expect((await json(`changes ${cursor} --wait-ms 1000`)).changes).toContainEqual(
    expect.objectContaining({ transaction }),
  );
  await run(`undo ${transaction}`, { env: { STET_NAME: 'bob' } });
  await run('table a.md Runs --row ID=1 --set Result=x', { env: { STET_NAME: '' } });
  await run('undo', { env: { STET_NAME: '' } });
  expect(box.tree()).toEqual(files);
  expect((await json('history --limit 4')).transactions).toMatchObject([
    { author: 'cli' },
    { files: ['a.md'] },
    { author: 'bob' },
    { author: 'ada', label: 'why' },
  ]);
});

test.skipIf(process.platform === 'win32')(
  'watch prints a change on each line; Ctrl-C cancels a request with 130',
  async () => {
    const start = ({ root, env }, ...words) => {
      const child = spawn(process.execPath, [bin, ...words, '--json'], { cwd: root, env });
      onTestFinished(() => void child.kill());
      return child;
    };
    const { cursor } = await box.stet.changes();
    const { transaction } = await json(TO_LIME);
    let printed = '';
    start(box, 'watch', '--cursor', cursor).stdout.on('data', (chunk) => (printed += chunk));
    const line = await until(() =>
      printed
        .split('\n')
        .slice(0, -1)
        .find((line) => line.includes(transaction)),
    );
    expect(JSON.parse(line)).toMatchObject({ path: 'a.txt', kind: 'changed' });

    const quiet = sandbox();
    const waiting = start(
      quiet,
      'changes',
      (await quiet.stet.changes()).cursor,
      '--wait-ms',
      '60000',
      '--name',
      'waiter',
    );
    await until(async () => (await quiet.stet.status()).clientNames.includes('waiter'));
    waiting.kill('SIGINT');
    expect((await once(waiting, 'exit'))[0]).toBe(130);
  },
);

test('stop and STET_IDLE_MS end the daemon', async () => {
  const { pid } = await json('status');
  await box.stet.close();
  await run('stop');
  await until(() => !isRunning(pid));
  const idle = await json('status', { env: { STET_IDLE_MS: '1000' } });
  await expect.poll(() => isRunning(idle.pid), { timeout: 20_000 }).toBe(false);
});

test.skipIf(process.platform === 'win32').each([
  ['STET_HOME', 'state'],
  ['XDG_STATE_HOME', 'stet'],
  ['HOME', '.local/state/stet'],
])('%s says where the state is', async (name, under) => {
  const folder = join(box.base, name);
  mkdirSync(folder);
  await run(`${TO_LIME} --no-daemon`, { env: { STET_HOME: '', XDG_STATE_HOME: '', [name]: folder } });
  expect(readdirSync(join(folder, under))).toHaveLength(1);
});
