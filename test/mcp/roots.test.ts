// Which file a path means, for hosts that start in a subfolder, have several roots, or move.
import { mkdirSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { Stet } from '../../server/client/index.ts';
import { mcpClient } from '../support/mcp.ts';
import { bin, sandbox } from '../support/sandbox.ts';

const files = {
  '.git/HEAD': '',
  'a.txt': 'top\n',
  'docs/only.txt': 'top\n',
  'web/a.txt': 'top\n',
  'web/src/b.txt': 'top\n',
};
const change = { oldText: 'top', newText: 'new' };
const patch = (verb, name, body) => `*** Begin Patch\n*** ${verb} File: ${name}\n${body}\n*** End Patch`;

async function host(
  box,
  {
    cwd = '.',
    roots = undefined as string[] | undefined,
    flags = [] as string[],
    env = {},
    options = {},
  } = {},
) {
  const mcp = await mcpClient([bin, 'mcp', ...flags], {
    cwd: box.path(cwd),
    env: { ...box.env, ...env },
    options: { ...options, capabilities: roots ? { roots: { listChanged: true } } : {} },
  });
  if (roots)
    mcp.client.setRequestHandler('roots/list', () => ({
      roots: roots.map((folder) => ({ uri: pathToFileURL(box.path(folder)).href })),
    }));
  onTestFinished(() => mcp.client.close());
  return mcp;
}

function stopAfter(box, folder) {
  onTestFinished(async () => void (await new Stet({ root: box.path(folder) }).stopDaemon()));
}

test('in a subfolder, a path that could mean two files is refused with both, and any other lands', async () => {
  const box = sandbox(files);
  const { call } = await host(box, { cwd: 'web' });
  for (const [name, input] of [
    ['a.txt', { path: 'a.txt', ...change }],
    ['a.txt', { edits: JSON.stringify([{ file_path: 'a.txt', ...change }]) }],
    ['a.txt', { patch: patch('Update', 'a.txt', '@@\n-top\n+new') }],
    ['a.txt', { patch: '--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-top\n+new\n' }],
    ['a.txt', { path: 'docs/only.txt', at: 'end', from: { path: 'a.txt', lines: [1, 1] } }],
    ['n.txt', { path: 'n.txt', create: 'n' }],
    ['n.txt', { path: 'n.txt', edits: [{ create: 'n' }] }],
    ['n.txt', { path: 'docs/only.txt', moveTo: 'n.txt' }],
    ['n.txt', { patch: patch('Add', 'n.txt', '+n') }],
    ['*.txt', { glob: '*.txt', ...change, all: true }],
  ] as const) {
    const { text, isError } = await call('edit', input);
    expect([isError, text]).toEqual([
      true,
      expect.stringContaining(`${box.path(name)} or ${box.path(`web/${name}`)}`),
    ]);
  }
  expect(box.tree()).toEqual(files);

  for (const input of [
    { path: 'docs/only.txt', ...change },
    { glob: 'src/*.txt', ...change, all: true },
    { path: 'web/a.txt', ...change },
    { path: 'src/deep/n.txt', create: 'n\n' },
    { patch: patch('Update', 'src/deep/n.txt', '@@\n-n\n+new') },
  ])
    expect(await call('edit', input)).toMatchObject({ isError: false });
  const changed = ['docs/only.txt', 'web/a.txt', 'web/src/b.txt', 'web/src/deep/n.txt'];
  expect(box.tree()).toEqual({ ...files, ...Object.fromEntries(changed.map((name) => [name, 'new\n'])) });
  expect((await call('locate', { glob: '**/*.txt', oldText: 'top' })).text).toMatch(/^a\.txt/);
});

test.each([
  ['older', {}],
  ['newer', { versionNegotiation: { mode: 'auto' } }],
])('a host of the %s protocol that enters a worktree edits only there', async (_name, options) => {
  const box = sandbox({ ...files, 'trees/one/.git': 'gitdir: ../../.git\n', 'trees/one/a.txt': 'top\n' });
  stopAfter(box, 'trees/one');
  const roots = ['.'];
  const { call } = await host(box, { roots, options });
  await call('edit', { path: 'docs/only.txt', ...change });
  roots[0] = 'trees/one';
  expect((await call('edit', { path: 'a.txt', ...change })).text).toContain(
    `start at ${box.path('trees/one')}`,
  );
  expect((await call('edit', { path: box.path('a.txt'), ...change })).text).toContain('outside the root');
  expect([box.text('a.txt'), box.text('trees/one/a.txt')]).toEqual(['top\n', 'new\n']);
  await call('edit', { undo: true });
  expect([box.text('docs/only.txt'), box.text('trees/one/a.txt')]).toEqual(['new\n', 'top\n']);
});

test('each of several roots is served, and undo goes to the one last edited', async () => {
  const box = sandbox({ 'one/a.txt': 'top\n', 'two/a.txt': 'top\n', 'two/b.txt': 'top\n' });
  for (const folder of ['one', 'two']) stopAfter(box, folder);
  const { call } = await host(box, { cwd: 'one', roots: ['one', 'two', 'missing'] });
  expect((await call('read', { path: 'a.txt' })).text).toContain('could mean');
  await call('edit', { path: 'b.txt', ...change });
  expect(box.text('two/b.txt')).toBe('new\n');
  await call('read', { path: box.path('one/a.txt') });
  await call('edit', { undo: true });
  expect(box.text('two/b.txt')).toBe('top\n');
});

test('the home folder is a root only by --root, and a project below it is its own', async () => {
  const box = sandbox(files);
  stopAfter(box, 'web');
  const env = { HOME: box.root, USERPROFILE: box.root };
  const edit = { path: 'a.txt', ...change };
  expect((await (await host(box, { env })).call('edit', edit)).text).toContain('--root');
  await (await host(box, { env, roots: ['web'] })).call('edit', edit);
  expect([box.text('a.txt'), box.text('web/a.txt')]).toEqual(['top\n', 'new\n']);
  mkdirSync(box.path('other'));
  await (
    await host(box, { env, cwd: 'other', roots: ['web'], flags: ['--root', box.root] })
  ).call('edit', edit);
  expect(box.text('a.txt')).toBe('new\n');
});

test('a host’s own field is ignored, and answers fit the smallest host', async () => {
  const lines = (text) => Array.from({ length: 4000 }, (_, i) => `${text} ${i}\n`).join('');
  const box = sandbox({ 'latin.txt': lines('a plain line'), 'han.txt': lines('汉字'.repeat(60)) });
  const { call } = await host(box);
  for (const path of ['latin.txt', 'han.txt']) {
    const { text } = await call('read', { path, wait_for_previous: true });
    const last = /lines 1-(\d+) of/.exec(text)![1];
    expect(text).toContain(`\n${last}\t`);
    expect(Buffer.byteLength(text)).toBeGreaterThan(10_000);
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(18_000);
  }
  const found = await call('locate', { oldText: '汉字 ' });
  const preview = await call('edit', { path: 'han.txt', regex: '字 ', newText: '', all: true, dryRun: true });
  for (const { text } of [found, preview]) expect(Buffer.byteLength(text)).toBeLessThanOrEqual(18_000);
  expect(found.text).not.toContain('cut here');
  expect(preview.text).toMatch(/cut here.*\nDry run/);
  expect((await call('read', { path: 'latin.txt', budget: 10_000 })).text.length).toBeGreaterThan(30_000);
});
