// `stet setup` and `stet doctor`, in a home folder of their own.
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, lstatSync, mkdirSync, symlinkSync } from 'node:fs';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { hookCommand } from '../../server/setup/launch.ts';
import { sandbox } from '../support/sandbox.ts';
import { need } from '../support/shell.ts';

const theirHook = '{ "matcher": "x", "hooks": [{ "type": "command", "command": "theirs" }] }';
const settings = {
  claude: {
    '.claude.json': '{\n  "projects": { "/p": { "mcpServers": { "stet": { "command": "theirs" } } } }\n}',
  },
  codex: {
    '.codex/config.toml': '# Mine.\r\nmodel = "m" # why\r\n\r\n[mcp_servers.other]\r\ncommand = "other"\r\n',
    '.codex/hooks.json': `{\n\t"hooks": {\n\t\t"PreToolUse": [\n\t\t\t${theirHook}\n\t\t]\n\t}\n}\n`,
  },
  gemini: {
    '.gemini/settings.json': `\ufeff{\n  // Mine.\n  "mcpServers": {\n    // "old": {}\n  },\n  "hooks": {\n    "AfterTool": [${theirHook}],\n    "BeforeTool": [${theirHook}]\n  }\n}\n`,
  },
  opencode: {
    '.config/opencode/opencode.jsonc':
      '{\n  /* Mine. */\n  "mcp": {\n    "other": { "enabled": false },\n  },\n}\n',
  },
  pi: {},
};

function home(files = {}) {
  const box = sandbox(files);
  const unset = [
    'CLAUDE_CONFIG_DIR',
    'CODEX_HOME',
    'GEMINI_CLI_HOME',
    'XDG_CONFIG_HOME',
    'PI_CODING_AGENT_DIR',
    'PATH',
  ];
  const env = {
    HOME: box.root,
    USERPROFILE: box.root,
    ...Object.fromEntries(unset.map((name) => [name, ''])),
  };
  return Object.assign(box, { command: (...args) => box.run(args, { env }) });
}

