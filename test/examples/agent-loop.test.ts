// The reference agent, against a scripted endpoint.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { serverRow } from '../servers/installed.ts';
import { projects, writeSettings } from '../servers/projects.ts';
import { sandbox } from '../support/sandbox.ts';

const before = 'export const a = 1;\nexport const b = 2;\n';
const set = (oldText, newText) => ({ edit: { path: 'a.ts', edits: [{ oldText, newText }] } });

/** A reply is a text, or calls by tool name, or a function of the sandbox that gives one. */
async function runAgent(script: any[], flags: string[] = [], input = '', box = sandbox({ 'a.ts': before })) {
  const requests: any[] = [];
  const server = createServer(async (request, response) => {
    const step = script[requests.push(await json(request)) - 1];
    const reply = typeof step === 'function' ? step(box) : step;
    const { finish_reason = 'stop', ...calls } = typeof reply === 'string' ? {} : reply;
    const tool_calls = Object.entries(calls).map(([name, input]) => ({
      id: `${name}${requests.length}`,
      type: 'function',
      function: { name, arguments: typeof input === 'string' ? input : JSON.stringify(input) },
    }));
    const message = {
      role: 'assistant',
      ...(typeof reply === 'string' ? { content: reply } : { tool_calls }),
    };
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ choices: [{ message, finish_reason }], usage: { total_tokens: 100 } }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as any).port}/v1`;
  const args = [
    resolve('client-examples/agent/agent.js'),
    '--base-url',
    url,
    '--model',
    'script',
    ...flags,
    'Do it',
  ];
  const env = { ...box.env, OPENAI_API_KEY: 'test' };
  const { status, stdout } = await new Promise<any>((done) => {
    const child = execFile(process.execPath, args, { cwd: box.root, env }, (error, stdout) =>
      done({ status: error?.code ?? 0, stdout }),
    );
    child.stdin!.end(input);
  });
  return { status, stdout, requests, text: box.text('a.ts') };
}

test('it observes, acts, recovers from a cut-off call and stops when done', async () => {
  const meddle = (box) => {
    box.write('a.ts', before.replace('2', '20'));
    return { edit: '{"path": "a.ts", "oldText": "a = 1", "newText": "a' };
  };
  const { status, requests, text } = await runAgent([
    { read: { path: 'a.ts' } },
    meddle,
    set('a = 1', 'a = 10'),
    'Done',
  ]);
  expect(requests[0].tools.map((tool) => tool.function.name)).toEqual(['outline', 'read', 'locate', 'edit']);
  expect(requests[0].messages[1].content).toContain('a.ts (2): a, b');
  expect(requests[2].messages.slice(-2)).toMatchObject([
    { tool_call_id: 'edit2', content: expect.stringContaining('cut off') },
    { role: 'user', content: expect.stringContaining('+export const b = 20;') },
  ]);
  expect({ status, text }).toEqual({ status: 0, text: 'export const a = 10;\nexport const b = 20;\n' });
});

const two = [set('a = 1', 'a = 3'), set('b = 2', 'b = 4')];

test.each([
  ['step budget', two, ['--steps', '2']],
  ['token budget', two, ['--tokens', '150']],
  ['same refusal twice', [...two, set('const', 'let'), set('const', 'let')], []],
  ['cut off', [...two, { ...set('a = 3', 'a'), finish_reason: 'length' }], []],
])('it stops (%s), and undoes the run', async (why, script, flags) => {
  const { status, stdout, requests, text } = await runAgent(script, [...flags, '--undo', 'unfinished']);
  expect(stdout).toContain(why);
  expect(stdout.match(/^Undid/gm)).toHaveLength(2);
  expect({ status, text, steps: requests.length }).toEqual({ status: 1, text: before, steps: script.length });
});

test('it asks before each edit, showing the dry run', async () => {
  const { stdout, requests, text } = await runAgent(
    [...two, 'Done'],
    ['--ask', '--undo', 'ask'],
    'n\ny\nn\n',
  );
  expect(stdout).toContain('-export const a = 1;\n+export const a = 3;');
  expect(requests[1].messages.at(-1).content).toContain('declined');
  expect(text).toBe(before.replace('2', '4'));
});

test('it is not done while errors that it added remain', async (context) => {
  const { files, library, breaks, mistake } = projects.python;
  const box = sandbox({ ...files, 'a.ts': before, 'old.py': mistake });
  writeSettings(box, [serverRow('ty', context)]);
  await box.run(['trust']);
  await box.stet.diagnostics({ path: library, waitMs: 50_000 });
  const mend = { edit: { path: 'main.py', oldText: 'total(1)', newText: 'total(1, 0)' } };
  const script = [{ edit: { path: library, ...breaks } }, 'Done', mend, 'Done'];
  const { status, requests } = await runAgent(script, [], '', box);
  expect(requests[2].messages.at(-1)).toEqual({
    role: 'user',
    content: expect.stringMatching(/errors.*\nmain\.py:4: .*$/),
  });
  expect([status, requests.length]).toEqual([0, 4]);
});
