// `stet mcp`, driven by the official client.
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, onTestFinished, test } from 'vitest';
import { mcpClient } from '../support/mcp.ts';
import { bin, sandbox, until } from '../support/sandbox.ts';

async function serve(files = {}, { flags = [] as string[], options = {} } = {}) {
  const box = sandbox(files);
  const mcp = await mcpClient([bin, 'mcp', ...flags], { cwd: box.root, env: box.env, options });
  onTestFinished(() => mcp.client.close());
  return { box, ...mcp };
}

const done = { isError: false };

test('four tools take at most 1,200 tokens, in plain schemas', async () => {
  const { client } = await serve();
  const listed = await client.listTools();
  expect(listed.tools.map(({ name }) => name)).toEqual(['outline', 'read', 'locate', 'edit']);
  expect(countTokens(JSON.stringify(listed))).toBeLessThanOrEqual(1200);
  const check = (schema) => {
    expect(['type', 'description', 'properties', 'items', 'enum', 'anyOf']).toEqual(
      expect.arrayContaining(Object.keys(schema)),
    );
    if (!schema.anyOf) expect(schema.type).toBeTypeOf('string');
    if (schema.type === 'array' && Object.keys(schema.items).length > 0) check(schema.items);
    [...Object.values(schema.properties ?? {}), ...(schema.anyOf ?? [])].forEach(check);
  };
  for (const { inputSchema } of listed.tools) check(inputSchema);
});

test('the report story: 40 of 40, while a person reshapes the tables', async () => {
  const rows = Array.from({ length: 40 }, (_, i) => ({
    ID: `ACC-${i + 101}`,
    Question: `Wie viele ${i}?`,
    Answer: 'TBD',
    Notes: 'none',
  }));
  let [columns, intro, order] = [['ID', 'Question', 'Answer'], 'Filled in by an agent.  ', rows];
  const line = (cells) => `| ${cells.join(' | ')} | `;
  const table = (part) => [
    line(columns),
    line(columns.map(() => '---')),
    ...part.map((row) => line(columns.map((name) => row[name]))),
  ];
  const tables = () =>
    [0, 1].map((half) => table(order.filter((row) => Math.floor(rows.indexOf(row) / 20) === half)));
  const report = () =>
    `\ufeff${['# Report', '', intro, '', '## 2.1 Accuracy', '', ...tables()[0], '', '## 2.2 Evidence', '', ...tables()[1], ''].join('\r\n')}`;
  const reshapes = {
    8: () => (columns = ['ID', 'Notes', 'Question', 'Answer']),
    16: () => (order = rows.toReversed()),
    24: () => (intro += '\r\n\r\nA second paragraph. '),
    32: () => (columns = ['Answer', 'ID', 'Question']),
  };
  const { box, call } = await serve({ 'report.md': report() });
  expect((await call('outline', { path: 'report.md' })).text).toContain('20 rows: ID | Question | Answer');
  for (const [i, row] of rows.entries()) {
    if (reshapes[i]) {
      reshapes[i]();
      box.write('report.md', report());
    }
    row.Answer = `${i} € “ok”`;
    const edit = {
      table: i < 20 ? 'Accuracy' : 'Evidence',
      row: { ID: row.ID },
      set: { Answer: row.Answer },
    };
    const result = await call('edit', { path: 'report.md', edits: [edit] });
    expect(result).toMatchObject(done);
    expect(result.text.includes('Changed by others')).toBe(i in reshapes);
    expect(box.text('report.md')).toBe(report());
  }
  box.write('report.md', report().replace('39 € “ok”', 'by hand'));
  const overwrite = { table: 'Evidence', row: { ID: 'ACC-140' }, set: { Answer: '1' } };
  expect(await call('edit', { path: 'report.md', edits: [overwrite] })).toMatchObject({
    isError: true,
    text: expect.stringContaining('by hand'),
  });
});