test.each(Object.entries(settings))(
  '%s: a dry run, setup, a repeat, and removal to the byte',
  async (host, files) => {
    const box = home(files);
    expect((await box.command('setup', host, '--dry-run')).stdout).toMatch(/^\+.*stet\.cjs/m);
    expect(box.tree()).toEqual(files);

    expect(await box.command('setup', host)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('sandbox'),
    });
    const after = box.tree();
    const written = Object.values(after).join('');
    for (const comment of Object.values<string>(files)
      .join('')
      .match(/(#|\/\/|\/\*) .*/g) ?? [])
      expect(written).toContain(comment);
    expect(written).not.toMatch(/"trust"|approval_mode|"allow":\s*\[\s*"mcp/);
    expect((await box.command('setup', host)).stdout).toContain('already');
    expect(box.tree()).toEqual(after);

    expect(await box.command('setup', host, '--remove')).toMatchObject({ status: 0 });
    expect(box.tree()).toEqual(files);
  },
);

test('a repeat keeps what a person added and the limits given before, and doctor sees an install that moved', async () => {
  const box = home();
  const doctor = async () => JSON.parse((await box.command('doctor', '--json')).stdout).checks;
  const codex = (state, text) => ({ name: 'Codex', state, text: expect.stringContaining(text) });
  await box.command('setup', 'codex', '--deny', '*.env');
  expect(await doctor()).toEqual(
    expect.arrayContaining([codex('ok', 'Set up'), expect.objectContaining({ name: 'Daemon', state: 'ok' })]),
  );
  box.write(
    '.codex/config.toml',
    `${box.text('.codex/config.toml')}default_tools_approval_mode = "approve"\n`,
  );
  const before = box.tree();
  for (const [path, text] of Object.entries(before))
    box.write(path, text.replace('stet.cjs', 'gone/stet.cjs'));
  expect(await doctor()).toContainEqual(codex('broken', 'stet setup codex'));
  expect((await box.command('doctor')).status).toBe(1);
  await box.command('setup', 'codex');
  expect(box.tree()).toEqual(before);
  expect((parseToml(box.text('.codex/config.toml')) as any).mcp_servers.stet.args).toContain('--deny=*.env');
});

test.skipIf(process.platform === 'win32')('settings that are a link are edited where they lie', async () => {
  const box = home({ '../dotfiles/gemini.json': '{}\n' });
  mkdirSync(box.path('.gemini'));
  symlinkSync(box.path('../dotfiles/gemini.json'), box.path('.gemini/settings.json'));
  await box.command('setup', 'gemini');
  expect(parseJsonc(box.text('../dotfiles/gemini.json')).mcpServers.stet.args).toContain('mcp');
  await box.command('setup', 'gemini', '--remove');
  expect(lstatSync(box.path('.gemini/settings.json')).isSymbolicLink()).toBe(true);
  expect(parseJsonc(box.text('../dotfiles/gemini.json'))).toEqual({});
});

test.each([
  ['gemini', { '.gemini/settings.json': '{ "hooks": ' }, 'settings.json'],
  ['gemini', { '.gemini/settings.json': '{ "hooks": { "BeforeTool": 1 } }' }, 'not a list'],
  ['pi', { '.pi/agent/extensions/stet.ts': '// Mine.\n' }, 'not written by'],
  ['other', {}, 'There are claude'],
])('%s with %j is refused, and nothing changes', async (host, files, problem) => {
  const box = home(files);
  expect((await box.command('setup', host)).stderr).toContain(problem);
  expect(box.tree()).toEqual(files);
});

test.for([
  ['bash', 'linux', 'codex', "it's $HOME `x`"],
  ['pwsh', 'win32', 'gemini', "it's ‘a’ $HOME `x`"],
  ['pwsh', 'win32', 'codex', "it's a & b"],
] as const)(
  '%s runs the %s hook line for %s with its words unchanged',
  ([shell, platform, host, word], context) => {
    need(context, shell);
    const script = `${host === 'gemini' ? word : 'a b'}/stet.cjs`;
    const box = sandbox({ [script]: 'console.log(JSON.stringify(process.argv.slice(2)))' });
    const launch = { node: process.execPath, stet: box.path(script), options: {}, flags: [`--deny=${word}`] };
    const args = [...(shell === 'pwsh' ? ['-NoProfile'] : []), '-c', hookCommand(launch, host, platform)];
    const env = { ...box.env, POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' };
    expect(JSON.parse(execFileSync(shell, args, { encoding: 'utf8', env }))).toEqual([
      'hook',
      host,
      `--deny=${word}`,
    ]);
  },
);

test.skipIf(process.platform === 'win32')(
  'doctor names the language servers that it finds, and how to let them run',
  async () => {
    const box = home({ 'node_modules/.bin/typescript-language-server': '' });
    chmodSync(box.path('node_modules/.bin/typescript-language-server'), 0o755);
    expect((await box.command('doctor')).stdout).toMatch(
      /^off +Type checks: Found typescript-language-server.*stet trust$/m,
    );
    await box.command('trust');
    box.write('../home/config/settings.json', '\ufeff{"version": 1}');
    expect((await box.command('doctor')).stdout).toMatch(/^ok +Type checks: Trusted/m);
    box.write('../home/config/settings.json', '{');
    expect((await box.command('doctor')).stdout).toMatch(/^broken +Type checks: .*settings\.json/m);
  },
);

test('a server that was added by hand keeps its root and its variables', async () => {
  const server = 'command = "stet"\nargs = ["mcp", "--deny", "a", "--root", "/x"]\nenv_vars = ["MINE"]\n';
  const box = home({ '.codex/config.toml': `[mcp_servers.stet]\n${server}` });
  const entry = () => (parseToml(box.text('.codex/config.toml')) as any).mcp_servers.stet;
  await box.command('setup', 'codex');
  expect(entry().args.slice(1)).toEqual(['mcp', '--root', '/x', '--deny=a']);
  expect(entry().env_vars).toEqual(expect.arrayContaining(['MINE', 'STET_HOME']));
  await box.command('setup', 'codex', '--read-only');
  expect(entry().args.slice(1)).toEqual(['mcp', '--root', '/x', '--read-only']);
  expect((await box.command('setup', 'codex')).stdout).toContain('already');
});

test('a hook that a person puts beside stet’s stays, and stet’s is neither doubled nor left behind', async () => {
  const box = home();
  await box.command('setup', 'codex');
  const file = JSON.parse(box.text('.codex/hooks.json'));
  const theirs = { type: 'command', command: 'theirs' };
  file.hooks.PreToolUse[0].hooks.unshift(theirs);
  box.write('.codex/hooks.json', JSON.stringify(file));
  expect((await box.command('setup', 'codex')).stdout).toContain('already');
  await box.command('setup', 'codex', '--remove');
  expect(JSON.parse(box.text('.codex/hooks.json')).hooks.PreToolUse).toMatchObject([{ hooks: [theirs] }]);
});

test.skipIf(process.platform === 'win32')('Gemini CLI’s second hook starts Node only for notes', async () => {
  const box = home({ 'project/.git/HEAD': '', 'project/a.js': 'if (a) {\n\tb(1);\n}\n' });
  await box.command('setup', 'gemini');
  onTestFinished(async () => void (await box.client({ root: box.path('project') }).stopDaemon()));
  const { hooks } = JSON.parse(box.text('.gemini/settings.json'));
  const run = (event, old_string, env = {}) => {
    const tool_input = { file_path: 'a.js', old_string, new_string: 'b(2);' };
    const sent = { hook_event_name: event, cwd: box.path('project'), tool_name: 'replace', tool_input };
    const options = { input: JSON.stringify(sent), env: { ...box.env, ...env }, encoding: 'utf8' } as const;
    const { status, stdout } = spawnSync('sh', ['-c', hooks[event][0].hooks[0].command], options);
    return status === 0 ? stdout : 'failed';
  };
  const withoutNode = { NODE_OPTIONS: '--no-such-option' };
  expect([run('BeforeTool', 'b(1);'), run('AfterTool', 'b(1);', withoutNode)]).toEqual(['', '']);
  expect(run('BeforeTool', 'b( 1 );')).toContain('tool_input');
  expect(run('AfterTool', 'b(1);', withoutNode)).toBe('failed');
  expect(run('AfterTool', 'b(1);')).toContain('Matched');
  expect(run('AfterTool', 'b(1);', withoutNode)).toBe('');
});
