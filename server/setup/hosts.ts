// What `stet setup` puts into each host, as data. No row approves a tool or trusts a hook: a person does that.
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packageFile } from '../install/package.ts';
import { hookCommand, hookCommandsAround, type Launch } from './launch.ts';

/** An object in a settings file. Keys that a person adds to it stay. */
export interface Entry {
  readonly file: string;
  readonly key: readonly string[];
  readonly value: Readonly<Record<string, unknown>>;
  /** The lists in it that also keep what a person adds. */
  readonly sets?: readonly string[];
}

export interface Installation {
  /** The host's own folder. */
  readonly folder: string;
  readonly server: Entry;
  /** Each is a group of one hook, and an item of the list at its key. */
  readonly hooks: readonly Entry[];
  /** The plugin's texts, by path. */
  readonly files: Readonly<Record<string, string>>;
  /** What is left for the person to do. */
  readonly approvals: readonly string[];
}

export interface Host {
  readonly title: string;
  installation(launch: Launch): Installation;
}

/** Every script that setup writes starts so, and setup overwrites no other. */
export const MARK = '// Written by `stet setup`, which replaces it.';
const HOOK_SECONDS = 15;

function folderOf(variable: string, ...usual: string[]): string {
  return process.env[variable] || join(homedir(), ...usual);
}

function json(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2)}\n`;
}

function script(...lines: string[]): string {
  return `${[MARK, ...lines].join('\n')}\n`;
}

function pluginUrl(name: string): string {
  return JSON.stringify(pathToFileURL(packageFile(`client-examples/hosts/${name}.js`)).href);
}

function serverOf({ node, stet, flags, serverFlags = [] }: Launch): { command: string; args: string[] } {
  return { command: node, args: [stet, 'mcp', ...serverFlags, ...flags] };
}

function hookOf({ node, stet, flags }: Launch, host: string): string[] {
  return [node, stet, 'hook', host, ...flags];
}

function claude(launch: Launch): Installation {
  const folder = folderOf('CLAUDE_CONFIG_DIR', '.claude');
  // Claude Code loads a plugin in its skills folder with no marketplace.
  const plugin = join(folder, 'skills', 'stet');
  const mod = readFileSync(packageFile('client-examples/hosts/claude.js'), 'utf8');
  const description = 'Repairs a misquoted Edit, and stops one that breaks the syntax';
  return {
    folder,
    server: {
      file: join(folderOf('CLAUDE_CONFIG_DIR'), '.claude.json'),
      key: ['mcpServers', 'stet'],
      value: serverOf(launch),
    },
    hooks: [],
    files: {
      [join(plugin, '.claude-plugin', 'plugin.json')]: json({ name: 'stet', description }),
      [join(plugin, 'hooks', 'hooks.json')]: json({ modules: ['./register.js'] }),
      // A mod can import nothing from outside its plugin.
      [join(plugin, 'hooks', 'register.js')]: script(mod.trimEnd()),
      [join(plugin, 'hooks', 'command.js')]: script(
        `export const command = ${JSON.stringify(hookOf(launch, 'claude'))};`,
      ),
    },
    approvals: [
      "Claude Code asks before each of stet's tools. To stop that, allow mcp__stet in /permissions.",
    ],
  };
}

function codex(launch: Launch): Installation {
  const folder = folderOf('CODEX_HOME', '.codex');
  const hook = { type: 'command', command: hookCommand(launch, 'codex'), timeout: HOOK_SECONDS };
  return {
    folder,
    server: {
      file: join(folder, 'config.toml'),
      key: ['mcp_servers', 'stet'],
      value: {
        ...serverOf(launch),
        // Codex clears a server's environment, which would give it a daemon and a history of its own.
        env_vars: ['STET_HOME', 'XDG_STATE_HOME', 'XDG_RUNTIME_DIR', 'XDG_CONFIG_HOME'],
        omit_tools_from: ['deferred', 'code_mode'],
      },
      sets: ['env_vars', 'omit_tools_from'],
    },
    hooks: [
      {
        file: join(folder, 'hooks.json'),
        key: ['hooks', 'PreToolUse'],
        value: { matcher: '^apply_patch$', hooks: [hook] },
      },
    ],
    files: {},
    approvals: [
      'Trust the hook in /hooks. Until then, Codex skips it.',
      'Codex asks before each stet edit, and `codex exec` rejects them. To approve them all, add default_tools_approval_mode = "approve" under [mcp_servers.stet].',
    ],
  };
}

function gemini(launch: Launch): Installation {
  const folder = join(folderOf('GEMINI_CLI_HOME'), '.gemini');
  const file = join(folder, 'settings.json');
  const { before, after } = hookCommandsAround(launch, 'gemini', join(folder, 'tmp', 'stet-notes'));
  return {
    folder,
    server: { file, key: ['mcpServers', 'stet'], value: serverOf(launch) },
    hooks: Object.entries({ BeforeTool: before, AfterTool: after }).map(([event, command]) => ({
      file,
      key: ['hooks', event],
      value: {
        matcher: '^replace$',
        hooks: [{ name: 'stet', type: 'command', command, timeout: HOOK_SECONDS * 1000 }],
      },
    })),
    files: {},
    approvals: [
      'Gemini CLI starts stet only in a folder that you have trusted.',
      'It asks before each of stet\'s tools. To stop that, add "trust": true to mcpServers.stet.',
    ],
  };
}

function opencode(launch: Launch): Installation {
  const folder = join(folderOf('XDG_CONFIG_HOME', '.config'), 'opencode');
  const commented = join(folder, 'opencode.jsonc');
  const { command, args } = serverOf(launch);
  const settings = { hook: hookOf(launch, 'opencode'), options: launch.options };
  return {
    folder,
    server: {
      file: existsSync(commented) ? commented : join(folder, 'opencode.json'),
      key: ['mcp', 'stet'],
      // Version 2 would otherwise show the tools only inside its code tool.
      value: { type: 'local', command: [command, ...args], codemode: false },
    },
    hooks: [],
    files: {
      [join(folder, 'plugins', 'stet.js')]: script(
        `import { plugin } from ${pluginUrl('opencode')};`,
        `export default plugin(${JSON.stringify(settings)});`,
      ),
    },
    approvals: [
      'OpenCode\'s "edit" permission covers the built-in tool, and not stet_edit. To be asked for that too, give "stet_edit" a permission of "ask".',
    ],
  };
}

function pi(launch: Launch): Installation {
  const folder = folderOf('PI_CODING_AGENT_DIR', '.pi', 'agent');
  return {
    folder,
    server: {
      file: join(folder, 'mcp.json'),
      key: ['mcpServers', 'stet'],
      value: { ...serverOf(launch), exposure: 'direct' },
    },
    hooks: [],
    files: {
      [join(folder, 'extensions', 'stet.ts')]: script(
        "import * as host from '@earendil-works/pi-coding-agent';",
        `import { extension } from ${pluginUrl('pi')};`,
        `export default extension(host, ${JSON.stringify(launch.options)});`,
      ),
    },
    approvals: ['Pi asks before no tool. An extension that guards "edit" does not see mcp__stet__edit.'],
  };
}

/** By the name of the host's command. */
export const hosts: Readonly<Record<string, Host>> = {
  claude: { title: 'Claude Code', installation: claude },
  codex: { title: 'Codex', installation: codex },
  gemini: { title: 'Gemini CLI', installation: gemini },
  opencode: { title: 'OpenCode', installation: opencode },
  pi: { title: 'Pi', installation: pi },
};
