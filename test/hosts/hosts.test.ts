// The real hosts, after `stet setup`, against a scripted model.
import { describe, expect, test } from 'vitest';
import which from 'which';
import { serverRow } from '../servers/installed.ts';
import { projects, writeSettings } from '../servers/projects.ts';
import { bin } from '../support/sandbox.ts';
import { hosts, hostSandbox } from './hosts.ts';

const code =
  'export function total(items) {\n\tlet sum = 0;\n\tfor (const item of items) {\n\t\tsum += item.price;\n\t}\n\treturn sum;\n}\n';
const legacy = Buffer.from('caf\xe9\nold\n', 'latin1');
const files = { 'a.js': code, 'b.json': '{\n  "version": "1.0.0"\n}\n', 'legacy.txt': legacy };
/** Spaces for tabs, and a line wrapped in another way. No host's own matching lands this. */
const misquote = ['    sum +=\n      item.price;', '    sum += item.price * item.count;'];
const repaired = code.replace('item.price', 'item.price * item.count');

describe.for(Object.keys(hosts))('%s', { timeout: 180_000 }, (name) => {
  test('shows the tools, lands an MCP edit and a misquoted built-in one, and stops a breaking one', async (context) => {
    const { box, host, converse } = await hostSandbox(context, name, files);
    const [a, other] = [box.path('a.js'), box.path('legacy.txt')];
    const reads = host.read ? [host.read(a), host.read(other)] : [];
    const edits = [{ symbol: 'version', value: '2.0.0' }];
    const seen = await converse([
      ...reads,
      { name: `${host.prefix}edit`, input: { path: 'b.json', edits, ...host.ownFields } },
      host.edit(a, ...misquote),
      host.edit(a, '\treturn sum;', '\treturn (sum;'),
      host.edit(other, 'old', 'new'),
    ]);
    const report = JSON.stringify(
      { ...seen, conversation: undefined, tools: Object.keys(seen.tools[0] ?? {}) },
      undefined,
      1,
    );
    const [, , broken, encoded] = seen.answers.slice(reads.length);

    for (const tool of ['outline', 'read', 'locate', 'edit'])
      expect(seen.tools[0], report).toHaveProperty(host.prefix + tool);
    expect(seen.tools[0][`${host.prefix}edit`]).toContain('All edits land or none');
    expect(box.text('b.json'), report).toBe(files['b.json'].replace('1.0.0', '2.0.0'));
    expect(box.text('a.js'), report).toBe(repaired);
    expect(broken, report).toMatch(/syntax.*send the same call again/i);
    if (!host.writesByStet) expect(encoded, report).toContain('is not UTF-8');
    expect(box.bytes('legacy.txt').toString('latin1'), report).toBe(
      host.writesByStet ? 'café\nnew\n' : 'café\nold\n',
    );
    // The host made the other writes itself, and its server shares this history.
    expect((await box.client({ daemon: false }).history()).transactions).toHaveLength(
      host.writesByStet ? 3 : 1,
    );
  });

  test('tells the model of the type errors that a built-in edit adds', async (context) => {
    const { files: project, library, harmless } = projects.python;
    const row = serverRow('ty', context);
    const { box, host, converse } = await hostSandbox(context, name, project, {
      programs: [which.sync('ty')],
    });
    writeSettings(box, [row]);
    await box.run(['trust']);
    const path = box.path(library);
    // "refuse" waits until the language server has started.
    const first = { path, edits: [harmless], typecheck: 'refuse', waitMs: 50_000 };
    const { conversation } = await converse([
      { name: `${host.prefix}edit`, input: first },
      ...(host.read ? [host.read(path)] : []),
      host.edit(path, 'def total(count: int) -> int:', 'def total(count: int, tax: int) -> int:'),
    ]);
    expect(box.text(library)).toContain('tax: int');
    expect(conversation.match(/main\.py:4: /)).not.toBeNull();
  });

  test('keeps its own permission check over a repaired edit', async (context) => {
    const { box, host, converse } = await hostSandbox(context, name, files, { mayWrite: false });
    const a = box.path('a.js');
    const seen = await converse([...(host.read ? [host.read(a)] : []), host.edit(a, ...misquote)]);
    expect(seen.answers.at(-1) ?? seen.output).toMatch(
      /permission|approval|reject|block|denied|not available|not found/i,
    );
    expect(box.text('a.js')).toBe(code);
  });
});

test('Claude Code in a worktree never edits the main checkout', { timeout: 180_000 }, async (context) => {
  const { box, converse } = await hostSandbox(context, 'Claude Code', files);
  const edit = (path) => ({
    name: 'mcp__stet__edit',
    input: { path, edits: [{ oldText: 'sum = 0', newText: 'sum = 1' }] },
  });
  const seen = await converse([
    { name: 'EnterWorktree', input: { name: 'side' } },
    edit('a.js'),
    edit(box.path('a.js')),
  ]);
  expect(box.text('a.js'), seen.answers.join('\n')).toBe(code);
  expect(box.text('.claude/worktrees/side/a.js'), seen.answers.join('\n')).toContain('sum = 1');
});

test('the command line edits inside Codex’s sandbox', { timeout: 180_000 }, async (context) => {
  const { box, converse } = await hostSandbox(context, 'Codex', files);
  const cmd = `'${process.execPath}' '${bin}' edit b.json --symbol version --string 2.0.0`;
  const run = { cmd, login: false, yield_time_ms: 30_000 };
  const input = `// @exec: {"yield_time_ms": 60000}\ntext(await tools.exec_command(${JSON.stringify(run)}));`;
  const { answers } = await converse([{ name: 'exec', input }]);
  expect(answers[0]).toContain('stet works in this process');
  expect(box.text('b.json')).toContain('2.0.0');
});

test(
  'Claude Code’s mod shows nothing of a file that may not be read',
  { timeout: 180_000 },
  async (context) => {
    const { box, host, converse } = await hostSandbox(context, 'Claude Code', {
      'keys.txt': 'the key is hunter2\nthe key is swordfish\n',
      '.claude/settings.json': JSON.stringify({ permissions: { deny: ['Read(keys.txt)'] } }),
    });
    const { answers } = await converse([host.edit(box.path('keys.txt'), 'the key is', 'it is')]);
    expect(answers[0]).toMatch(/denied|deny/);
    expect(answers[0]).not.toContain('hunter2');
  },
);
