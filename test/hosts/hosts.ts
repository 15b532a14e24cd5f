// How to run each real host with no network, and how its tools are spelt.
import { spawn, spawnSync, execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { outputOf, sandbox } from '../support/sandbox.ts';

const packages = resolve(process.env.STET_HOSTS ?? 'test/hosts/programs', 'node_modules');
/** Pi needs Node 22. */
const node = process.env.STET_HOSTS_NODE ?? process.execPath;
const PORT = 8080;
const url = `http://127.0.0.1:${PORT}`;
const ISOLATED = ['--map-root-user', '--net', '--pid', '--fork', '--kill-child', '--mount-proc'];
const platform = `linux-${process.arch}`;
const triple = `${process.arch === 'x64' ? 'x86_64' : 'aarch64'}-unknown-linux-musl`;

const opencode = {
  setup: 'opencode',
  env: {
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    npm_config_offline: 'true',
  },
  files: (mayWrite) => ({
    '.config/opencode/opencode.json': {
      model: 'script/m',
      permission: { edit: mayWrite ? 'allow' : 'ask' },
      provider: {
        script: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${url}/v1`, apiKey: 'made-up' },
          models: { m: {} },
        },
      },
    },
  }),
  prefix: 'stet_',
};

/** With `mayWrite` off, the host's own rules forbid its edits, or ask a person who is not there. */
export const hosts: Record<string, any> = {
  'Claude Code': {
    setup: 'claude',
    required: true,
    program: `@anthropic-ai/claude-code-${platform}/claude`,
    args: (mayWrite) => [
      '-p',
      'go',
      '--permission-mode',
      mayWrite ? 'acceptEdits' : 'default',
      '--allowedTools',
      'mcp__stet',
    ],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'made-up',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_TELEMETRY: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_ERROR_REPORTING: '1',
    },
    prefix: 'mcp__stet__',
    read: (file_path) => ({ name: 'Read', input: { file_path } }),
    edit: (file_path, old_string, new_string) => ({
      name: 'Edit',
      input: { file_path, old_string, new_string },
    }),
  },
  Codex: {
    setup: 'codex',
    required: true,
    program: `@openai/codex-${platform}/vendor/${triple}/bin/codex`,
    // These stand for the two approvals that `stet setup codex` leaves to a person.
    args: (mayWrite) => [
      ...['exec', '-s', mayWrite ? 'workspace-write' : 'read-only', '--dangerously-bypass-hook-trust'],
      ...[
        '-c',
        'mcp_servers.stet.default_tools_approval_mode="approve"',
        '-c',
        'mcp_servers.stet.required=true',
        'go',
      ],
    ],
    env: { SCRIPT_KEY: 'made-up' },
    files: () => ({
      '.codex/config.toml': `model_provider = "script"\ncheck_for_update_on_startup = false\nanalytics.enabled = false\nfeedback.enabled = false\n\n[model_providers.script]\nname = "script"\nbase_url = "${url}/v1"\nenv_key = "SCRIPT_KEY"\nwire_api = "responses"\n`,
    }),
    prefix: 'mcp__stet__',
    edit(path, old, fresh) {
      const patch = `*** Begin Patch\n*** Update File: ${path}\n@@\n${old.replace(/^/gm, '-')}\n${fresh.replace(/^/gm, '+')}\n*** End Patch\n`;
      // Its default model reaches the built-in tools through JavaScript.
      return { name: 'exec', input: `text(await tools.apply_patch(${JSON.stringify(patch)}));` };
    },
  },
  'Gemini CLI': {
    setup: 'gemini',
    required: true,
    program: '@google/gemini-cli/bundle/gemini.js',
    args: (mayWrite) => [
      '-p',
      'go',
      '-m',
      'gemini-2.5-pro',
      '--approval-mode',
      mayWrite ? 'auto_edit' : 'default',
    ],
    env: {
      GEMINI_API_KEY: 'made-up',
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_CLI_NO_RELAUNCH: 'true',
    },
    files: () => ({
      '.gemini/settings.json': {
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false },
        mcpServers: { stet: { trust: true } },
      },
    }),
    prefix: 'mcp_stet_',
    ownFields: { wait_for_previous: true },
    edit: (file_path, old_string, new_string) => ({
      name: 'replace',
      input: { file_path, instruction: 'Change it.', old_string, new_string },
    }),
  },
  'OpenCode 1': {
    ...opencode,
    program: `opencode-${platform}/bin/opencode`,
    args: () => ['run', '--title', 't', 'go'],
    writesByStet: true,
    edit: (filePath, oldString, newString) => ({ name: 'edit', input: { filePath, oldString, newString } }),
  },
  'OpenCode 2': {
    ...opencode,
    awaited: 'stet_edit',
    program: `@opencode/cli-${platform}/bin/opencode`,
    args: () => ['run', '--standalone', '-m', 'script/m', '--title', 't', 'go'],
    edit: (path, oldString, newString) => ({ name: 'edit', input: { path, oldString, newString } }),
  },
  Pi: {
    setup: 'pi',
    program: '@earendil-works/pi-coding-agent/dist/bundle/cli.js',
    args: () => ['-p', 'go', '--provider', 'script', '--model', 'm'],
    env: { PI_OFFLINE: '1', PI_TELEMETRY: '0', PI_SKIP_VERSION_CHECK: '1' },
    files: (mayWrite) => ({
      '.pi/agent/models.json': {
        providers: {
          script: {
            baseUrl: `${url}/v1`,
            api: 'openai-completions',
            apiKey: 'made-up',
            models: [{ id: 'm' }],
          },
        },
      },
      '.pi/agent/extensions/guard.ts': `export default (pi) => pi.on('tool_call', ({ toolName }) => ({ block: ${!mayWrite} && toolName === 'edit' }));`,
    }),
    prefix: 'mcp__stet__',
    writesByStet: true,
    edit: (path, oldText, newText) => ({ name: 'edit', input: { path, edits: [{ oldText, newText }] } }),
  },
};

function whyNot(host): string | undefined {
  if (!existsSync(join(packages, host.program)))
    return `${host.program} is not in ${packages}: see docs/hosts.md.`;
  if (spawnSync('unshare', [...ISOLATED, 'ip', 'link']).status !== 0)
    return 'Hosts run only under `unshare`, with `ip`.';
  const major = parseInt(execFileSync(node, ['--version'], { encoding: 'utf8' }).slice(1));
  return host.setup === 'pi' && major < 22 ? 'Pi needs Node 22: set STET_HOSTS_NODE.' : undefined;
}

/** A git repository, and an empty home in which `stet setup` has run. */
export async function hostSandbox(
  context,
  name: string,
  files,
  { mayWrite = true, programs = [] as string[] } = {},
) {
  const host = hosts[name];
  const missing = whyNot(host);
  if (missing && host.required && process.env.STET_REQUIRE_TOOLS === '1') throw new Error(missing);
  if (missing) context.skip(missing);
  const box = sandbox(files);
  const [HOME, TMPDIR] = [join(box.base, 'user'), join(box.base, 'tmp')];
  for (const folder of [HOME, TMPDIR]) mkdirSync(folder);
  for (const [path, content] of Object.entries(host.files?.(mayWrite) ?? {})) {
    mkdirSync(dirname(join(HOME, path)), { recursive: true });
    writeFileSync(
      join(HOME, path),
      typeof content === 'string' ? content : JSON.stringify(content, undefined, 2),
    );
  }
  const PATH = [dirname(node), '/usr/sbin', '/usr/bin', '/sbin', '/bin', ...programs.map(dirname)].join(
    delimiter,
  );
  // A loaded machine must not run a hook out of time.
  const env = { HOME, TMPDIR, PATH, PWD: box.root, STET_HOME: box.home, STET_HOOK_MS: '14000', ...host.env };
  const run = (program, args, input = '') => {
    const child = spawn(program, args, { cwd: box.root, env });
    onTestFinished(() => void child.kill('SIGKILL'));
    child.stdin.on('error', () => {}).end(input);
    return outputOf(child);
  };
  const author = '-c user.name=test -c user.email=test@example.com';
  await run('sh', ['-c', `git init -q && git add . && git ${author} commit -qm first`]);
  expect(await run(process.execPath, [resolve('dist/stet.cjs'), 'setup', host.setup])).toMatchObject({
    status: 0,
  });

  const program = join(packages, host.program);
  const command = [...(program.endsWith('.js') ? [node] : []), program, ...host.args(mayWrite)];
  async function converse(calls) {
    const script = JSON.stringify({ command, env, cwd: box.root, port: PORT, calls, awaited: host.awaited });
    const { stdout, stderr } = await run(
      'unshare',
      [...ISOLATED, process.execPath, resolve('test/hosts/converse.mjs')],
      script,
    );
    expect(stderr).toBe('');
    return JSON.parse(stdout);
  }
  return { box, host, converse };
}
