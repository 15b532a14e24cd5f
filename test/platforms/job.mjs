// The main job, for a Node other than the one that runs the tests. Arguments: an empty folder, and then `alone`
// for no daemon. It prints `ok NAME` for each step that passes.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Stet } from '../../dist/index.js';

const [base, alone] = process.argv.slice(2);
const root = join(base, 'my work');
fs.mkdirSync(root, { recursive: true });
process.env.STET_HOME = join(base, 'home');
const bin = fileURLToPath(new URL('../../dist/stet.cjs', import.meta.url));
const stet = new Stet({ root, daemon: !alone });
const write = (name, content) => fs.writeFileSync(join(root, name), content);
const text = (name) => fs.readFileSync(join(root, name), 'utf8');
const replace = (path, oldText, newText) => stet.edit({ edits: [{ path, oldText, newText }] });

const everywhere = {
  async 'edit and undo'() {
    write('a.swift', 'struct A {\r\n  func f() {}\r\n}\r\n');
    await stet.edit({ edits: [{ path: 'a.swift', symbol: 'A.f', newText: 'func g() {}' }] });
    assert.equal(text('a.swift'), 'struct A {\r\n  func g() {}\r\n}\r\n');
    assert.deepEqual(fs.readdirSync(root), ['a.swift']);
    await stet.undo({});
    assert.equal(text('a.swift'), 'struct A {\r\n  func f() {}\r\n}\r\n');
  },
  async feed() {
    let { cursor } = await stet.changes({});
    write('outside.txt', 'one\n');
    for (let tries = 0; tries < 5; tries++) {
      const answer = await stet.changes({ cursor, waitMs: 3000 });
      if (answer.changes.some(({ path }) => path === 'outside.txt')) return;
      cursor = answer.cursor;
    }
    assert.fail('The feed never named outside.txt.');
  },
  async search() {
    write('b.ts', 'const needle = 1;\n');
    const { matches } = await stet.locate({ glob: '**/*.ts', oldText: 'needle' });
    assert.deepEqual(
      matches.map(({ path }) => path),
      ['b.ts'],
    );
  },
  async 'a file that is open'() {
    write('held.txt', 'one\n');
    const fd = fs.openSync(join(root, 'held.txt'), 'r');
    await replace('held.txt', 'one', 'two').finally(() => fs.closeSync(fd));
    assert.equal(text('held.txt'), 'two\n');
  },
  mcp() {
    write('m.txt', 'one\n');
    const clientInfo = { name: 'job', version: '1' };
    const edit = { path: 'm.txt', oldText: 'one', newText: 'two' };
    const input = [
      {
        id: 1,
        method: 'initialize',
        params: { protocolVersion: '2024-11-05', capabilities: {}, clientInfo },
      },
      { method: 'notifications/initialized' },
      { id: 2, method: 'tools/call', params: { name: 'edit', arguments: edit } },
    ]
      .map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
      .join('');
    const flags = ['--root', root, ...(alone ? ['--no-daemon'] : [])];
    const { stdout, stderr } = spawnSync(process.execPath, [bin, 'mcp', ...flags], {
      input,
      encoding: 'utf8',
    });
    assert.equal(text('m.txt'), 'two\n', stdout + stderr);
  },
};

const onWindows = {
  async 'reserved names'() {
    for (const path of ['aux.ts', 'x.txt.', 'con/a.txt', 'a.txt:stream'])
      await assert.rejects(stet.edit({ edits: [{ path, create: 'x\n' }] }), /does not allow the name/);
  },
  async 'one new file under two spellings'() {
    const edits = ['n.txt', 'N.txt'].map((path) => ({ path, create: `${path}\n` }));
    await assert.rejects(stet.edit({ edits }), /are one file on this disk/);
    assert.equal(fs.existsSync(join(root, 'n.txt')), false);
  },
  async 'a secret in the name of the pipe'() {
    const [state] = fs.readdirSync(join(base, 'home', 'state'));
    const folder = join(base, 'home', 'state', state, 'pipe-1');
    const [secret] = fs.readdirSync(folder);
    assert.match(secret, /^[\da-f-]{36}$/);
    const { pid } = await stet.status();
    // A client that lacks the secret does not find this daemon, and starts another.
    const guess = join(folder, crypto.randomUUID());
    fs.renameSync(join(folder, secret), guess);
    const stranger = new Stet({ root });
    const other = await stranger.status();
    await stranger.stopDaemon();
    fs.renameSync(guess, join(folder, secret));
    assert.notEqual(other.pid, pid);
  },
  async 'paths of Git Bash'() {
    const path = `/${root[0].toLowerCase()}${root.slice(2).replaceAll('\\', '/')}/b.ts`;
    assert.equal((await stet.read({ path })).path, 'b.ts');
  },
  async 'case and backslashes'() {
    fs.mkdirSync(join(root, 'secret'));
    write('secret/G.TS', 'const key = 1;\n');
    assert.equal((await stet.locate({ glob: 'secret\\*.ts', oldText: 'key' })).matches.length, 1);
    const denied = new Stet({ root, deny: ['.\\SECRET\\*'] });
    await assert.rejects(
      denied.read({ path: 'secret/G.TS' }).finally(() => denied.close()),
      /--deny/,
    );
  },
};

for (const [name, step] of Object.entries({
  ...everywhere,
  ...(process.platform === 'win32' && onWindows),
})) {
  try {
    await step();
    console.log(`ok ${name}`);
  } catch (error) {
    console.log(`failed ${name}: ${error.stack}`);
  }
}
await stet.close();
if (!alone) await new Stet({ root }).stopDaemon();
