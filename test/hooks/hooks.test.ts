// `stet hook`, as a host runs it. test/hosts has the hosts themselves.
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

const code = 'function f() {\n\treturn 1;\n}\n';
const quote = { file_path: 'a.js', old_string: '    return  1;', new_string: '    return 2;' };

function hookIn(box) {
  return async (host, tool_name, tool_input, { flags = [] as string[], env = {}, ...event }: any = {}) => {
    const input = JSON.stringify({ cwd: box.root, session_id: 's', tool_name, tool_input, ...event });
    const { status, stdout, stderr } = await box.run(['hook', host, ...flags], { input, env });
    return status === 0 ? JSON.parse(stdout || '{}') : { status, stdout, stderr };
  };
}

test('a guard is passed by the same call sent again, in that session, and nothing is ever written', async () => {
  const box = sandbox({ 'a.js': code });
  const hook = hookIn(box);
  const broken = { ...quote, new_string: '    return (2;' };
  expect((await hook('claude', 'Edit', broken)).refusal).toContain('syntax error');
  expect((await hook('claude', 'Edit', broken, { session_id: 'other' })).refusal).toContain('syntax error');
  expect((await hook('claude', 'Edit', broken)).input).toMatchObject({ new_string: '\treturn (2;\n' });
  expect(box.tree()).toEqual({ 'a.js': code });
});

test('Gemini CLI gets every field back, no verdict, and the notes after the edit', async () => {
  const hook = hookIn(sandbox({ 'a.js': code }));
  const input = { ...quote, instruction: 'why', wait_for_previous: true };
  const exact = { ...input, old_string: '\treturn 1;\n', new_string: '\treturn 2;\n' };
  expect(await hook('gemini', 'replace', input)).toEqual({
    hookSpecificOutput: { hookEventName: 'BeforeTool', tool_input: exact },
  });
  const after = () => hook('gemini', 'replace', exact, { hook_event_name: 'AfterTool' });
  expect((await after()).hookSpecificOutput.additionalContext).toContain('Matched');
  expect(await after()).toEqual({});
});

test('a misquote in a UTF-16 file is repaired for the host that can keep it', async () => {
  const hook = hookIn(sandbox({ 'a.js': Buffer.from(`\ufeff${code}`, 'utf16le') }));
  expect((await hook('claude', 'Edit', quote)).input).toMatchObject({ old_string: '\treturn 1;\n' });
  expect((await hook('gemini', 'replace', quote)).reason).toContain('is not UTF-8');
});

test('what is not for stet to judge goes on unchanged', async () => {
  const box = sandbox({ 'a.js': code, 'secret.js': code });
  const hook = hookIn(box);
  const answers = await Promise.all([
    hook('claude', 'Write', quote),
    hook('claude', 'Edit', { ...quote, old_string: 'return 1', new_string: 'return 2' }),
    hook('claude', 'Edit', { ...quote, old_string: '' }),
    hook('claude', 'Edit', { ...quote, file_path: '../outside.js' }),
    hook('claude', 'Edit', { ...quote, file_path: 'secret.js' }, { flags: ['--deny=secret.*'] }),
    hook('claude', 'Edit', quote, { env: { HOME: box.root, USERPROFILE: box.root } }),
    hook('codex', 'apply_patch', { command: '*** Begin Patch\n*** Add File: a.js\n+f();\n*** End Patch' }),
  ]);
  expect(answers).toEqual(answers.map(() => ({})));
});

test('a failure exits with 1, which no host takes for a refusal', async () => {
  const box = sandbox({ 'a.js': code });
  for (const [args, input, problem] of [
    [['hook', 'codex'], '{"tool_name": "apply', 'cut off'],
    [['hook', 'other'], '{}', 'no hook for'],
    [['hook', 'codex', '--nonsense'], '{}', 'no flag'],
  ] as const)
    expect(await box.run([...args], { input })).toEqual({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining(problem),
    });
});

test.skipIf(process.platform === 'win32')('a daemon that does not answer holds no edit up', async () => {
  const box = sandbox({ 'a.js': code });
  const { pid } = await box.stet.status();
  process.kill(pid, 'SIGSTOP');
  try {
    expect(await hookIn(box)('claude', 'Edit', quote, { env: { STET_HOOK_MS: '100' } })).toEqual({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('goes on unchecked'),
    });
  } finally {
    process.kill(pid, 'SIGCONT');
  }
});