test('a refactoring over several files is one transaction, by the client’s name', async () => {
  const files = {
    'src/main.ts':
      "import { log } from './log';\n\nexport function main() {\n  log('start', pad(1));\n}\n\n/** Two digits. */\nexport function pad(n: number) {\n  return `0${n}`;\n}\n",
    'src/log.ts': 'export function log(...parts: string[]) {\n  console.log(...parts);\n}\n',
    'src/job.ts': "import { log } from './log';\r\n\r\nlog(\r\n  'job',\r\n);\r\n",
    'package.json': '{\n  "version": "1.0.0"\n}\n',
  };
  const { box, call } = await serve(files);
  expect((await call('outline')).text).toContain('main, pad');
  expect((await call('locate', { pattern: 'log(…)' })).text).toMatch(/src\/job\.ts[^]*src\/main\.ts/);
  const edits = [
    { glob: 'src/*.ts', pattern: 'log(…)', newText: 'trace(…)', all: true },
    { path: 'src/log.ts', oldText: 'function log', newText: 'function trace' },
    { path: 'src/job.ts', oldText: '{ log }', newText: '{ trace }' },
    { path: 'src/main.ts', oldText: '{ log }', newText: '{ pad, trace }' },
    {
      path: 'src/log.ts',
      symbol: 'log',
      at: 'after',
      from: { path: 'src/main.ts', symbol: 'pad' },
      move: true,
    },
    { path: 'package.json', symbol: 'version', value: '2.0.0' },
  ];
  const refused = await call('edit', {
    edits: [...edits, { path: 'src/job.ts', symbol: 'missing', delete: true }],
  });
  expect(refused).toMatchObject({ isError: true, text: expect.stringContaining('edits[6]') });
  expect(box.tree()).toEqual(files);
  expect(await call('edit', { edits })).toMatchObject(done);
  expect(box.tree()).toEqual({
    'src/main.ts':
      "import { pad, trace } from './log';\n\nexport function main() {\n  trace('start', pad(1));\n}\n",
    'src/log.ts':
      'export function trace(...parts: string[]) {\n  console.log(...parts);\n}\n\n/** Two digits. */\nexport function pad(n: number) {\n  return `0${n}`;\n}\n',
    'src/job.ts': "import { trace } from './log';\r\n\r\ntrace(\r\n  'job',\r\n);\r\n",
    'package.json': '{\n  "version": "2.0.0"\n}\n',
  });
  expect((await box.stet.history()).transactions).toMatchObject([{ author: 'host' }]);
  expect(await call('edit', { undo: true })).toMatchObject(done);
  expect(box.tree()).toEqual(files);
});

test('a killed daemon is restarted, and no edit is applied twice', async () => {
  const { box, call } = await serve({ 'log.txt': 'start\n' });
  const append = (n) => call('edit', { path: 'log.txt', at: 'end', newText: `${n}\n` });
  await append(0);
  for (let n = 1; n <= 3; n++) {
    const { pid } = await box.stet.status();
    const answer = append(n);
    // Before the edit, and then as soon as it is on the disk, which may be before it is answered.
    if (n > 1) await until(() => box.text('log.txt').endsWith(`${n}\n`));
    process.kill(pid, 'SIGKILL');
    expect(await answer).toMatchObject(done);
  }
  const edit = { path: 'log.txt', oldText: 'start', newText: 'start here' };
  await call('edit', edit);
  process.kill((await box.stet.status()).pid, 'SIGKILL');
  expect((await call('edit', edit)).text).toContain('already stands');
  expect(box.text('log.txt')).toBe('start here\n0\n1\n2\n3\n');
});

test('a client of the newer protocol is served, under its name', async () => {
  const { box, call, client } = await serve({}, { options: { versionNegotiation: { mode: 'auto' } } });
  expect(client.getNegotiatedProtocolVersion()! > '2026').toBe(true);
  expect(await call('edit', { path: 'a.txt', create: 'a\n' })).toMatchObject(done);
  expect((await box.stet.history()).transactions).toMatchObject([{ author: 'host' }]);
});

test('a read-only server refuses edits', async () => {
  const { box, call } = await serve({}, { flags: ['--read-only'] });
  expect(await call('edit', { path: 'a.txt', create: 'a\n' })).toMatchObject({
    isError: true,
    text: expect.stringContaining('read-only'),
  });
  expect(box.tree()).toEqual({});
});

test('it speaks the first protocol, and answers every call before it ends with its input', async () => {
  const box = sandbox();
  const clientInfo = { name: 'old', version: '1' };
  const input = [
    { id: 1, method: 'initialize', params: { protocolVersion: '2024-11-05', capabilities: {}, clientInfo } },
    { method: 'notifications/initialized' },
    { id: 2, method: 'tools/call', params: { name: 'edit', arguments: { path: 'a.txt', create: 'a' } } },
  ].map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const { status, stdout } = await box.run(['mcp'], { input: input.join('') });
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).result),
  ).toMatchObject([
    { protocolVersion: '2024-11-05' },
    { content: [{ text: expect.stringContaining('created') }] },
  ]);
  expect([status, box.tree()]).toEqual([0, { 'a.txt': 'a' }]);
});
