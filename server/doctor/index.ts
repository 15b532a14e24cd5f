// `stet doctor`: what works here, what does not, and how to mend it. It changes no setting.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import type { ConnectOptions } from '../client/connection/options.ts';
import { Stet } from '../client/stet.ts';
import { stateFolder } from '../install/folders.ts';
import { packageFile, packageVersion } from '../install/package.ts';
import { findProgram } from '../install/programs.ts';
import { findRoot, hostRoot } from '../install/roots.ts';
import { canWrite } from '../install/sandbox.ts';
import type { StatusResult } from '../protocol/results.ts';
import { hosts } from '../setup/hosts.ts';
import { installationFor } from '../setup/index.ts';
import { Settings } from '../setup/settings.ts';
import type { Check } from './check.ts';
import { serverChecks } from './servers.ts';

/** The oldest versions that the plugins run on. */
const editors = [
  { name: 'Neovim', program: 'nvim', oldest: [0, 11] },
  { name: 'Emacs', program: 'emacs', oldest: [29, 0] },
] as const;

export async function doctor(options: ConnectOptions): Promise<Check[]> {
  const root = findRoot('.', options.root);
  const { check, status } = await daemonCheck(options);
  const checks = [
    commandCheck(),
    rootCheck(root, options),
    stateCheck(root),
    check,
    ...(await serverChecks(root, status)),
  ];
  for (const host of Object.keys(hosts)) checks.push(await hostCheck(host));
  return [...checks, ...editors.map((editor) => editorCheck(editor, status))];
}

function commandCheck(): Check {
  const versions = `${packageVersion()}, on Node ${process.versions.node}`;
  return findProgram('stet')
    ? { name: 'stet', state: 'ok', text: versions }
    : {
        name: 'stet',
        state: 'off',
        text: `${versions}. It is not on the PATH, where editors look. Run \`npm install -g .\` in ${packageFile('')}`,
      };
}

function rootCheck(root: string, options: ConnectOptions): Check {
  return options.root !== undefined || hostRoot('.')
    ? { name: 'Workspace', state: 'ok', text: root }
    : {
        name: 'Workspace',
        state: 'off',
        text: `${root} is no root for an agent host. Start it in a project.`,
      };
}

function stateCheck(root: string): Check {
  const folder = stateFolder(root);
  return canWrite(folder)
    ? { name: 'State', state: 'ok', text: folder }
    : {
        name: 'State',
        state: 'broken',
        text: `${folder} cannot be written. Allow it, or set STET_HOME to a folder that can.`,
      };
}

async function daemonCheck(options: ConnectOptions): Promise<{ check: Check; status?: StatusResult }> {
  const name = 'Daemon';
  let warning = '';
  const stet = new Stet({ ...options, name: 'doctor', onWarning: (text) => (warning = text) });
  try {
    const status = await stet.status();
    if (status.pid === process.pid)
      return {
        status,
        check: { name, state: warning ? 'broken' : 'off', text: warning || 'Not asked for.' },
      };
    const text = [`Process ${status.pid}, serving ${status.clientNames.join(', ')}.`, ...status.notes].join(
      ' ',
    );
    return { status, check: { name, state: status.notes.length > 0 ? 'broken' : 'ok', text } };
  } catch (error) {
    return { check: { name, state: 'broken', text: (error as Error).message } };
  } finally {
    await stet.close();
  }
}

async function hostCheck(host: string): Promise<Check> {
  const { title: name } = hosts[host]!;
  const mend = `Run: stet setup ${host}`;
  let settings: Settings | undefined;
  try {
    const installation = await installationFor(host);
    if (!findProgram(host) && !existsSync(installation.folder))
      return { name, state: 'off', text: 'Not installed.' };
    settings = await Settings.open(installation);
    if (!settings.server) return { name, state: 'off', text: `Not set up. ${mend}` };
    const outdated = [...new Set(settings.additions().map(({ path }) => path))];
    return outdated.length === 0
      ? { name, state: 'ok', text: findProgram(host) ? 'Set up.' : `Set up, but ${host} is not on the PATH.` }
      : {
          name,
          state: 'broken',
          text: `Set up in part, or for another stet or Node: ${outdated.join(', ')}. ${mend}`,
        };
  } catch (error) {
    return { name, state: 'broken', text: (error as Error).message };
  } finally {
    await settings?.stet.close();
  }
}

function editorCheck({ name, program, oldest }: (typeof editors)[number], status?: StatusResult): Check {
  const path = findProgram(program);
  if (!path) return { name, state: 'off', text: 'Not installed.' };
  const [version, major, minor] = /(\d+)\.(\d+)/.exec(versionLine(path)) ?? [];
  if (!version) return { name, state: 'off', text: `${path} does not tell its version.` };
  if ((Number(major) - oldest[0] || Number(minor) - oldest[1]) < 0)
    return { name, state: 'off', text: `${version}. The plugin needs ${oldest.join('.')} or later.` };
  return status?.clientNames.some((client) => client.toLowerCase().includes(name.toLowerCase()))
    ? { name, state: 'ok', text: `${version}, connected.` }
    : {
        name,
        state: 'off',
        text: `${version}, not connected to this workspace. See docs/editors.md in stet's package.`,
      };
}

function versionLine(program: string): string {
  try {
    return execFileSync(program, ['--version'], { encoding: 'utf8', timeout: 10_000, stdio: 'pipe' });
  } catch {
    return '';
  }
}
